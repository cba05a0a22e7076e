import {
  type Client,
  type Edge,
  type Figure,
  Kind,
  type Point,
  type Scene,
  State,
  UNITS_PER_CELL,
} from "@tickhold/client";
import { begin, disc } from "../../shared/dom.js";
import type { Game } from "../game.js";
import type { Pilot } from "../play/pilot.js";
import {
  distance,
  figureOf,
  isAlive,
  isCharacter,
  isFoe,
  isMate,
  isOwnPet,
  mayTake,
  middleOf,
  nameOf,
  nearestPoint,
  shownOf,
  signOver,
} from "../play/standing.js";
import { t } from "../text.js";
import { Effects } from "./effects.js";
import { drawFigure } from "./figures.js";
import { drawObject } from "./objects.js";
import { Terrain } from "./terrain.js";

/** Text that rises from a place for a moment: damage, healing or speech. */
interface Floater {
  text: string;
  colour: string;
  over: bigint;
  since: number;
  lasts: number;
  /** How many lines higher it starts, to clear those that came with it. */
  row: number;
}

const MAX_FLOATERS = 60;
const FLOATER_GAP = 300;
/** In a crowd, only so many of the nearest are named. */
const MAX_NAMES = 24;
/** An object is named only within so many cells. */
const OBJECT_NAMES = 4;
const NAME_COLOURS: Partial<Record<Kind, string>> = {
  [Kind.PLAYER]: "#9fd3ff",
  [Kind.MOB]: "#ffd9a8",
  [Kind.LOOT]: "#ffe680",
  [Kind.NPC]: "#b6f2a0",
};
const MATE = "#5ff0d8";
const FRIEND = "#b6f2a0";
const RIVAL = "#ff9a90";

/** Draws the world around the character. */
export class Stage {
  /** The point of the screen where the character is to stand, clear of the panels. */
  centre?: Point;

  private readonly client: Client;
  private readonly pilot: Pilot;
  readonly #effects: Effects;
  /** Where the character stands now. It glides to the centre when that moves. */
  #middle?: Point;
  #terrain?: Terrain;
  #floaters: Floater[] = [];
  // Where the map's corner is on the screen, and the size of a cell.
  #corner: Point = { x: 0, y: 0 };
  #cell = 32;

  constructor(
    game: Game,
    private readonly canvas: HTMLCanvasElement,
  ) {
    const { client } = game;
    [this.client, this.pilot, this.#effects] = [client, game.pilot, new Effects(game)];
    game.on("arrival", () => (this.#floaters = []));
    game.on("event", ({ what }) => {
      const float = (text: string, colour: string, over: bigint, lasts: number): void => {
        const since = performance.now();
        const row =
          this.#floaters.filter((other) => other.over === over && since - other.since < FLOATER_GAP).length % 4;
        this.#floaters = [...this.#floaters.slice(-MAX_FLOATERS), { text, colour, over, lasts, since, row }];
      };
      if (what.case === "hit")
        float(
          `−${what.value.damage}`,
          what.value.target === client.scene?.arrival.self ? "#ff7369" : "#fff",
          what.value.target,
          900,
        );
      if (what.case === "heal") float(`+${what.value.amount}`, "#8df09c", what.value.target, 1100);
      if (what.case === "speech") float(what.value.text.slice(0, 60), "#fff", what.value.speaker, 4000);
    });
  }

  toWorld({ x, y }: Point): Point {
    return { x: (x - this.#corner.x) / this.#cell, y: (y - this.#corner.y) / this.#cell };
  }

  #toScreen({ x, y }: Point): Point {
    return { x: this.#corner.x + x * this.#cell, y: this.#corner.y + y * this.#cell };
  }

  figureAt(at: Point): Figure | undefined {
    const { scene } = this.client;
    if (!scene) return undefined;
    // A figure stands over its place. An object that has no use now is part of the ground.
    const away = (figure: Figure): number =>
      distance(nearestPoint(scene, figure, at), figure.object ? at : { x: at.x, y: at.y + 0.2 });
    const reacts = (figure: Figure): boolean => (figure.object ? !!scene.stateOf(figure)?.action : isAlive(figure));
    return this.pilot.nearest((figure) => reacts(figure) && away(figure) < 0.71).sort((a, b) => away(a) - away(b))[0];
  }

  draw(): void {
    const { scene } = this.client;
    if (!scene?.me || !scene.map) return;
    const { context, width, height } = begin(this.canvas);
    const now = scene.now();
    const here = scene.position(scene.me, now);
    // The screen shows no further than the character sees, unless that would be very near.
    this.#cell = Math.min(
      64,
      Math.max(32, Math.ceil(Math.max(width, height) / ((2 * scene.arrival.sight) / UNITS_PER_CELL))),
    );
    const centre = this.centre ?? { x: width / 2, y: height / 2 };
    const { x, y } = this.#middle ?? centre;
    this.#middle = distance(centre, { x, y }) < 1 ? centre : { x: x + (centre.x - x) / 4, y: y + (centre.y - y) / 4 };
    this.#corner = { x: this.#middle.x - here.x * this.#cell, y: this.#middle.y - here.y * this.#cell };

    if (this.#terrain?.map !== scene.map) this.#terrain = new Terrain(scene.map);
    this.#terrain.draw(context, this.#corner.x, this.#corner.y, this.#cell, width, height);
    if (scene.me.status.state === State.GHOST) {
      context.fillStyle = "#27406b80";
      context.fillRect(0, 0, width, height);
    }
    this.#drawMarks(context, scene, scene.me, now);
    const placed = [...scene.figures.values()]
      .map((figure) => ({ figure, at: this.#toScreen(scene.position(figure, now)) }))
      .sort((a, b) => a.at.y - b.at.y);
    for (const figure of scene.figures.values()) {
      if (!figure.object) continue;
      context.save();
      context.transform(this.#cell, 0, 0, this.#cell, this.#corner.x, this.#corner.y);
      drawObject(context, figure, scene.stateOf(figure), now);
      context.restore();
    }
    for (const { figure, at } of placed.filter(({ figure }) => !figure.object)) {
      context.save();
      context.transform(this.#cell, 0, 0, this.#cell, at.x, at.y + this.#cell / 4);
      if (figure.loot && !mayTake(scene, figure)) context.globalAlpha = 0.45;
      drawFigure(context, figure, now);
      context.restore();
    }
    context.save();
    context.transform(this.#cell, 0, 0, this.#cell, this.#corner.x, this.#corner.y);
    this.#effects.draw(context, scene);
    context.restore();
    const named = this.#chooseNamed(scene, scene.me);
    for (const { figure, at } of placed) this.#drawLabel(context, scene, figure, at, named.has(figure));
    this.#drawFloaters(context, scene);
    this.#drawPointer(context, here, scene);
    this.#pointAtMates(context, scene, width, height);
  }

  #mates(): Figure[] {
    return this.client.circles.party.length > 0 ? this.pilot.nearest((figure) => isMate(this.client, figure)) : [];
  }

  /** Returns the nearest figures whose names do not cover each other. */
  #chooseNamed(scene: Scene, me: Figure): Set<Figure> {
    const named = new Map<Figure, Point>();
    const here = scene.position(me);
    const objects = this.pilot
      .nearest((figure) => !!figure.object && distance(here, scene.position(figure)) < OBJECT_NAMES)
      .slice(0, 3);
    for (const figure of [
      me,
      ...this.#mates(),
      ...this.pilot.nearest((figure) => !figure.object).slice(0, MAX_NAMES),
      ...objects,
    ]) {
      const at = this.#toScreen(scene.position(figure));
      const covers = ([other, there]: [Figure, Point]): boolean =>
        Math.abs(at.y - there.y) < 20 &&
        Math.abs(at.x - there.x) < 3.6 * (nameOf(figure).length + nameOf(other).length);
      if (![...named].some(covers)) named.set(figure, at);
    }
    return new Set(named.keys());
  }

  #drawMarks(context: CanvasRenderingContext2D, scene: Scene, me: Figure, now: number): void {
    const cell = this.#cell;
    for (const warp of scene.map?.data.warps ?? []) {
      const { x, y } = this.#toScreen(warp);
      context.fillStyle = `rgb(140 200 255 / ${0.4 + 0.15 * Math.sin(now / 300)})`;
      context.beginPath();
      const parts =
        warp.gaps.length > 0
          ? (scene.map?.cellsOf(warp) ?? []).map((at) => ({ ...this.#toScreen(at), width: 1, height: 1 }))
          : [{ ...warp, x, y }];
      for (const part of parts)
        context.roundRect(part.x + 2, part.y + 2, part.width * cell - 4, part.height * cell - 4, cell / 3);
      context.fill();
      write(context, exitName(warp), "#dff0ff", x + (warp.width * cell) / 2, y + (warp.height * cell) / 2 + 4);
    }
    for (const edge of scene.map?.data.edges ?? []) {
      const { x, y } = this.#toScreen(edge);
      context.fillStyle = "rgb(140 200 255 / 0.25)";
      context.fillRect(x, y, edge.width * cell, edge.height * cell);
      // An edge may be longer than the screen, so its name stands at the cell nearest to the character.
      const here = this.#toScreen(scene.position(me, now));
      const within = (at: number, from: number, cells: number): number =>
        Math.min(Math.max(at, from + cell / 2), from + (cells - 0.5) * cell);
      write(context, exitName(edge), "#dff0ff", within(here.x, x, edge.width), within(here.y, y, edge.height) + 4);
    }
    for (const mate of this.#mates()) {
      const { x, y } = this.#toScreen(scene.position(mate, now));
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
      const at = place && this.#toScreen(place);
      if (at) disc(context, colour, at.x, at.y + cell / 4, cell * 0.48, cell * 0.22);
    }
  }

  #drawLabel(context: CanvasRenderingContext2D, scene: Scene, figure: Figure, at: Point, named: boolean): void {
    const { health, maxHealth, state } = figure.status;
    const top = at.y - this.#cell * (figure.kind === Kind.CORPSE || figure.loot ? 0.2 : figure.object ? 0.5 : 0.75);
    const hurt = isAlive(figure) && maxHealth > 0 && (health < maxHealth || state === State.FIGHTING);
    if (hurt) {
      context.fillStyle = "#000a";
      context.fillRect(at.x - 17, top - 5, 34, 5);
      context.fillStyle = isFoe(this.client, figure) ? "#ef6b62" : "#63c174";
      context.fillRect(at.x - 16, top - 4, (32 * health) / maxHealth, 3);
    }
    const activity = scene.activity(figure);
    if (activity) {
      const share = (scene.now() - Number(activity.began)) / Number(activity.ends - activity.began);
      Object.assign(context, { fillStyle: "#000a" }).fillRect(at.x - 17, at.y + this.#cell / 2, 34, 5);
      Object.assign(context, { fillStyle: "#ffd45e" }).fillRect(
        at.x - 16,
        at.y + this.#cell / 2 + 1,
        32 * Math.max(0, share),
        3,
      );
    }
    if (named) {
      const title = shownOf(figure).find(([key]) => key === "title")?.[1];
      const name = title ? t("figure.titled", { title, name: nameOf(figure) }) : nameOf(figure);
      write(context, name, this.#nameColour(scene, figure), at.x, top - (hurt ? 8 : 1));
    }
    if (figure.kind === Kind.NPC) write(context, signOver(scene, figure), "#ffd45e", at.x, top - 15, 22);
  }

  #nameColour(scene: Scene, figure: Figure): string {
    if (isMate(this.client, figure) || isOwnPet(scene, figure)) return MATE;
    if (figure.kind === Kind.MOB && isAlive(figure) && !isFoe(this.client, figure)) return FRIEND;
    if (isCharacter(figure) && isFoe(this.client, figure)) return RIVAL;
    return figure.loot && !mayTake(scene, figure) ? "#9aa5b8" : (NAME_COLOURS[figure.kind] ?? "#d5dae3");
  }

  #drawFloaters(context: CanvasRenderingContext2D, scene: Scene): void {
    for (const { text, colour, over, since, lasts, row } of this.#floaters) {
      const age = (performance.now() - since) / lasts;
      const figure = scene.figures.get(over);
      if (age > 1 || !figure) continue;
      const at = this.#toScreen(scene.position(figure));
      context.globalAlpha = Math.min(1, 3 * (1 - age));
      write(context, text, colour, at.x, at.y - this.#cell * (1.3 + age / 2) - 15 * row, 14);
    }
    context.globalAlpha = 1;
  }

  /** Points at a ghost's corpse or a quest's place, or at the next warp on the way there. */
  #drawPointer(context: CanvasRenderingContext2D, here: Point, scene: Scene): void {
    const place = scene.self?.death?.place;
    const to = this.pilot.waypoint ?? (place?.map === scene.arrival.map ? middleOf(place) : undefined);
    if (!to || distance(here, to) < 2) return;
    point(context, "#ffd45e", this.#toScreen(here), this.#toScreen(to), 1.6 * this.#cell, 1);
  }

  /** Points at each mate who is in this shard, but not on the screen. */
  #pointAtMates(context: CanvasRenderingContext2D, scene: Scene, width: number, height: number): void {
    for (const { name, online, place, shard } of this.client.circles.party) {
      if (!online || place?.map !== scene.arrival.map || shard !== scene.arrival.shard) continue;
      const figure = figureOf(scene, name);
      const to = this.#toScreen(figure ? scene.position(figure) : middleOf(place));
      if (figure && to.x > 0 && to.y > 0 && to.x < width && to.y < height) continue;
      const middle = this.#middle ?? to;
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

function write(context: CanvasRenderingContext2D, text: string, colour: string, x: number, y: number, size = 12): void {
  Object.assign(context, {
    font: `600 ${size}px system-ui, sans-serif`,
    textAlign: "center",
    lineJoin: "round",
    lineWidth: 3,
    strokeStyle: "#10131acc",
    fillStyle: colour,
  });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}
