// Makes Tiled maps and their images for a test, and draws them with the page's own code.
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { crc32, deflateSync } from "node:zlib";
import { build } from "esbuild";

/** Returns a PNG. The function gives each pixel as [red, green, blue, alpha], and may leave out the alpha. */
export function png(width, height, colourAt) {
  const rows = Buffer.alloc((4 * width + 1) * height, 0);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const [red, green, blue, alpha = 255] = colourAt(x, y);
      rows.set([red, green, blue, alpha], y * (4 * width + 1) + 1 + 4 * x);
    }
  }
  const number = (n) => Buffer.from([n >>> 24, n >>> 16, n >>> 8, n]);
  const chunk = (name, data) => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return [number(data.length), body, number(crc32(body))];
  };
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    ...chunk("IHDR", Buffer.concat([number(width), number(height), Buffer.from([8, 6, 0, 0, 0])])),
    ...chunk("IDAT", deflateSync(rows, { level: 1 })),
    ...chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** Returns colours in which each square differs from its neighbours, so that any shift or flip shows. */
export const speckled =
  (seed, square = 1) =>
  (x, y) => {
    const hash = Math.imul(Math.imul(Math.floor(x / square) + seed, 0x9e3779b1) ^ Math.floor(y / square), 0x85ebca6b);
    return [hash >>> 24, (hash >>> 16) & 255, (hash >>> 8) & 255, (hash >>> 5) % 8 === 0 ? 0 : 255];
  };

/** The bits of a global tile id that flip it. */
export const [ACROSS, DOWN, DIAGONAL] = [2 ** 31, 2 ** 30, 2 ** 29];
export const SIDE = 12;

/** Returns a map of SIDE × SIDE cells of 16 pixels, unless the attributes say otherwise. */
export function tmx(attributes, ...parts) {
  const all = { orientation: "orthogonal", width: SIDE, height: SIDE, tilewidth: 16, tileheight: 16, ...attributes };
  return `<map ${Object.entries(all)
    .map(([name, value]) => `${name}="${value}"`)
    .join(" ")}>${parts.join("\n")}</map>`;
}

/** Returns a layer of SIDE × SIDE cells. The tiles are a function of x and y, or a list of [x, y, gid]. */
export function layer(attributes, tiles, inside = "") {
  const gidAt = Array.isArray(tiles) ? (x, y) => tiles.find((tile) => tile[0] === x && tile[1] === y)?.[2] : tiles;
  const cells = Array.from({ length: SIDE * SIDE }, (_, i) => gidAt(i % SIDE, Math.floor(i / SIDE)) ?? 0);
  return `<layer width="${SIDE}" height="${SIDE}" ${attributes}>${inside}<data encoding="csv">${cells}</data></layer>`;
}

export const draw = (depth) => `<properties><property name="draw" value="${depth}"/></properties>`;

/**
 * Returns a map with the tilesets and templates that it names, by their paths under a folder. The outside maps come
 * without images, so each gets a stand-in of its size.
 */
export function withStandIns(root, file, edit, files = {}) {
  const text = readFileSync(join(root, file), "utf8");
  files[file] = edit(text);
  for (const [tag, name] of text.matchAll(/<\w+ [^>]*?(?:source|template)="([^"]+)"[^>]*>/g)) {
    const other = join(dirname(file), name);
    const size = ["width", "height"].map((side) => Number(new RegExp(` ${side}="(\\d+)"`).exec(tag)?.[1] ?? 256));
    if (files[other]) continue;
    if (tag.startsWith("<image")) files[other] = png(...size, speckled(Object.keys(files).length * 100, 8));
    else withStandIns(root, other, edit, files);
  }
  return files;
}

/** Runs in the browser. */
function setUp() {
  const context = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const terrains = new Map();
  const premultiplied = (data, at, i) => (i === 3 ? data[at + 3] : (data[at + i] * data[at + 3]) / 255);
  window.easel = {
    context,
    terrain(name) {
      const side = name.startsWith("walled") ? 12 : 0; // other maps show no walls
      const map = { data: { name, width: side, height: side }, free: (x) => x > 0 };
      return terrains.get(name) ?? terrains.set(name, new window.drawing.Terrain(map)).get(name);
    },
    /** Draws one frame as the stage does. A figure is a white square of one cell. */
    frame(name, camera, figures = []) {
      const terrain = this.terrain(name);
      const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * devicePixelRatio));
      if (context.canvas.width !== width || context.canvas.height !== height)
        Object.assign(context.canvas, { width, height });
      context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
      context.clearRect(0, 0, width, height);
      terrain.drawUnder(context, camera);
      const { left, top, cell } = camera;
      const squares = figures.map(([x, y]) => ({
        y,
        draw: () =>
          Object.assign(context, { fillStyle: "#fff" }).fillRect(
            left + (x - 0.5) * cell,
            top + (y - 0.5) * cell,
            cell,
            cell,
          ),
      }));
      for (const thing of [...terrain.standing(camera), ...squares].sort((a, b) => a.y - b.y)) thing.draw(context);
      terrain.drawOver(context, camera);
      return terrain.complete;
    },
    async show(name, { figures, ...view }) {
      const camera = { left: 0, top: 0, cell: 16, width: 192, height: 192, now: 0, ...view };
      for (
        const giveUp = Date.now() + 60_000;
        !this.frame(name, camera, figures);
        await new Promise((r) => setTimeout(r, 5))
      ) {
        if (Date.now() > giveUp) throw new Error(`${name} was never drawn whole`);
      }
      return camera;
    },
    async compare(name, view, base64) {
      const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
      const image = await createImageBitmap(new Blob([bytes]));
      const { width, height } = image;
      await this.show(name, { ...view, width, height });
      const ours = context.getImageData(0, 0, width, height).data;
      const picture = view.keep && context.canvas.toDataURL().split(",")[1];
      context.clearRect(0, 0, width, height);
      context.drawImage(image, 0, 0);
      const theirs = context.getImageData(0, 0, width, height).data;
      const result = { drawn: 0, wrong: 0, picture };
      for (let at = 0; at < ours.length; at += 4) {
        let off = 0;
        for (let i = 0; i < 4; i++)
          off = Math.max(off, Math.abs(premultiplied(ours, at, i) - premultiplied(theirs, at, i)));
        if (theirs[at + 3] > 0) result.drawn++;
        if (off > (view.rounding ?? 0) && result.wrong++ === 0)
          result.first = [(at / 4) % width, Math.floor(at / 4 / width)];
      }
      return result;
    },
  };
}

/** Loads the page's code for maps into a page of a realm. A view is a part of a camera, and may list figures. */
export async function startEasel(page) {
  const entry = fileURLToPath(new URL("../pages/game/draw/terrain.ts", import.meta.url));
  const { outputFiles } = await build({ entryPoints: [entry], bundle: true, write: false, globalName: "drawing" });
  await page.evaluate(`${outputFiles[0].text}; window.drawing = drawing; (${setUp})()`);
  return {
    /** Returns how many pixels of an image file are drawn, and how many the page draws otherwise. */
    async compare(name, view, file) {
      const args = [name, { ...view, keep: !!process.env.SCREENSHOTS }, readFileSync(file, "base64")];
      const { picture, ...result } = await page.evaluate((all) => window.easel.compare(...all), args);
      if (picture) {
        writeFileSync(join(process.env.SCREENSHOTS, `${name}-page.png`), picture, "base64");
        writeFileSync(join(process.env.SCREENSHOTS, `${name}-tiled.png`), readFileSync(file));
      }
      return result;
    },
    /** Returns the colours at points of the canvas, each as "red,green,blue,alpha". */
    colours: (name, view, points) =>
      page.evaluate(
        async ([name, view, points]) => {
          await window.easel.show(name, view);
          return points.map(([x, y]) => window.easel.context.getImageData(x, y, 1, 1).data.join());
        },
        [name, view, points],
      ),
  };
}
