import { type Box, scratch, type Stamp, type Stamps } from "./stamps.js";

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

/** How a frame is changed. They add up. */
export const MIRRORED = 1;
export const FLASHING = 2;

/** A larger frame is neither trimmed nor kept as a stamp. */
const MAX_STAMP_PIXELS = 1e6;

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** The frames of one image, and the ways to draw them. */
export class Sheet {
  static #nextKey = 0;
  readonly #firstKey = Sheet.#nextKey;
  readonly #trimmed: Frame[] = [];

  constructor(
    readonly data: SheetData,
    private readonly image: HTMLImageElement,
    readonly smooth: boolean,
    private readonly stamps: Stamps<number>,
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
    const [x, y] = [
      (side - f.wholeWidth * scale) / 2 + f.left * scale,
      (side - f.wholeHeight * scale) / 2 + f.top * scale,
    ];
    context.imageSmoothingEnabled = this.smooth || scale < 1;
    context.drawImage(this.image, f.x, f.y, f.width, f.height, x, y, f.width * scale, f.height * scale);
  }

  /** Draws a frame with its anchor at a point. That, the context and the cell's size are in the screen's own pixels. */
  stamp(context: Context, index: number, changes: number, x: number, y: number, cell: number): void {
    const key = this.#firstKey + 4 * index + changes;
    const stamp = this.stamps.get(key, cell) ?? this.#makeStamp(key, index, changes, cell);
    if (stamp) return context.drawImage(stamp.image, x + stamp.x, y + stamp.y);
    context.save();
    context.transform(changes & MIRRORED ? -cell : cell, 0, 0, cell, x, y);
    this.paint(context, index);
    context.restore();
  }

  #makeStamp(key: number, index: number, changes: number, cell: number): Stamp | undefined {
    const { left, top, right, bottom } = this.box(index); // which trims it, before the stamp needs the scratch canvas
    if ((right - left) * (bottom - top) * cell * cell > MAX_STAMP_PIXELS) return undefined;
    const box = changes & MIRRORED ? { left: -right, top, right: -left, bottom } : { left, top, right, bottom };
    return this.stamps.make(key, box, (context) => {
      if (changes & MIRRORED) context.scale(-1, 1);
      this.paint(context, index);
      if (!(changes & FLASHING)) return;
      Object.assign(context, { globalCompositeOperation: "source-atop", fillStyle: "#fffa" });
      context.fillRect(left, top, right - left, bottom - top);
    });
  }
}
