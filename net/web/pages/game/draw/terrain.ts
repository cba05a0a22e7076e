import type { GameMap, Point } from "@tickhold/client";
import { type Art, downloadArt, RETRY } from "./map/download.js";
import { type Layer, layersOf } from "./map/layers.js";
import { type Box, type Depth, moved } from "./map/picture.js";
import { mapBox, Sheet } from "./map/sheet.js";
import { kept, snap, type Sprite, type Target } from "./map/sprite.js";
import { wallsOf } from "./map/walls.js";

/** The screen, in CSS pixels: where the map's corner is on it, the size of a cell, and its own size. */
export interface Camera {
  left: number;
  top: number;
  cell: number;
  width: number;
  height: number;
  /** A clock in milliseconds, for animated tiles. */
  now: number;
  /** Enlarged images are blended, which suits painted art. Without it their pixels stay sharp. */
  smooth?: boolean;
}

/** A part of the map that is drawn behind the figures whose y, in cells, is at least its own. */
export interface Standing {
  y: number;
  draw(context: CanvasRenderingContext2D): void;
}

/** So many sheets under the figures keep their patches, and as many over them. Each may take a screen's memory. */
const MAX_KEPT_SHEETS = 4;
/** A figure can be seen through a layer that has no more opacity than this. */
const SEE_THROUGH = 0.6;
/** A map whose picture takes longer than so many milliseconds is drawn from its walls meanwhile. */
const GRACE = 1500;
/** The middle of a figure's body, in cells from its position. */
const BODY: Box = [-0.2, -0.4, 0.2, 0];

/** The look of one map: its layers if it has images, and otherwise its walls. */
export class Terrain {
  /** Whether the latest drawUnder and drawOver had all that they needed. */
  complete = false;

  #art?: Art;
  #walls: Sheet;
  /** Whether the first download has ended, well or not. */
  #tried = false;
  readonly #since = performance.now();
  #sheets: Record<"under" | "over", Sheet[]> = { under: [], over: [] };
  #sorted: Layer[] = [];
  #covering: Layer[] = [];
  /** Whether the map has no ground of its own, so that its walls are always drawn. */
  #bare = true;
  /** When to download the picture, if that is still to do. */
  #due = Infinity;

  constructor(readonly map: GameMap) {
    this.#walls = new Sheet([wallsOf(map, 1, 1)], true);
    void this.#load();
  }

  /** The width of a tile in pixels, or 0 if the map is not drawn from images. */
  get tileWidth(): number {
    return this.#art?.picture.tileWidth ?? 0;
  }

  async #load(): Promise<void> {
    this.#due = Infinity;
    try {
      this.#show(await downloadArt(this.map.data.name));
    } catch (error) {
      console.warn("The map is drawn from its walls until its picture can be had.", error);
      this.#due = performance.now() + RETRY;
    }
    const [tileWidth, tileHeight] = this.#tileSize();
    this.#walls = new Sheet([wallsOf(this.map, tileWidth, tileHeight)], true);
    this.#tried = true;
  }

  #show(art: Art): void {
    this.#art = art.images.some(Boolean) ? art : undefined;
    const layers = this.#art ? layersOf(art) : [];
    this.#sheets = { under: sheetsOf(layers, "under"), over: sheetsOf(layers, "over") };
    this.#sorted = layers.filter(({ depth }) => depth === "sorted");
    this.#covering = layers.filter(({ depth, opacity }) => depth !== "under" && opacity > SEE_THROUGH);
    this.#bare = !this.#art || (!art.picture.background && art.picture.layers.every((layer) => layer.objects));
  }

  #tileSize(): [number, number] {
    return [this.#art?.picture.tileWidth ?? 1, this.#art?.picture.tileHeight ?? 1];
  }

  /** Returns where the map's corner is for a layer, in the screen's own pixels, after its parallax. */
  #view({ left, top, cell, width, height, now, smooth = false }: Camera, layer?: Layer): Omit<Target, "context"> {
    const [tileWidth, tileHeight] = this.#tileSize();
    const [factorX, factorY] = layer?.parallax ?? [1, 1];
    const [originX, originY] = this.#art?.picture.parallaxOrigin ?? [0, 0];
    // A layer lies where the editor has it when the parallax origin is in the middle of the screen.
    const x = left + (1 - factorX) * (width / 2 - left - (originX * cell) / tileWidth);
    const y = top + (1 - factorY) * (height / 2 - top - (originY * cell) / tileHeight);
    const ratio = devicePixelRatio;
    const scale = [(cell * ratio) / tileWidth, (cell * ratio) / tileHeight] as const;
    return { scale, left: snap(x * ratio), top: snap(y * ratio), now, smooth };
  }

  /** Draws the background colour and the layers under the figures. */
  drawUnder(context: CanvasRenderingContext2D, camera: Camera): void {
    if (this.#art?.cells.outdated) [this.#art.cells.outdated, this.#due] = [false, 0];
    if (performance.now() >= this.#due) void this.#load();
    if (this.#art?.picture.background) {
      context.fillStyle = this.#art.picture.background;
      context.fillRect(0, 0, camera.width, camera.height);
    }
    // Walls also stand in for the chunks that cannot be had.
    const needsWalls = this.#bare || (this.#art?.cells.failing && !this.complete);
    const walls = needsWalls && (this.#tried || performance.now() > this.#since + GRACE) ? [this.#walls] : [];
    this.complete = this.#tried;
    this.#drawSheets(context, camera, [...walls, ...this.#sheets.under]);
  }

  /** Draws the layers over the figures. */
  drawOver(context: CanvasRenderingContext2D, camera: Camera): void {
    this.#drawSheets(context, camera, this.#sheets.over);
  }

  #drawSheets(context: CanvasRenderingContext2D, camera: Camera, sheets: Sheet[]): void {
    const [, , width, height] = screenOf(camera);
    for (const sheet of sheets) {
      context.save();
      if (!sheet.draw({ ...this.#view(camera, sheet.layers[0]), context }, width, height)) this.complete = false;
      context.restore();
    }
  }

  /** Returns what is on the screen of the layers that are sorted among the figures, in the order of drawing. */
  standing(camera: Camera): Standing[] {
    const standing: Standing[] = [];
    for (const layer of this.#sorted) {
      const view = this.#view(camera, layer);
      const box = mapBox(moved(screenOf(camera), -view.left, -view.top), view);
      if (!layer.need(box)) this.complete = false;
      const lines = new Map<number, [Sprite, number, number][]>();
      layer.each(box, (sprite, x, y, line) => kept(lines, line, () => []).push([sprite, x, y]));
      for (const [line, placed] of lines) {
        const draw = (context: CanvasRenderingContext2D): void => {
          const target = { ...view, context };
          context.save();
          context.globalAlpha = layer.opacity;
          for (const [sprite, x, y] of placed) sprite.draw(target, x, y, layer.tint);
          context.restore();
        };
        standing.push({ y: line, draw });
      }
    }
    return standing.sort((a, b) => a.y - b.y);
  }

  /** Reports whether the map may cover a figure at a position. It goes by the boxes of tiles, not by their pixels. */
  hides(place: Point, camera: Camera): boolean {
    if (this.#covering.length === 0) return false;
    const ground = this.#view(camera);
    const cell = camera.cell * devicePixelRatio;
    const body = moved(BODY, place.x, place.y).map((at) => at * cell) as unknown as Box;
    return this.#covering.some((layer) => {
      const view = this.#view(camera, layer);
      let covered = false;
      layer.each(mapBox(moved(body, ground.left - view.left, ground.top - view.top), view), (_sprite, _x, _y, line) => {
        covered ||= layer.depth === "over" || line > place.y;
      });
      return covered;
    });
  }
}

function screenOf({ width, height }: Camera): Box {
  return [0, 0, Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
}

/** Groups the layers of one depth into sheets. A new sheet begins wherever the parallax changes. */
function sheetsOf(layers: Layer[], depth: Depth): Sheet[] {
  const runs: Layer[][] = [];
  for (const layer of layers.filter((other) => other.depth === depth)) {
    const run = runs.at(-1);
    if (run?.[0]?.parallax.join() === layer.parallax.join()) run.push(layer);
    else runs.push([layer]);
  }
  const largest = runs.toSorted((a, b) => b.length - a.length).slice(0, MAX_KEPT_SHEETS);
  return runs.map((run) => new Sheet(run, largest.includes(run)));
}
