import type { Layer } from "./layers.js";
import { around, type Box, moved, newCanvas } from "./picture.js";
import { kept, type Target } from "./sprite.js";

/** The side of a patch, in pixels of the screen. */
const PATCH = 256;

interface Patch {
  box: Box;
  /** It is undefined if nothing lies on the patch. */
  context?: CanvasRenderingContext2D;
  /** The part that holds animated sprites, and the times between which it is right. */
  animated?: Box;
  since: number;
  until: number;
}

/** Returns the part of the map that a box of the screen's pixels shows. It counts from the map's corner. */
export function mapBox([left, top, right, bottom]: Box, { scale: [x, y] }: Pick<Target, "scale">): Box {
  // An edge may be rounded into the box from outside it.
  return [(left - 1) / x, (top - 1) / y, (right + 1) / x, (bottom + 1) / y];
}

/**
 * Layers that lie on each other and move together. They are painted in patches at the screen's own resolution,
 * so a frame only copies those, and the memory depends on the size of the screen and not on that of the map.
 */
export class Sheet {
  readonly #patches = new Map<string, Patch>();
  /** The scale and the smoothing with which the patches were painted. */
  #painting = "";

  /** A sheet that keeps no patches is painted anew for each frame. */
  constructor(
    readonly layers: Layer[],
    private readonly keepsPatches: boolean,
  ) {}

  /** Draws the sheet on a screen of this size. It returns false if a part has not been downloaded yet. */
  draw(screen: Target, width: number, height: number): boolean {
    const { context, left, top } = screen;
    const [first, last] = [Math.floor(-left / PATCH), Math.ceil((width - left) / PATCH)];
    const [upper, lower] = [Math.floor(-top / PATCH), Math.ceil((height - top) / PATCH)];
    const whole: Box = [first * PATCH, upper * PATCH, last * PATCH, lower * PATCH];
    const complete = this.#need(whole, screen);
    if (!this.keepsPatches) {
      this.#paint(moved([0, 0, width, height], -left, -top), screen, () => screen);
      return complete;
    }
    const painting = [...screen.scale, screen.smooth].join();
    if (this.#painting !== painting) this.#patches.clear();
    this.#painting = painting;
    context.resetTransform();
    for (let y = whole[1]; y < whole[3]; y += PATCH) {
      for (let x = whole[0]; x < whole[2]; x += PATCH) {
        const box: Box = [x, y, x + PATCH, y + PATCH];
        if (!complete && !this.#need(box, screen)) continue;
        const patch = kept(this.#patches, `${x},${y}`, () => this.#repaint({ box, since: 0, until: 0 }, box, screen));
        if (patch.animated && (screen.now < patch.since || screen.now >= patch.until)) {
          this.#repaint(patch, patch.animated, screen);
        }
        if (patch.context) context.drawImage(patch.context.canvas, x + left, y + top);
      }
    }
    for (const [key, { box }] of this.#patches) {
      const near = box[2] >= whole[0] && box[0] <= whole[2] && box[3] >= whole[1] && box[1] <= whole[3];
      if (!near) this.#patches.delete(key);
    }
    return complete;
  }

  #need(box: Box, screen: Target): boolean {
    return this.layers.map((layer) => layer.need(mapBox(box, screen))).every(Boolean);
  }

  #repaint(patch: Patch, part: Box, screen: Target): Patch {
    const [x, y] = patch.box;
    let target: Target | undefined;
    const begin = (): Target => {
      const context = (patch.context ??= newCanvas(PATCH, PATCH));
      const rectangle = [part[0] - x, part[1] - y, part[2] - part[0], part[3] - part[1]] as const;
      context.save();
      context.beginPath();
      context.rect(...rectangle);
      context.clip();
      context.clearRect(...rectangle);
      return { ...screen, context, left: -x, top: -y };
    };
    const { animated, until } = this.#paint(part, screen, () => (target ??= begin()));
    target?.context.restore();
    const [across, down] = screen.scale;
    patch.animated ??= animated && [
      Math.max(x, Math.floor(animated[0] * across) - 1),
      Math.max(y, Math.floor(animated[1] * down) - 1),
      Math.min(x + PATCH, Math.ceil(animated[2] * across) + 1),
      Math.min(y + PATCH, Math.ceil(animated[3] * down) + 1),
    ];
    return Object.assign(patch, { since: screen.now, until });
  }

  /** Paints a box of the screen's pixels. It returns the part of the map that is animated, and when that changes. */
  #paint(box: Box, screen: Target, target: () => Target): { animated?: Box; until: number } {
    let animated: Box | undefined;
    let until = Infinity;
    for (const layer of this.layers) {
      layer.each(mapBox(box, screen), (sprite, x, y) => {
        target().context.globalAlpha = layer.opacity;
        until = Math.min(until, sprite.draw(target(), x, y, layer.tint));
        if (sprite.period > 0) animated = around(moved(sprite.box, x, y), animated ?? moved(sprite.box, x, y));
      });
    }
    return { animated, until };
  }
}
