// Compares the page's picture of a map with that of Tiled's own tmxrasterizer, pixel by pixel.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { folder, run, startBrowser, startRealm } from "./realm.js";
import { ACROSS, DIAGONAL, DOWN, layer, png, speckled, startEasel, tmx, withStandIns } from "./tilemaps.js";

const OUTSIDE = fileURLToPath(new URL("../../../../shared/data", import.meta.url));
const installed = process.env.PATH.split(delimiter).some((dir) => existsSync(join(dir, "tmxrasterizer")));

const image = (name, width, height, more = "") =>
  `<image source="${name}.png" width="${width}" height="${height}" ${more}/>`;
const sheet = (first, width, height, inside = "", more = "") =>
  `<tileset firstgid="${first}" name="s${first}" tilewidth="${width}" tileheight="${height}" ${more}>
    ${image("a", 96, 96)}${inside}</tileset>`;
const SMALL = sheet(1, 16, 16);
const TALL = sheet(101, 32, 48);
const collection = (
  more = "",
  inside = "",
) => `<tileset firstgid="201" name="c" tilewidth="40" tileheight="24" ${more}>${inside}
  <tile id="0">${image("b", 40, 24)}</tile><tile id="7">${image("c", 10, 18)}</tile></tileset>`;
const all = (x, y) => 1 + ((x + 5 * y) % 36);
const GROUND = layer("", all);
const flips = (n) => (n & 1) * DIAGONAL + (n & 2 ? DOWN : 0) + (n & 4 ? ACROSS : 0);
const eightWays = (gid) =>
  Array.from({ length: 8 }, (_, n) => [(n % 3) * 4, 3 + Math.floor(n / 3) * 4, gid + flips(n)]);
const objects = (attributes, ...list) =>
  `<objectgroup ${attributes}>${list.map((object) => `<object ${object}/>`).join("")}</objectgroup>`;
const pile = [
  'gid="101" x="40" y="90"',
  'gid="102" x="50" y="70"',
  'gid="103" x="30" y="90"',
  'gid="201" x="35" y="80"',
];
const frames = (...list) =>
  `<animation>${list.map(([id, ms]) => `<frame tileid="${id}" duration="${ms}"/>`).join("")}</animation>`;
const chunk = (x, y) =>
  `<chunk x="${x}" y="${y}" width="16" height="16">${Array.from({ length: 256 }, (_, i) => all(i, i >> 4))}</chunk>`;
const ALIGNMENTS = ["topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];

// Each case has a map, and may say:
//   left, top  where the rasterizer puts the map's corner, as it makes room for the offsets of layers
//   rounding   by how much a colour may differ, where both sides multiply and round it
//   edges      the share of pixels that may differ, where edges cut through pixels
//   detach     that Tiled must first apply its templates, as the rasterizer does not read those
//   times      at which to look at its animations
const CASES = {
  margins: {
    map: tmx(
      {},
      sheet(1, 16, 16, "", 'margin="3" spacing="2"'),
      layer("", (x, y) => 1 + ((x + y) % 25)),
    ),
  },
  flips: {
    map: tmx(
      {},
      SMALL,
      layer("", (x, y) => all(x, y) + flips(x + y)),
    ),
  },
  "turned-tall-tiles": { map: tmx({}, TALL, layer("", eightWays(101))) },
  "turned-odd-tiles": { map: tmx({}, collection("", '<tileoffset x="3" y="-2"/>'), layer("", eightWays(208))) },
  "tile-offset": {
    map: tmx({}, SMALL, sheet(101, 32, 48, '<tileoffset x="-40" y="25"/>'), GROUND, layer("", eightWays(102))),
  },
  "wide-cells": {
    map: tmx(
      {},
      SMALL,
      collection(),
      GROUND,
      layer("", [
        [1, 2, 201],
        [5, 5, 208],
      ]),
    ),
  },
  "layer-offsets": {
    map: tmx(
      {},
      SMALL,
      TALL,
      GROUND,
      `<group offsetx="-300" offsety="7">${layer('offsetx="11" offsety="290"', all)}</group>`,
      layer('offsetx="270" offsety="-5"', eightWays(101)),
    ),
    left: 289,
    top: 5,
  },
  ...Object.fromEntries(
    ["right-down", "right-up", "left-down", "left-up"].map((renderorder) => [
      renderorder,
      {
        map: tmx(
          { renderorder },
          TALL,
          layer("", (x, y) => 101 + ((x + y) % 6)),
        ),
      },
    ]),
  ),
  hidden: {
    map: tmx(
      {},
      SMALL,
      TALL,
      GROUND,
      layer('visible="0"', eightWays(101)),
      `<group visible="0">${layer("", eightWays(102))}</group>`,
      objects("", 'gid="101" x="9" y="60" visible="0"'),
    ),
  },
  opacity: {
    map: tmx({}, SMALL, TALL, GROUND, `<group opacity="0.8">${layer('opacity="0.5"', () => 101)}</group>`),
    rounding: 6,
  },
  trans: {
    map: tmx(
      {},
      SMALL,
      `<tileset firstgid="101" name="k" tilewidth="16" tileheight="16">
        ${image("keyed", 32, 32, 'trans="ff00ff"')}</tileset>`,
      GROUND,
      layer("", (x) => 101 + (x % 4)),
      `<imagelayer offsetx="5">${image("keyed", 32, 32, 'trans="#ff00ff"')}</imagelayer>`,
    ),
  },
  tint: {
    map: tmx(
      {},
      SMALL,
      TALL,
      layer('tintcolor="#80ff40"', all),
      `<group tintcolor="#ff8080"><group tintcolor="#c0ffffff">
      ${layer('tintcolor="#40c0ff"', eightWays(101))}${objects("", ...pile.slice(0, 1))}</group>
      <imagelayer>${image("b", 40, 24)}</imagelayer></group>`,
    ),
    rounding: 4,
  },
  animation: {
    map: tmx(
      {},
      sheet(
        1,
        16,
        16,
        `<tile id="0">${frames([4, 100], [5, 250], [0, 50])}</tile><tile id="9">${frames([1, 170], [2, 170])}</tile>`,
      ),
      TALL,
      layer("", (x, y) => all(x, y) + flips(x)),
      layer("", eightWays(101)),
      objects("", 'gid="1" x="50" y="50" width="32" height="32"'),
    ),
    times: [0, 120, 180, 360, 420, 10],
  },
  "odd-frames": {
    map: tmx(
      {},
      sheet(1, 16, 16, `<tile id="0">${frames([4, 100], [5, 0], [6, 100])}</tile>`),
      `<tileset firstgid="201" name="c" tilewidth="96" tileheight="96"><tile id="1">${image("coarse", 32, 32)}</tile>
        <tile id="0">${image("a", 96, 96)}${frames([0, 300], [1, 300])}</tile></tileset>`,
      layer("", () => 1),
      layer("", [[1, 7, 201]]),
    ),
    times: [250, 450],
  },
  "image-layers": {
    map: tmx(
      {},
      SMALL,
      `<imagelayer offsetx="7" offsety="9">${image("a", 96, 96)}</imagelayer>`,
      layer("", [[1, 1, 1]]),
      `<group offsetx="60"><imagelayer offsetx="0" offsety="50">${image("b", 40, 24)}</imagelayer></group>`,
    ),
  },
  "repeated-images": {
    map: tmx(
      {},
      `<imagelayer repeatx="1" repeaty="1" offsetx="7" offsety="9">${image("c", 10, 18)}</imagelayer>`,
      `<imagelayer repeatx="1" offsetx="100" offsety="50">${image("b", 40, 24)}</imagelayer>`,
      `<imagelayer repeaty="1" offsetx="30" offsety="150">${image("b", 40, 24)}</imagelayer>`,
    ),
  },
  "object-sizes": {
    map: tmx(
      {},
      SMALL,
      collection("", '<tileoffset x="3" y="-2"/>'),
      GROUND,
      objects(
        'offsetx="4" offsety="6"',
        'gid="201" x="3" y="40"',
        'gid="201" x="60" y="80" width="80" height="72"',
        `gid="${208 + ACROSS}" x="10" y="150" width="30" height="36"`,
        `gid="${201 + DOWN}" x="60" y="150" width="40" height="24"`,
        `gid="${3 + DOWN + ACROSS}" x="120" y="180" width="64" height="16"`,
      ),
    ),
  },
  "object-turns": {
    map: tmx(
      {},
      SMALL,
      collection("", '<tileoffset x="3" y="-2"/>'),
      GROUND,
      objects(
        "",
        'gid="201" x="30" y="30" rotation="90"',
        `gid="${201 + ACROSS}" x="150" y="30" rotation="180" width="80" height="48"`,
        'gid="208" x="90" y="150" rotation="-90"',
      ),
    ),
  },
  "object-slants": {
    map: tmx(
      {},
      SMALL,
      `<tileset firstgid="201" name="c" tilewidth="32" tileheight="32">
        <tile id="0">${image("coarse", 32, 32)}</tile></tileset>`,
      layer("", [[0, 0, 1]]),
      objects("", 'gid="201" x="30" y="110" width="96" height="96" rotation="30"'),
    ),
    edges: 0.06,
  },
  ...Object.fromEntries(
    ALIGNMENTS.map((alignment) => [
      `aligned-${alignment}`,
      {
        map: tmx(
          {},
          SMALL,
          collection(`objectalignment="${alignment}"`),
          GROUND,
          objects("", 'gid="201" x="60" y="60"', 'gid="201" x="110" y="110" width="80" height="48" rotation="90"'),
        ),
      },
    ]),
  ),
  "objects-top-down": { map: tmx({}, SMALL, TALL, collection(), GROUND, objects("", ...pile)) },
  "objects-by-index": { map: tmx({}, SMALL, TALL, collection(), GROUND, objects('draworder="index"', ...pile)) },
  templates: {
    map: tmx(
      {},
      SMALL,
      '<tileset firstgid="101" source="tall.tsx"/>',
      GROUND,
      objects(
        "",
        'template="tree.tx" x="20" y="100"',
        'template="tree.tx" x="100" y="60" width="32" height="48" rotation="90"',
        `template="tree.tx" gid="${104 + ACROSS}" x="100" y="190"`,
      ),
    ),
    detach: true,
  },
  infinite: {
    map: tmx(
      { infinite: 1 },
      SMALL,
      TALL,
      `<layer><data encoding="csv">${chunk(-144, -16)}${chunk(-16, 0)}</data></layer>`,
      objects("", 'gid="101" x="-300" y="-20"'),
      `<imagelayer offsetx="0" offsety="0" repeatx="1">${image("b", 40, 24)}</imagelayer>`,
    ),
  },
};
/** These are compared again after Tiled has saved them as JSON. */
const AS_JSON = [
  "flips",
  "layer-offsets",
  "left-up",
  "trans",
  "tint",
  "animation",
  "repeated-images",
  "object-sizes",
  "objects-by-index",
  "templates",
  "infinite",
];

const FILES = {
  "a.png": png(96, 96, speckled(1)),
  "b.png": png(40, 24, speckled(200)),
  "c.png": png(10, 18, speckled(300)),
  "coarse.png": png(32, 32, speckled(400, 16)),
  "keyed.png": png(32, 32, (x, y) => [(x + y) % 3 ? 255 : 254, 0, 255]),
  "tall.tsx": TALL.replace('firstgid="101"', ""),
  "tree.tx": '<template><tileset firstgid="1" source="tall.tsx"/><object gid="2" width="64" height="96"/></template>',
};

// The rasterizer also draws shapes, which a game does not, so their layers are hidden from it.
const REAL = {
  "mana/maps/009-1.tmx": { cell: 32, hide: ["Objects"] },
  "tiled/tiled/examples/rpg/island.tmx": { hide: ["Objects"] },
  "tiled/tiled/examples/perspective_walls.tmx": { cell: 31 },
  "tiled/tiled/examples/sewers.tmx": { cell: 24, rounding: 3 },
  "tiled/tiled/examples/sticker-knight/map/sandbox.tmx": { cell: 32, detach: true, rounding: 3, edges: 0.01 },
};
/** The rasterizer has no camera and draws no background, so art.test.js has the tests of those. */
const withoutCamera = (text) => text.replaceAll(/ (parallax\w+|backgroundcolor)="[^"]*"/g, "");

test(
  "maps are drawn as tmxrasterizer draws them",
  { skip: !installed && "needs tmxrasterizer, from Tiled, on the PATH" },
  async (t) => {
    const files = { ...FILES, "world.toml": 'start = { map = "flips", x = 0, y = 0 }\nmaps = ["*.tmx", "*.tmj"]' };
    for (const [name, { map }] of Object.entries(CASES)) files[`${name}.tmx`] = map;
    const real = existsSync(OUTSIDE) ? Object.keys(REAL) : [];
    for (const file of real) withStandIns(OUTSIDE, file, withoutCamera, files);
    files["world.toml"] = files["world.toml"].replace("]", `, ${real.map((file) => `"${file}"`)}]`);
    const dir = folder(t, files);
    const env = { ...process.env, QT_QPA_PLATFORM: "offscreen", HOME: dir, XDG_RUNTIME_DIR: dir };
    for (const name of AS_JSON)
      await run("tiled", ["--export-map", "json", `${name}.tmx`, `${name}-json.tmj`], { cwd: dir, env });

    const open = await startBrowser(t);
    const easel = await startEasel(await open((await startRealm(t, ["--world", dir])).play));
    const compare = async (name, file, { edges = 0, times = [0], hide = [], detach, ...view }) => {
      if (detach)
        await run("tiled", ["--detach-templates", "--export-map", "tmx", file, (file += ".detached")], {
          cwd: dir,
          env,
        });
      for (const now of times) {
        const flags = [
          "--no-smoothing",
          ...(now ? ["--advance-animations", now] : []),
          ...hide.flatMap((layer) => ["--hide-layer", layer]),
        ];
        await run("tmxrasterizer", [...flags, file, "out.png"], { cwd: dir, env });
        const { drawn, wrong, first } = await easel.compare(
          name,
          { ...view, map: undefined, now },
          join(dir, "out.png"),
        );
        assert.ok(drawn > 1000, `the rasterizer drew only ${drawn} pixels`);
        assert.ok(wrong <= edges * drawn, `at ${now} ms, ${wrong} of ${drawn} pixels differ, from (${first}) on`);
      }
    };
    for (const [name, settings] of Object.entries(CASES))
      await t.test(name, () => compare(name, `${name}.tmx`, settings));
    for (const name of AS_JSON)
      await t.test(`${name}, as JSON`, () => compare(`${name}-json`, `${name}.tmx`, CASES[name]));
    for (const [file, settings] of Object.entries(REAL)) {
      const skip = real.length === 0 && "needs the outside maps in ../shared/data";
      await t.test(file, { skip }, () => compare(/([^/]+)\.tmx/.exec(file)[1], file, settings));
    }
  },
);
