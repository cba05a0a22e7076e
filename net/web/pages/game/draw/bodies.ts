import { type Appearance, type Figure, Kind, type Point, type Scene, State } from "@tickhold/client";
import type { Game } from "../game.js";
import { isAlive, mayTake } from "../play/standing.js";
import { Acting, type Moment } from "./acting.js";
import { type Art, type Index, keyOf } from "./art.js";
import type { Camera } from "./camera.js";
import { drawConditions, drawFigure, stampOfFigure } from "./figures.js";
import { drawObject, lookOfObject } from "./objects.js";
import { drawShadow } from "./shadow.js";
import { FLASHING, MIRRORED } from "./sheet.js";
import type { Sprite } from "./sprite.js";
import { type Box, Stamps } from "./stamps.js";

type Context = CanvasRenderingContext2D;

/** A figure's feet are so many cells below its place. */
export const FEET = 0.25;
const GHOSTLY = 0.6;
const NOT_YOURS = 0.45;
/** With more figures in sight, shapes move in coarser steps, which lets them be copied. */
const CROWD = 100;

/** A figure in one frame. */
export interface Body {
  figure: Figure;
  /** In cells, and on the screen. */
  place: Point;
  at: Point;
  /** It is behind all that has a higher one. That of what lies flat is below any. */
  y: number;
  /** It is missing if the figure is drawn as a shape. */
  sprite?: Sprite;
}

/** The sprites of a figure, and what they were chosen from. */
interface Costume {
  index?: Index;
  look: string;
  appearance?: Appearance;
  body?: Sprite;
  layers: Sprite[];
}

/** Draws figures and objects, from the world's sprites or else as shapes. */
export class Bodies {
  readonly #acting: Acting;
  readonly #costumes = new WeakMap<Figure, Costume>();
  readonly #shapes = new Stamps<string>();

  constructor(
    game: Game,
    private readonly art: Art,
    private readonly camera: Camera,
  ) {
    this.#acting = new Acting(game);
  }

  place(scene: Scene, figure: Figure): Body {
    const place = scene.position(figure, this.camera.now);
    const [at, { object }] = [this.camera.toScreen(place), figure];
    if (!object) {
      // The slain lie under those who stand in their row.
      const y = place.y - (figure.status.state === State.SLAIN ? 0.3 : 0);
      return { figure, place, at, y, sprite: this.#costumeOf(figure).body };
    }
    const [{ index }, state] = [this.art, scene.stateOf(figure)];
    const art = index?.objects[object.kind];
    const byLook = index?.looks[keyOf(lookOfObject(figure, state))]?.sprite;
    const sprite = this.art.sprite(byLook || art?.states[state?.name ?? ""]);
    return { figure, place, at, y: sprite && !art?.flat ? object.y + object.height - 0.6 : -Infinity, sprite };
  }

  #costumeOf(figure: Figure): Costume {
    const [{ art }, { look, appearance }] = [this, figure];
    const { index } = art;
    const known = this.#costumes.get(figure);
    if (known && known.index === index && known.look === look && known.appearance === appearance) return known;
    const item = index?.items[figure.loot?.goods?.item ?? ""];
    const body = figure.loot
      ? item?.loot || item?.icon || index?.loot
      : figure.kind === Kind.CORPSE
        ? index?.corpse
        : art.choicesFor(figure).find(({ sprite }) => sprite)?.sprite;
    const layers = (appearance?.worn ?? []).flatMap((kind) => art.sprite(index?.items[kind]?.worn) ?? []);
    const costume = { index, look, appearance, body: art.sprite(body), layers };
    this.#costumes.set(figure, costume);
    return costume;
  }

  /** Returns what a body's sprite covers, in cells from the map's corner. */
  boxOf({ figure, place, sprite }: Body): Box | undefined {
    if (!sprite) return undefined;
    const feet = feetOf(figure, sprite, place);
    const [first = place, last = place] = [feet[0], feet.at(-1)];
    const { left, top, right, bottom } = sprite.box;
    return { left: first.x + left, top: first.y + top, right: last.x + right, bottom: last.y + bottom };
  }

  /** The context must be in CSS pixels, and is left so. */
  draw(context: Context, scene: Scene, body: Body, opacity = 1): void {
    const { figure, sprite, at } = body;
    const { camera } = this;
    const { now, cell, ratio } = camera;
    const affected = figure.appearance?.rooted || figure.appearance?.stunned || figure.appearance?.immune;
    const feet = { x: at.x, y: at.y + cell * FEET };
    if (figure.loot && !mayTake(scene, figure)) opacity *= NOT_YOURS;
    if (sprite && figure.status.state === State.GHOST) opacity *= GHOSTLY;
    if (opacity < 1) context.globalAlpha = opacity;

    if (sprite) this.#drawSprite(context, scene, body, sprite);
    else if (figure.object) camera.inCells(context, () => drawObject(context, figure, scene.stateOf(figure), now));
    else if (
      scene.figures.size > CROWD &&
      !affected &&
      isAlive(figure) &&
      !figure.loot &&
      figure.kind !== Kind.CORPSE
    ) {
      const { image, x, y } = stampOfFigure(this.#shapes, figure, now, cell * ratio);
      const snap = (at: number): number => Math.round(at * ratio);
      const [left, top] = [(snap(feet.x) + x) / ratio, (snap(feet.y) + y) / ratio];
      context.drawImage(image, left, top, image.width / ratio, image.height / ratio);
    } else camera.inCells(context, () => drawFigure(context, figure, now), feet);
    if (sprite && affected) camera.inCells(context, () => drawConditions(context, figure, -sprite.box.top, now), feet);
    if (opacity < 1) context.globalAlpha = 1;
  }

  /** Draws in the screen's own pixels. */
  #drawSprite(context: Context, scene: Scene, { figure, place }: Body, sprite: Sprite): void {
    const { ratio, now, left, top } = this.camera;
    const cell = this.camera.cell * ratio;
    const across = (x: number): number => Math.round(left * ratio) + Math.round(x * cell);
    const down = (y: number): number => Math.round(top * ratio) + Math.round(y * cell);
    if (ratio !== 1) context.resetTransform();
    if (figure.object || figure.loot || figure.kind === Kind.CORPSE) {
      const frame = sprite.frameAt(this.#acting.age(figure, now));
      for (const { x, y } of feetOf(figure, sprite, place))
        sprite.sheet.stamp(context, frame, 0, across(x), down(y), cell);
    } else {
      const moment = this.#acting.moment(scene, figure, sprite, place, now);
      const { state } = figure.status;
      const [x, y] = [across(place.x), down(place.y) + Math.round(FEET * cell)];
      const lift = state === State.GHOST ? 0.1 - 0.06 * Math.sin(now / 300) : 0;
      const [dx, dy] = [
        Math.round((moment?.lunge?.x ?? 0) * cell),
        Math.round(((moment?.lunge?.y ?? 0) - lift) * cell),
      ];
      const { layers } = this.#costumeOf(figure);
      if (sprite.sheet.data.shadow && state !== State.SLAIN)
        drawShadow(context, x, y, (sprite.box.right - sprite.box.left) * cell);
      if (moment && state === State.SLAIN && moment.pose.action !== "die") {
        context.save();
        context.transform(0, 1, -1, 0, x + Math.round((sprite.box.top * cell) / 2), y - Math.round(0.2 * cell));
        drawLayers(context, sprite, layers, moment, 0, 0, cell);
        context.restore();
      } else if (moment) drawLayers(context, sprite, layers, moment, x + dx, y + dy, cell);
    }
    if (ratio !== 1) context.scale(ratio, ratio);
  }
}

/** Lists where a sprite's anchor goes, in cells. An object that is larger than its sprite has it several times. */
function feetOf({ object }: Figure, sprite: Sprite, place: Point): Point[] {
  if (!object) return [{ x: place.x, y: place.y + FEET }];
  const size = sprite.sheet.size(sprite.animation.frame(0));
  const fit = (cells: number, each: number): number => Math.max(1, Math.floor(cells / Math.max(1, Math.round(each))));
  const [columns, rows] = [fit(object.width, size.width), fit(object.height, size.height)];
  return Array.from({ length: columns * rows }, (_, i) => ({
    x: object.x + (((i % columns) + 0.5) * object.width) / columns,
    y: object.y + ((Math.floor(i / columns) + 1) * object.height) / rows,
  }));
}

function drawLayers(
  context: Context,
  body: Sprite,
  layers: Sprite[],
  { pose, step, flashing }: Moment,
  x: number,
  y: number,
  cell: number,
): void {
  const draw = (sprite: Sprite): void => {
    const own =
      sprite === body
        ? pose
        : (sprite.pose(pose.action, pose) ?? (pose.action === "walk" ? sprite.pose("stand", pose) : undefined));
    const changes = (own?.mirrored ? MIRRORED : 0) + (flashing ? FLASHING : 0);
    if (own) sprite.sheet.stamp(context, own.animation.frame(step), changes, x, y, cell);
  };
  const isBehind = ({ sheet }: Sprite): boolean => !!sheet.data.behind?.includes(pose.direction);
  for (const layer of layers) if (isBehind(layer)) draw(layer);
  draw(body);
  for (const layer of layers) if (!isBehind(layer)) draw(layer);
}
