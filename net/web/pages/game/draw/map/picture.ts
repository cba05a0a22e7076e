// What the server's /art says of a map. The Go package world/tiled/picture makes it, and explains its fields.
// Positions are in the map's own pixels, from its top left.

export type Matrix = readonly [number, number, number, number, number, number];
/** Left, top, right and bottom. */
export type Box = readonly [number, number, number, number];
export type Depth = "under" | "sorted" | "over";
export type Bitmap = ImageBitmap | HTMLCanvasElement;

export interface Frame {
  image: number;
  /** The x, y, width and height of the part of the image. */
  part: readonly [number, number, number, number];
  matrix: Matrix;
  duration?: number;
}

export interface LayerData {
  depth: Depth;
  opacity: number;
  tint: readonly [number, number, number];
  parallax: readonly [number, number];
  tiles?: { x: number; y: number; reach: Box };
  objects?: { sprite: number; x: number; y: number }[];
  image?: { image: number; x: number; y: number; repeatX: boolean; repeatY: boolean };
}

export interface Picture {
  version: string;
  width: number;
  height: number;
  tileWidth: number;
  tileHeight: number;
  chunkSide: number;
  leftward: boolean;
  upward: boolean;
  background: string;
  parallaxOrigin: readonly [number, number];
  images: { transparent: string }[];
  sprites: Frame[][];
  layers: LayerData[];
}

export const overlaps = (a: Box, b: Box): boolean => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
export const moved = (box: Box, x: number, y: number): Box => [box[0] + x, box[1] + y, box[2] + x, box[3] + y];
export const around = (a: Box, b: Box): Box => [
  Math.min(a[0], b[0]),
  Math.min(a[1], b[1]),
  Math.max(a[2], b[2]),
  Math.max(a[3], b[3]),
];

export function newCanvas(
  width: number,
  height: number,
  settings?: CanvasRenderingContext2DSettings,
): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return canvas.getContext("2d", settings) as CanvasRenderingContext2D;
}
