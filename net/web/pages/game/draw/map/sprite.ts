import { around, type Bitmap, type Box, type Frame, type LayerData, newCanvas } from "./picture.js";

/** How many pixels of the screen a pixel of the map takes, across and down. */
export type Scale = readonly [number, number];

export interface SourceImage {
  bitmap: Bitmap;
  /** The colour that stands for none, as #rrggbbaa, or "". */
  transparent: string;
}

/** The still or animated picture of a tile, a tile object or an image layer. */
export class Sprite {
  /** The box around all its frames, from the point where it is placed. */
  readonly box: Box;
  /** How many milliseconds its animation takes, or 0. */
  readonly period: number;
  /** Copies of frames that cannot be drawn straight from their image, by tint. */
  #copies?: Map<string, Map<Frame, Bitmap>>;

  constructor(
    private readonly frames: readonly Frame[],
    private readonly images: readonly (SourceImage | undefined)[],
    private readonly parts: Map<string, Bitmap>,
  ) {
    this.box = frames.map(boxOf).reduce(around);
    this.period = frames.length > 1 ? frames.reduce((sum, frame) => sum + (frame.duration ?? 0), 0) : 0;
  }

  /** Returns the frame that shows at a time, and the time at which the next one does. */
  frameAt(now: number): [frame: Frame, until: number] {
    if (this.period > 0) {
      let until = Math.floor(now / this.period) * this.period;
      for (const frame of this.frames) {
        until += frame.duration ?? 0;
        if (now < until) return [frame, until];
      }
    }
    return [this.frames[0] as Frame, this.period > 0 ? now : Infinity];
  }

  /** Draws it at a point of the map, and returns until when that picture is right. */
  draw({ context, scale, left, top, now, smooth: always }: Target, x: number, y: number, tint: Tint): number {
    const [frame, until] = this.frameAt(now);
    const image = this.images[frame.image];
    if (!image) return until;
    const [, , width, height] = frame.part;
    let [a, b, c, d, e, f] = frame.matrix;
    [a, b, c, d] = [a * scale[0], b * scale[1], c * scale[0], d * scale[1]];
    [e, f] = [(e + x) * scale[0], (f + y) * scale[1]];
    // A picture that is made smaller is always smoothed, or it would lose whole rows.
    const smooth = always || Math.min(a * a + b * b, c * c + d * d) < 0.8;
    const upright = Math.abs(b) + Math.abs(c) < TINY;
    if (upright || Math.abs(a) + Math.abs(d) < TINY) {
      // Neighbours round their common edge to the same pixel, so that no seam shows at any scale.
      const [across, down] = [snap(e + a * width + c * height) - snap(e), snap(f + b * width + d * height) - snap(f)];
      [a, b, c, d] = upright ? [across / width, 0, 0, down / height] : [0, down / width, across / height, 0];
      [e, f] = [snap(e), snap(f)];
    }
    context.setTransform(a, b, c, d, e + left, f + top);
    context.imageSmoothingEnabled = smooth;
    // Some browsers smooth a part of an image with the pixels beside it, so that case needs a copy too.
    if (smooth || tint.key || image.transparent) context.drawImage(this.#copy(frame, image, tint), 0, 0);
    else context.drawImage(image.bitmap, frame.part[0], frame.part[1], width, height, 0, 0, width, height);
    return until;
  }

  #copy(frame: Frame, image: SourceImage, tint: Tint): Bitmap {
    const copies = kept((this.#copies ??= new Map<string, Map<Frame, Bitmap>>()), tint.key, () => new Map());
    return kept(copies, frame, () =>
      kept(this.parts, `${frame.image} ${frame.part.join()} ${tint.key}`, () => recoloured(image, frame, tint)),
    );
  }
}

/** A canvas to draw on. The map's corner is at (left, top), in whole pixels of that canvas. */
export interface Target {
  context: CanvasRenderingContext2D;
  scale: Scale;
  left: number;
  top: number;
  now: number;
  smooth: boolean;
}

/** The factors for red, green and blue. The key is empty if they change nothing. */
export interface Tint {
  factors: LayerData["tint"];
  key: string;
}

const TINY = 1e-6;

/** Rounds to a pixel. The small addition makes two sums that should both be a half round the same way. */
export const snap = (at: number): number => Math.round(at + 1e-4);

/** Returns what a map has for a key, which is made the first time. */
export function kept<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

function boxOf({ matrix: [a, b, c, d, e, f], part: [, , width, height] }: Frame): Box {
  const xs = [e, e + a * width, e + c * height, e + a * width + c * height];
  const ys = [f, f + b * width, f + d * height, f + b * width + d * height];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

/** Returns a frame's part of its image, tinted and without its transparent colour. */
function recoloured({ bitmap, transparent }: SourceImage, { part: [x, y, ...size] }: Frame, tint: Tint): Bitmap {
  // A tileset may claim a larger tile than its image holds.
  const width = Math.max(1, Math.min(size[0], bitmap.width - x));
  const height = Math.max(1, Math.min(size[1], bitmap.height - y));
  const context = newCanvas(width, height, { willReadFrequently: true });
  context.drawImage(bitmap, -x, -y);
  if (!transparent && !tint.key) return context.canvas;
  const pixels = context.getImageData(0, 0, width, height);
  const bytes = new DataView(pixels.data.buffer);
  const hidden = parseInt(transparent.slice(1), 16);
  for (let at = 0; at < pixels.data.length; at += 4) {
    if (bytes.getUint32(at) === hidden) bytes.setUint32(at, 0);
    for (let i = 0; i < 3; i++) pixels.data[at + i] = bytes.getUint8(at + i) * (tint.factors[i] ?? 1);
  }
  context.putImageData(pixels, 0, 0);
  return context.canvas;
}
