/** The edges of something, in cells from its anchor. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A picture at its size on the screen, and where its corner is from its anchor, in the screen's own pixels. */
export interface Stamp {
  image: ImageBitmap;
  x: number;
  y: number;
}

/** All stamps are made again when they come to have so many pixels, or are so many. */
const MAX_PIXELS = 24e6;
const MAX_STAMPS = 8192;

let shared: OffscreenCanvasRenderingContext2D | undefined;

/** Returns a clear canvas, which is good until the next call. It is kept in memory, and not on the graphics card. */
export function scratch(width: number, height: number): OffscreenCanvasRenderingContext2D {
  shared ??= new OffscreenCanvas(1, 1).getContext("2d", {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  Object.assign(shared.canvas, { width: width || 1, height: height || 1 });
  return shared;
}

/** Keeps pictures at their size on the screen. Without a graphics card, to copy is far quicker than to scale or fill. */
export class Stamps<Key> {
  readonly #stamps = new Map<Key, Stamp>();
  #pixels = 0;
  #cell = 0;

  /** Returns a stamp for cells of a size, in the screen's own pixels. */
  get(key: Key, cell: number): Stamp | undefined {
    if (cell !== this.#cell || this.#pixels > MAX_PIXELS || this.#stamps.size > MAX_STAMPS) {
      for (const { image } of this.#stamps.values()) image.close();
      this.#stamps.clear();
      [this.#cell, this.#pixels] = [cell, 0];
    }
    return this.#stamps.get(key);
  }

  /** Makes the stamp that {@link get} has just lacked. It is painted in cells from its anchor. */
  make(key: Key, box: Box, paint: (context: OffscreenCanvasRenderingContext2D) => void): Stamp {
    const cell = this.#cell;
    const context = scratch(Math.ceil((box.right - box.left) * cell), Math.ceil((box.bottom - box.top) * cell));
    context.setTransform(cell, 0, 0, cell, -box.left * cell, -box.top * cell);
    paint(context);
    const image = context.canvas.transferToImageBitmap();
    const stamp = { image, x: Math.round(box.left * cell), y: Math.round(box.top * cell) };
    this.#stamps.set(key, stamp);
    this.#pixels += image.width * image.height;
    return stamp;
  }
}
