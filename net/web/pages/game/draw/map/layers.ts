import type { Art, Cells } from "./download.js";
import {
  type Bitmap,
  type Box,
  type Frame,
  type LayerData,
  moved,
  newCanvas,
  overlaps,
  type Picture,
} from "./picture.js";
import { kept, type SourceImage, Sprite, type Tint } from "./sprite.js";

/** Takes a sprite, the point where it is placed, and the y in cells from which a figure is in front of it. */
export type Visitor = (sprite: Sprite, x: number, y: number, line: number) => void;

/** A layer of any kind: sprites that are placed on the map. */
export interface Layer extends Pick<LayerData, "depth" | "opacity" | "parallax"> {
  tint: Tint;
  /** Reports whether all that lies in a box is at hand, and downloads it if not. */
  need(box: Box): boolean;
  /** Visits the sprites that touch a box, in the order of drawing. */
  each(box: Box, visit: Visitor): void;
}

type Placement = Pick<Layer, "need" | "each">;

/** A figure's feet are drawn so many cells below its position. */
const FEET = 0.25;
/** Tile objects are found by squares of so many cells. One that spans many squares is kept in a list instead. */
const SQUARE = 16;
const MAX_SQUARES = 64;
/** A smaller image that repeats is first copied side by side up to so many pixels, to be drawn in fewer steps. */
const LEAST_REPEATED = 256;

export function layersOf({ picture, images, cells }: Art): Layer[] {
  const sources = images.map((bitmap, i) => bitmap && { bitmap, transparent: picture.images[i]?.transparent ?? "" });
  const parts = new Map<string, Bitmap>();
  const sprites = [undefined, ...picture.sprites.map((frames) => new Sprite(frames, sources, parts))];
  return picture.layers.map(({ depth, opacity, parallax, tint, tiles, objects = [], image }, index) => {
    const source = image && sources[image.image];
    let placement: Placement;
    if (tiles) placement = placeTiles(picture, tiles, sprites, cells, index);
    else if (source) placement = placeImage(picture, image, source);
    else placement = placeObjects(picture, objects, sprites);
    const key = tint.every((factor) => factor === 1) ? "" : tint.join();
    return { depth, opacity, parallax, tint: { factors: tint, key }, ...placement };
  });
}

function placeTiles(
  { width, height, tileWidth, tileHeight, chunkSide, leftward, upward }: Picture,
  { x: offsetX, y: offsetY, reach }: NonNullable<LayerData["tiles"]>,
  sprites: (Sprite | undefined)[],
  cells: Cells,
  index: number,
): Placement {
  const cellsOf = (box: Box): Box => [
    Math.max(0, Math.floor((box[0] - offsetX - reach[2]) / tileWidth) + 1),
    Math.max(0, Math.floor((box[1] - offsetY - reach[3]) / tileHeight) + 1),
    Math.min(width, Math.ceil((box[2] - offsetX - reach[0]) / tileWidth)),
    Math.min(height, Math.ceil((box[3] - offsetY - reach[1]) / tileHeight)),
  ];
  return {
    need: (box) => cells.need(cellsOf(box)),
    each(box, visit) {
      const [left, top, right, bottom] = cellsOf(box);
      for (let j = 0; j < bottom - top; j++) {
        const row = upward ? bottom - 1 - j : top + j;
        const y = row * tileHeight + offsetY;
        let chunk: Uint32Array | undefined;
        let chunkColumn = -1;
        for (let i = 0; i < right - left; i++) {
          const column = leftward ? right - 1 - i : left + i;
          if (Math.floor(column / chunkSide) !== chunkColumn) {
            chunkColumn = Math.floor(column / chunkSide);
            chunk = cells.chunk(index, chunkColumn, Math.floor(row / chunkSide));
          }
          const sprite = sprites[chunk?.[(row % chunkSide) * chunkSide + (column % chunkSide)] ?? 0];
          const x = column * tileWidth + offsetX;
          // A figure that stands on the tile's own cell is in front of it.
          if (sprite && overlaps(moved(sprite.box, x, y), box)) visit(sprite, x, y, y / tileHeight);
        }
      }
    },
  };
}

function placeObjects(
  { tileWidth, tileHeight }: Picture,
  objects: NonNullable<LayerData["objects"]>,
  sprites: (Sprite | undefined)[],
): Placement {
  const squaresOf = (box: Box): Box => [
    Math.floor(box[0] / tileWidth / SQUARE),
    Math.floor(box[1] / tileHeight / SQUARE),
    Math.floor(box[2] / tileWidth / SQUARE) + 1,
    Math.floor(box[3] / tileHeight / SQUARE) + 1,
  ];
  const eachSquare = ([left, top, right, bottom]: Box, visit: (key: number) => void): void => {
    // Two squares that share a key only cost a few more comparisons.
    for (let row = top; row < bottom; row++)
      for (let column = left; column < right; column++) visit(row * 4096 + column);
  };
  const placed = objects.flatMap(({ sprite: number, x, y }, order) => {
    const sprite = sprites[number];
    return sprite ? [{ sprite, x, y, order, box: moved(sprite.box, x, y) }] : [];
  });
  const squares = new Map<number, typeof placed>();
  const large: typeof placed = [];
  for (const object of placed) {
    const span = squaresOf(object.box);
    if ((span[2] - span[0]) * (span[3] - span[1]) > MAX_SQUARES) large.push(object);
    else eachSquare(span, (key) => kept(squares, key, () => []).push(object));
  }
  return {
    need: () => true,
    each(box, visit) {
      const found = new Set(large.filter((object) => overlaps(object.box, box)));
      eachSquare(squaresOf(box), (key) => {
        for (const object of squares.get(key) ?? []) if (overlaps(object.box, box)) found.add(object);
      });
      for (const object of [...found].sort((a, b) => a.order - b.order)) {
        visit(object.sprite, object.x, object.y, object.box[3] / tileHeight - FEET);
      }
    },
  };
}

function placeImage(
  { tileHeight }: Picture,
  { x, y, repeatX, repeatY }: NonNullable<LayerData["image"]>,
  { bitmap, transparent }: SourceImage,
): Placement {
  const widened = (size: number, repeats: boolean): number => size * (repeats ? Math.ceil(LEAST_REPEATED / size) : 1);
  const [width, height] = [widened(bitmap.width, repeatX), widened(bitmap.height, repeatY)];
  if (width > bitmap.width || height > bitmap.height) {
    const context = newCanvas(width, height);
    context.fillStyle = context.createPattern(bitmap, "repeat") ?? "transparent";
    context.fillRect(0, 0, width, height);
    bitmap = context.canvas;
  }
  const frame: Frame = { image: 0, part: [0, 0, width, height], matrix: [1, 0, 0, 1, 0, 0] };
  const sprite = new Sprite([frame], [{ bitmap, transparent }], new Map());
  /** Returns where the copies begin that lie between two points of one axis. */
  const starts = (at: number, size: number, repeats: boolean, from: number, to: number): number[] => {
    if (!repeats) return at < to && at + size > from ? [at] : [];
    const first = at + Math.floor((from - at) / size) * size;
    return Array.from({ length: Math.ceil((to - first) / size) }, (_, i) => first + i * size);
  };
  return {
    need: () => true,
    each(box, visit) {
      for (const top of starts(y, height, repeatY, box[1], box[3])) {
        const line = (top + height) / tileHeight - FEET;
        for (const left of starts(x, width, repeatX, box[0], box[2])) visit(sprite, left, top, line);
      }
    },
  };
}
