import { test } from "node:test";
import { folder, press, shows, startBrowser, startRealm, until } from "./realm.js";

const COLOURS = { red: [255, 0, 0], green: [0, 255, 0], blue: [0, 0, 255], white: [255, 255, 255] };

/** Returns a BMP of 64×16 pixels, with a square of each colour. */
function squares() {
  const header = Buffer.alloc(54);
  header.write("BM");
  for (const [at, value] of [[2, 54 + 64 * 16 * 3], [10, 54], [14, 40], [18, 64], [22, 16], [26, (24 << 16) | 1]]) header.writeUInt32LE(value, at);
  const row = Object.values(COLOURS).flatMap((colour) => Array(16).fill(colour.toReversed()).flat());
  return Buffer.concat([header, ...Array(16).fill(Buffer.from(row))]);
}

/** Returns a layer of 40×9 cells. Each tile is [x, y, gid]. */
function layer(attributes, ...tiles) {
  const cells = Array(40 * 9).fill(0);
  for (const [x, y, gid] of tiles) cells[y * 40 + x] = gid;
  return `<layer ${attributes}><data encoding="csv">${cells}</data></layer>`;
}

const part = (x, width) => `<tile id="0" x="${x}" y="0" width="${width}" height="16"><image source="a.bmp" width="64" height="16"/></tile>`;
const TURNED = 1 << 29;

test("tiles are drawn where Tiled draws them", async (t) => {
  const world = {
    "world.toml": 'start = { map = "town", x = 4, y = 4 }',
    "a.bmp": squares(),
    "town.tmx": `<map width="40" height="9" tilewidth="16" tileheight="16" renderorder="left-down">
      <tileset firstgid="1">${part(16, 16)}</tileset>
      <tileset firstgid="2">${part(0, 32)}</tileset>
      <tileset firstgid="3" tilerendersize="grid">${part(32, 32)}</tileset>
      <tileset firstgid="4"><tileoffset x="-480" y="16"/>${part(32, 16)}</tileset>
      ${layer("", [1, 1, 1], [2, 2, 2 + TURNED], [6, 1, 3], [37, 1, 4], [1, 7, 2], [2, 7, 2])}
      <group offsetx="-480">${layer('offsety="16"', [36, 5, 1])}</group></map>`,
  };
  const open = await startBrowser(t);
  const page = await open((await startRealm(t, ["--world", folder(t, world)])).play);
  await page.getByLabel("Name", { exact: true }).fill("Ada");
  await page.getByLabel("Password").fill("correct horse");
  await press(page, "Register");
  await press(page, "Play Ada, level 1");
  await shows(page, "place", "town (4, 4)");

  // The middle of the character's cell is the middle of the canvas, and a cell has 32 pixels.
  const colourAt = (x, y) =>
    page.locator("canvas").first().evaluate((canvas, [dx, dy]) => {
      return canvas.getContext("2d").getImageData(canvas.width / 2 + dx, canvas.height / 2 + dy, 1, 1).data.slice(0, 3).join();
    }, [(x - 4) * 32, (y - 4) * 32]);
  for (const [name, ...points] of [
    ["a part of an image", [1, 1, "green"]],
    ["a turned tile that is not square", [2, 1, "red"], [2, 2, "green"]],
    ["a tile that is scaled to the grid", [5.75, 1, "blue"], [6.25, 1, "white"]],
    ["a large tileoffset", [7, 2, "blue"]],
    ["the offsets of a layer and its group", [6, 6, "green"]],
    ["the render order", [2, 7, "green"]],
  ]) {
    await t.test(name, async () => {
      for (const [x, y, colour] of points) await until(async () => (await colourAt(x, y)) === COLOURS[colour].join());
    });
  }
});
