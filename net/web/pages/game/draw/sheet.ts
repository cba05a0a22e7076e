/** A rectangle of an image. It lies at (left, top) of a whole frame, which is larger if it was trimmed. */
export interface Frame {
  x: number;
  y: number;
  width: number;
  height: number;
  left: number;
  top: number;
  wholeWidth: number;
  wholeHeight: number;
}

/** A sheet, as the server's art.json describes it. */
export interface SheetData {
  image: number;
  pixelsPerCell: number;
  anchor: [x: number, y: number] | null;
  shadow: boolean;
  behind: string[] | null;
  frames: Frame[];
}

/** The edges of something, in cells from its anchor. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** How a frame is changed. They add up. */
export const MIRRORED = 1;
export const FLASHING = 2;

/** A frame at its size on the screen, and where its corner is from the anchor, in the screen's own pixels. */
interface Stamp {
  image: ImageBitmap;
  x: number;
  y: number;
}

/** All stamps are made again when they come to have so many pixels. A larger frame than the second has none. */
const MAX_PIXELS = 16e6;
const MAX_STAMP_PIXELS = 1e6;

/**
 * Frames that have been scaled for the screen. Without a graphics card, to copy one is several times as fast as to scale
 * it again.
 */
export class Stamps {
  readonly #stamps = new Map<number, Stamp>();
  #pixels = 0;
  #cell = 0;

  get(key: number, cell: number): Stamp | undefined {
    if (cell !== this.#cell || this.#pixels > MAX_PIXELS) {
      for (const { image } of this.#stamps.values()) image.close();
      this.#stamps.clear();
      [this.#cell, this.#pixels] = [cell, 0];
    }
    return this.#stamps.get(key);
  }

  set(key: number, stamp: Stamp): Stamp {
    this.#stamps.set(key, stamp);
    this.#pixels += stamp.image.width * stamp.image.height;
    return stamp;
  }
}

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

function scratch(width: number, height: number): OffscreenCanvasRenderingContext2D {
  const canvas = new OffscreenCanvas(width, height);
  return canvas.getContext("2d", { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
}

/** The frames of one image, and the ways to draw them. */
export class Sheet {
  static #nextKey = 0;
  readonly #firstKey = Sheet.#nextKey;
  readonly #trimmed: Frame[] = [];

  constructor(
    readonly data: SheetData,
    private readonly image: HTMLImageElement,
    readonly smooth: boolean,
    private readonly stamps: Stamps,
  ) {
    Sheet.#nextKey += 4 * data.frames.length;
  }

  /** Returns a frame without the clear pixels around it, which artists leave as room for a swing. */
  #frame(index: number): Frame {
    return (this.#trimmed[index] ??= this.#trim(this.data.frames[index] as Frame));
  }

  #trim(f: Frame): Frame {
    if (f.width * f.height === 0 || f.width * f.height > MAX_STAMP_PIXELS) return f;
    const context = scratch(f.width, f.height);
    context.drawImage(this.image, -f.x, -f.y);
    const { data } = context.getImageData(0, 0, f.width, f.height);
    let [left, top, right, bottom] = [f.width, f.height, 0, 0];
    for (let y = 0; y < f.height; y++) {
      for (let x = 0; x < f.width; x++) {
        if (!data[4 * (y * f.width + x) + 3]) continue;
        [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x + 1), y + 1];
      }
    }
    const [width, height] = [Math.max(0, right - left), Math.max(0, bottom - top)];
    return { ...f, x: f.x + left, y: f.y + top, width, height, left: f.left + left, top: f.top + top };
  }

  /** Returns the size of a whole frame, in cells. */
  size(index: number): { width: number; height: number } {
    const { wholeWidth, wholeHeight } = this.data.frames[index] as Frame;
    return { width: wholeWidth / this.data.pixelsPerCell, height: wholeHeight / this.data.pixelsPerCell };
  }

  /** Returns what a frame covers. With no anchor, that is from the middle of its bottom edge, or from its centre. */
  box(index: number, centred = false): Box {
    const f = this.#frame(index);
    const { anchor, pixelsPerCell: unit } = this.data;
    const [x, y] = anchor ?? [f.wholeWidth / 2, centred ? f.wholeHeight / 2 : f.wholeHeight];
    const [left, top] = [(f.left - x) / unit, (f.top - y) / unit];
    return { left, top, right: left + f.width / unit, bottom: top + f.height / unit };
  }

  /** Draws a frame with its anchor at the origin of a context that is in cells. */
  paint(context: Context, index: number, centred = false): void {
    const [f, { left, top, right, bottom }] = [this.#frame(index), this.box(index, centred)];
    context.imageSmoothingEnabled = this.smooth;
    context.drawImage(this.image, f.x, f.y, f.width, f.height, left, top, right - left, bottom - top);
  }

  /** Draws a frame as large as fits in a square at the origin. */
  paintIcon(context: Context, index: number, side: number): void {
    const f = this.data.frames[index] as Frame;
    const scale = side / Math.max(f.wholeWidth, f.wholeHeight);
    const [x, y] = [(side - f.wholeWidth * scale) / 2 + f.left * scale, (side - f.wholeHeight * scale) / 2 + f.top * scale];
    context.imageSmoothingEnabled = this.smooth || scale < 1;
    context.drawImage(this.image, f.x, f.y, f.width, f.height, x, y, f.width * scale, f.height * scale);
  }

  /** Draws a frame with its anchor at a point. That, the context and the cell's size are in the screen's own pixels. */
  stamp(context: Context, index: number, changes: number, x: number, y: number, cell: number): void {
    const key = this.#firstKey + 4 * index + changes;
    const kept = this.stamps.get(key, cell);
    if (kept) return context.drawImage(kept.image, x + kept.x, y + kept.y);

    const box = this.box(index);
    const side = changes & MIRRORED ? -1 : 1;
    const [left, top] = [Math.round((side < 0 ? -box.right : box.left) * cell), Math.round(box.top * cell)];
    const [width, height] = [Math.ceil((box.right - box.left) * cell), Math.ceil((box.bottom - box.top) * cell)];
    if (width * height > MAX_STAMP_PIXELS) {
      context.save();
      context.transform(side * cell, 0, 0, cell, x, y);
      this.paint(context, index);
      return context.restore();
    }
    const made = scratch(width || 1, height || 1);
    made.setTransform(side * cell, 0, 0, cell, (side < 0 ? box.right : -box.left) * cell, -box.top * cell);
    this.paint(made, index);
    if (changes & FLASHING) {
      made.resetTransform();
      Object.assign(made, { globalCompositeOperation: "source-atop", fillStyle: "#fffa" }).fillRect(0, 0, width, height);
    }
    const { image } = this.stamps.set(key, { image: made.canvas.transferToImageBitmap(), x: left, y: top });
    context.drawImage(image, x + left, y + top);
  }
}
