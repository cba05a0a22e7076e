import type { Client, Edge, Figure, Point, Scene } from "@tickhold/client";
import { disc } from "../../shared/dom.js";
import type { Pilot } from "../play/pilot.js";
import { distance, figureOf, isFoe, isMate, middleOf } from "../play/standing.js";
import { t } from "../text.js";
import type { Camera } from "./camera.js";
import { MATE } from "./labels.js";
import { write } from "./lettering.js";

/** Draws what guides the player: exits, rings and arrows. */
export class Marks {
  constructor(
    private readonly client: Client,
    private readonly pilot: Pilot,
    private readonly camera: Camera,
  ) {}

  #mates(): Figure[] {
    return this.client.circles.party.length > 0 ? this.pilot.nearest((figure) => isMate(this.client, figure)) : [];
  }

  /** Draws the ways out, and rings under mates, the target and the goal. */
  drawOnGround(context: CanvasRenderingContext2D, scene: Scene, me: Figure): void {
    const { cell, now } = this.camera;
    for (const warp of scene.map?.data.warps ?? []) {
      const { x, y } = this.camera.toScreen(warp);
      context.fillStyle = `rgb(140 200 255 / ${0.4 + 0.15 * Math.sin(now / 300)})`;
      context.beginPath();
      const parts =
        warp.gaps.length > 0
          ? (scene.map?.cellsOf(warp) ?? []).map((at) => ({ ...this.camera.toScreen(at), width: 1, height: 1 }))
          : [{ ...warp, x, y }];
      for (const part of parts)
        context.roundRect(part.x + 2, part.y + 2, part.width * cell - 4, part.height * cell - 4, cell / 3);
      context.fill();
      write(context, exitName(warp), "#dff0ff", x + (warp.width * cell) / 2, y + (warp.height * cell) / 2 + 4);
    }
    for (const edge of scene.map?.data.edges ?? []) {
      const { x, y } = this.camera.toScreen(edge);
      context.fillStyle = "rgb(140 200 255 / 0.25)";
      context.fillRect(x, y, edge.width * cell, edge.height * cell);
      // An edge may be longer than the screen, so its name stands at the cell nearest to the character.
      const here = this.camera.toScreen(scene.position(me, now));
      const within = (at: number, from: number, cells: number): number =>
        Math.min(Math.max(at, from + cell / 2), from + (cells - 0.5) * cell);
      write(context, exitName(edge), "#dff0ff", within(here.x, x, edge.width), within(here.y, y, edge.height) + 4);
    }
    for (const mate of this.#mates()) {
      const { x, y } = this.camera.toScreen(scene.position(mate, now));
      disc(context, `${MATE}30`, x, y + cell / 4, cell * 0.48, cell * 0.22);
      Object.assign(context, { strokeStyle: MATE, lineWidth: 2 }).stroke();
    }
    const target = scene.figures.get(me.status.target);
    const moving = me.velocity.x !== 0 || me.velocity.y !== 0;
    const selection = target && isFoe(this.client, target) ? "#ff5a4f90" : "#64aef2b0";
    for (const [place, colour] of [
      [target && scene.position(target, now), selection],
      [moving && this.pilot.goal, "#ffffff60"],
    ] as const) {
      const at = place && this.camera.toScreen(place);
      if (at) disc(context, colour, at.x, at.y + cell / 4, cell * 0.48, cell * 0.22);
    }
  }

  /** Points at a ghost's corpse or a quest's place, or at the next warp on the way there. */
  pointTheWay(context: CanvasRenderingContext2D, here: Point, scene: Scene): void {
    const place = scene.self?.death?.place;
    const to = this.pilot.waypoint ?? (place?.map === scene.arrival.map ? middleOf(place) : undefined);
    if (!to || distance(here, to) < 2) return;
    point(context, "#ffd45e", this.camera.toScreen(here), this.camera.toScreen(to), 1.6 * this.camera.cell, 1);
  }

  /** Points at each mate who is in this shard, but not on the screen. */
  pointAtMates(context: CanvasRenderingContext2D, scene: Scene): void {
    const { width, height } = this.camera;
    for (const { name, online, place, shard } of this.client.circles.party) {
      if (!online || place?.map !== scene.arrival.map || shard !== scene.arrival.shard) continue;
      const figure = figureOf(scene, name);
      const to = this.camera.toScreen(figure ? scene.position(figure) : middleOf(place));
      if (figure && to.x > 0 && to.y > 0 && to.x < width && to.y < height) continue;
      const middle = this.camera.middle ?? to;
      const at = point(context, MATE, middle, to, Math.min(0.3 * width, 0.3 * height, distance(middle, to)), 0.65);
      write(context, name, MATE, at.x, at.y + (at.y > middle.y ? -14 : 24));
    }
  }
}

function exitName({ to, dungeon }: Pick<Edge, "to" | "dungeon">): string {
  return dungeon ? t("figure.dungeon", { map: to?.map }) : (to?.map ?? "");
}

/** Draws an arrow so many pixels along the way from one point to another, and returns where. */
function point(
  context: CanvasRenderingContext2D,
  colour: string,
  from: Point,
  to: Point,
  along: number,
  size: number,
): Point {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const at = { x: from.x + along * Math.cos(angle), y: from.y + along * Math.sin(angle) };
  const arrow = new Path2D("M20 0 L-8 -13 L-1 0 L-8 13 Z");
  context.save();
  context.translate(at.x, at.y);
  context.rotate(angle);
  context.scale(size, size);
  Object.assign(context, { fillStyle: colour, strokeStyle: "#10131acc", lineWidth: 3 });
  context.stroke(arrow);
  context.fill(arrow);
  context.restore();
  return at;
}
