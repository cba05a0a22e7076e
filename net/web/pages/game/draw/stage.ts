import { type Client, type Figure, type Point, State } from "@tickhold/client";
import { begin } from "../../shared/dom.js";
import type { Game } from "../game.js";
import { distance, isAlive, nearestPoint } from "../play/standing.js";
import { Sound } from "../sound/sound.js";
import { Art } from "./art.js";
import { Bodies, type Body } from "./bodies.js";
import { Camera } from "./camera.js";
import { Effects } from "./effects.js";
import { Floaters } from "./floaters.js";
import { drawLabels, headOf } from "./labels.js";
import { useFontOf } from "./lettering.js";
import { Marks } from "./marks.js";
import { isUsable } from "./objects.js";
import { Terrain } from "./terrain.js";

/** Draws in CSS pixels, where the map's corner is at a point of the screen and a cell has a size. */
export type Overlay = (layer: "ground" | "top", context: CanvasRenderingContext2D, corner: Point, cell: number) => void;

/** A click so many cells from a figure's middle is on it, whatever its sprite covers. */
const CLICK_REACH = 0.71;
/** How much is seen of a figure under a roof or behind a tree. */
const THROUGH = 0.4;

/** Draws the world around the character, and has it heard. */
export class Stage {
  /** The point of the screen where the character is to stand, clear of the panels. */
  centre?: Point;
  /** Draws what the world's module adds. */
  overlay?: Overlay;
  readonly art: Art;
  readonly sound: Sound;

  readonly #client: Client;
  readonly #camera = new Camera();
  readonly #bodies: Bodies;
  readonly #effects: Effects;
  readonly #floaters: Floaters;
  readonly #marks: Marks;
  #terrain?: Terrain;

  constructor(
    game: Game,
    private readonly canvas: HTMLCanvasElement,
  ) {
    this.#client = game.client;
    this.art = new Art(game);
    this.sound = new Sound(game, this.art);
    this.#bodies = new Bodies(game, this.art, this.#camera);
    this.#effects = new Effects(game, this.art);
    this.#floaters = new Floaters(game);
    this.#marks = new Marks(game.client, game.pilot, this.#camera);
    game.on("arrival", () => useFontOf(canvas));
  }

  toWorld(point: Point): Point {
    return this.#camera.toWorld(point);
  }

  /** From an overlay, draws one of the module's sprites with its anchor at a place, so long after its start. */
  drawNamed(context: CanvasRenderingContext2D, name: string, place: Point, ms = this.#camera.now): void {
    const [sprite, camera] = [this.art.namedSprite(name), this.#camera];
    if (sprite) camera.inCells(context, () => sprite.sheet.paint(context, sprite.frameAt(ms)), camera.toScreen(place));
  }

  figureAt(at: Point): Figure | undefined {
    const { scene } = this.#client;
    if (!scene) return undefined;
    // A figure stands over its place. An object that has no use now is part of the ground.
    const reacts = (figure: Figure): boolean => (figure.object ? isUsable(scene, figure) : isAlive(figure));
    const candidates = [...scene.figures.values()].filter((figure) => figure !== scene.me && reacts(figure));
    const scored = candidates.map((figure) => {
      const away = distance(nearestPoint(scene, figure, at), figure.object ? at : { x: at.x, y: at.y + 0.2 });
      const box = this.#bodies.boxOf(this.#bodies.place(scene, figure));
      const covers = box && at.x >= box.left && at.x <= box.right && at.y >= box.top && at.y <= box.bottom;
      return { figure, away, covers };
    });
    const near = scored.filter(({ away, covers }) => covers || away < CLICK_REACH);
    // What is right under the pointer comes before what is only near it.
    const rank = ({ away, covers }: (typeof scored)[number]): number => (covers ? away / (away + 1) / 2 : away);
    return near.sort((a, b) => rank(a) - rank(b))[0]?.figure;
  }

  draw(): void {
    const { scene } = this.#client;
    if (!scene?.me || !scene.map) return;
    if (this.#terrain?.map !== scene.map) this.#terrain = new Terrain(scene.map);
    const [camera, terrain, { index }] = [this.#camera, this.#terrain, this.art];
    const { context, width, height } = begin(this.canvas);
    Object.assign(camera, { width, height, now: scene.now(), smooth: !!index?.smooth });
    const here = scene.position(scene.me, camera.now);
    const pixelsPerCell = [index?.pixelsPerCell ?? 0, terrain.tileWidth];
    camera.aim(scene, here, this.centre ?? { x: width / 2, y: height / 2 }, pixelsPerCell);
    const corner = { x: camera.left, y: camera.top };

    const bodies = this.art.isDue ? [] : [...scene.figures.values()].map((figure) => this.#bodies.place(scene, figure));
    const shown = bodies.filter((body) => camera.shows(body.at, reachOf(body)));
    const draw = (body: Body, opacity?: number): void => this.#bodies.draw(context, scene, body, opacity);

    terrain.drawUnder(context, camera);
    for (const body of shown) if (body.y === -Infinity) draw(body);
    this.#marks.drawOnGround(context, scene, scene.me);
    this.overlay?.("ground", context, corner, camera.cell);
    const upright = [...terrain.standing(camera), ...shown.filter(({ y }) => y > -Infinity)];
    for (const thing of upright.sort((a, b) => a.y - b.y)) {
      if ("figure" in thing) draw(thing);
      else thing.draw(context);
    }
    terrain.drawOver(context, camera);
    for (const body of shown) if (!body.figure.object && terrain.hides(body.place, camera)) draw(body, THROUGH);
    if (scene.me.status.state === State.GHOST) {
      context.fillStyle = "#27406b80";
      context.fillRect(0, 0, width, height);
    }
    camera.inCells(context, () => this.#effects.draw(context, scene));

    drawLabels(context, this.#client, scene, shown, here, camera);
    this.#floaters.draw(context, camera.cell, (id) => {
      const figure = scene.figures.get(id);
      return figure && headOf(this.#bodies.place(scene, figure), camera.cell);
    });
    this.#marks.pointTheWay(context, here, scene);
    this.#marks.pointAtMates(context, scene);
    this.overlay?.("top", context, corner, camera.cell);
  }
}

/** Returns how many cells from its place some part of a body may be. */
function reachOf({ figure: { object }, sprite }: Body): number {
  const size = sprite?.sheet.size(0);
  return 1 + Math.max(size?.width ?? 1, size?.height ?? 1) + Math.max(object?.width ?? 0, object?.height ?? 0);
}
