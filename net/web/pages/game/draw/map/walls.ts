import type { GameMap } from "@tickhold/client";
import type { Layer } from "./layers.js";
import { type Frame, newCanvas } from "./picture.js";
import { kept, Sprite } from "./sprite.js";

/** The height in pixels of the picture of a plain cell. Its bands are whole eighths. */
const BANDS = 8;

/** Returns a layer that shows where a map's walls are, with cells of a size in pixels. */
export function wallsOf(map: GameMap, tileWidth: number, tileHeight: number): Layer {
  const sprites = new Map<string, Sprite>();
  const frame: Frame = { image: 0, part: [0, 0, 1, BANDS], matrix: [tileWidth, 0, 0, tileHeight / BANDS, 0, 0] };
  const spriteAt = (x: number, y: number): Sprite => {
    const bands: [colour: string, from: number, to: number][] = [];
    if (map.free(x, y)) {
      bands.push([(x + y) % 2 ? "#6f8468" : "#72886b", 0, BANDS]);
      if (!map.free(x, y - 1)) bands.push(["#0003", 0, 2]);
    } else {
      bands.push(["#2b3340", 0, BANDS]);
      if (map.free(x, y + 1)) bands.push(["#475366", BANDS / 2, BANDS]);
      if (map.free(x, y - 1)) bands.push(["#3a4555", 0, 1]);
    }
    return kept(sprites, bands.join(), () => {
      const context = newCanvas(1, BANDS);
      for (const [fillStyle, from, to] of bands) Object.assign(context, { fillStyle }).fillRect(0, from, 1, to - from);
      return new Sprite([frame], [{ bitmap: context.canvas, transparent: "" }], new Map());
    });
  };
  return {
    depth: "under",
    opacity: 1,
    parallax: [1, 1],
    tint: { factors: [1, 1, 1], key: "" },
    need: () => true,
    each([left, top, right, bottom], visit) {
      const [lastX, lastY] = [
        Math.min(map.data.width, right / tileWidth),
        Math.min(map.data.height, bottom / tileHeight),
      ];
      for (let y = Math.max(0, Math.floor(top / tileHeight)); y < lastY; y++) {
        for (let x = Math.max(0, Math.floor(left / tileWidth)); x < lastX; x++) {
          visit(spriteAt(x, y), x * tileWidth, y * tileHeight, y);
        }
      }
    },
  };
}
