// What tmxrasterizer 1.8 cannot show of a map. The right values are worked out from Tiled's manual and docs/maps.md.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { folder, shows, startBrowser, startRealm, until, visit } from "./realm.js";
import { DIAGONAL, draw, layer, png, startEasel, tmx } from "./tilemaps.js";

const [RED, GREEN, BLUE, YELLOW] = ["255,0,0,255", "0,255,0,255", "0,0,255,255", "255,255,0,255"];
const [WHITE, NONE, WALL] = ["255,255,255,255", "0,0,0,0", "43,51,64,255"];
/** Four squares of 16 pixels side by side, each 48 high. */
const STRIPES = png(64, 48, (x) => [RED, GREEN, BLUE, YELLOW][x >> 4].split(",").map(Number));
const IMAGE = '<image source="a.png" width="64" height="48"/>';
const SQUARES = `<tileset firstgid="1" tilewidth="16" tileheight="16">${IMAGE}</tileset>`;
const POSTS = `<tileset firstgid="101" tilewidth="16" tileheight="48">${IMAGE}</tileset>`;
/** Returns a tileset whose one tile is a part of the image. */
const part = (first, more, x, width, inside = "") =>
  `<tileset firstgid="${first}" ${more}>${inside}
    <tile id="0" x="${x}" y="0" width="${width}" height="16">${IMAGE}</tile></tileset>`;
const GROUND = layer('name="Ground"', () => 1);

function largeMap() {
  const cells = new Uint32Array(4096 * 4096).fill(1).fill(2, 2048 * 4096);
  const data = deflateSync(cells, { level: 1 }).toString("base64");
  return tmx(
    { width: 4096, height: 4096 },
    SQUARES,
    `<layer><data encoding="base64" compression="zlib">${data}</data></layer>`,
  );
}

const WORLD = {
  "world.toml": 'start = { map = "town", x = 4, y = 4 }',
  "a.png": STRIPES,
  "broken.png": "not an image",
  "sizes.tmx": tmx(
    {},
    part(1, "", 16, 16),
    part(2, 'tilerendersize="grid"', 32, 32),
    part(3, 'tilerendersize="grid" fillmode="preserve-aspect-fit"', 0, 32),
    part(4, 'tilerendersize="grid"', 0, 32, '<tileoffset x="32" y="16"/>'),
    layer("", [
      [0, 0, 1],
      [2, 0, 2],
      [4, 0, 3],
      [6, 0, 2 + DIAGONAL],
      [8, 0, 4],
    ]),
    '<objectgroup><object gid="3" x="0" y="128" width="64" height="64"/></objectgroup>',
  ),
  "parallax.tmx": tmx(
    { parallaxoriginx: 40, parallaxoriginy: 20, backgroundcolor: "#0000ff" },
    SQUARES,
    `<group parallaxx="0.5" parallaxy="2">${layer('parallaxx="0.5"', [[2, 2, 1]])}</group>`,
    layer('parallaxx="0" parallaxy="0"', [[0, 0, 2]]),
    layer("", [[5, 5, 4]]),
  ),
  "many-sheets.tmx": tmx(
    {},
    SQUARES,
    ...[0, 1, 2, 3, 4, 5].map((n) => layer(`parallaxx="${n}"`, [[n, 0, 1 + (n % 4)]])),
  ),
  "town.tmx": tmx(
    {},
    SQUARES,
    POSTS,
    GROUND,
    layer('name="Fringe"', [[1, 3, 102]]),
    `<objectgroup><object gid="103" x="112" y="64"/>
      <object class="npc" name="Ann" gid="103" x="160" y="64"/></objectgroup>`,
    layer('name="Roof"', (x, y) => (x >= 3 && x <= 5 && y >= 2 && y <= 5 ? 4 : 0), draw("over")),
  ),
  "seams.tmx": tmx(
    {},
    SQUARES,
    part(101, 'tilerendersize="grid"', 16, 11),
    layer('opacity="0.5" offsetx="0.3" offsety="0.5"', (x, y) => [2, 2 + DIAGONAL, 101][(x + y) % 3]),
  ),
  "oblong.tmx": tmx({ tileheight: 48 }, POSTS, layer("", [[1, 1, 102]])),
  "walled.tmx": tmx({}, SQUARES, '<objectgroup><object gid="2" x="32" y="48"/></objectgroup>'),
  "walled-broken.tmx": tmx({}, SQUARES.replace("a.png", "broken.png"), GROUND),
  "half-broken.tmx": tmx({}, SQUARES, POSTS.replace("a.png", "broken.png"), GROUND, layer("", [[0, 0, 101]])),
  "walled-far.tmx": tmx({}, SQUARES, GROUND),
  "walled-slow.tmx": tmx({}, SQUARES, GROUND),
  "edited.tmx": tmx({}, SQUARES, GROUND),
  "large.tmx": largeMap(),
};

test("maps are drawn around the figures, at any size", async (t) => {
  const world = folder(t, WORLD);
  const open = await startBrowser(t);
  const realm = await startRealm(t, ["--world", world]);
  const page = await open(realm.play);
  const easel = await startEasel(page);
  /** Each point is [x, y, colour]. */
  const expect = async (name, view, ...points) =>
    assert.deepEqual(
      await easel.colours(name, view, points),
      points.map(([, , colour]) => colour),
    );

  await t.test("a tile that is a part of an image", () =>
    expect("sizes", {}, [0, 0, GREEN], [15, 15, GREEN], [16, 0, NONE]),
  );
  const LARGE = { cell: 32, width: 400, height: 400 };
  await t.test("tilerendersize scales a tile and its offset to the grid, before it is turned", () =>
    expect(
      "sizes",
      LARGE,
      [64, 0, BLUE],
      [95, 31, YELLOW],
      [96, 0, NONE],
      [223, 0, BLUE],
      [192, 31, YELLOW],
      [288, 32, RED],
      [319, 63, GREEN],
    ),
  );
  await t.test("fillmode keeps the shape of a tile and of an object, in the middle of its box", () =>
    expect(
      "sizes",
      LARGE,
      [128, 7, NONE],
      [128, 8, RED],
      [159, 23, GREEN],
      [159, 24, NONE],
      [0, 159, NONE],
      [0, 160, RED],
      [127, 223, GREEN],
      [0, 224, NONE],
    ),
  );
  await t.test("a cell that is not square is drawn square", () =>
    expect("oblong", {}, [16, 16, GREEN], [31, 31, GREEN], [16, 32, NONE], [16, 15, NONE]),
  );

  await t.test("parallax counts from the map's origin, and groups multiply it", async () => {
    // With the origin in the middle of the screen, each layer lies where it was painted.
    await expect(
      "parallax",
      { left: 56, top: 76 },
      [88, 108, RED],
      [87, 108, BLUE],
      [56, 76, GREEN],
      [136, 156, YELLOW],
    );
    // The camera moves 40 to the right and 10 down, so the layer with the factors 0.25 and 2 moves by 10 and 20.
    await expect(
      "parallax",
      { left: 16, top: 66 },
      [78, 88, RED],
      [77, 88, BLUE],
      [93, 103, RED],
      [93, 104, BLUE],
      [56, 76, GREEN],
      [96, 146, YELLOW],
    );
    await expect(
      "many-sheets",
      { left: 96 },
      ...[RED, GREEN, BLUE, YELLOW, RED, GREEN].map((colour, n) => [96 + 16 * n, 0, colour]),
    );
  });

  await t.test("a tall tile covers who stands above its cell, and no one else", async () => {
    await expect("town", { figures: [[1.5, 2.9]] }, [24, 46, GREEN]);
    await expect("town", { figures: [[1.5, 3.1]] }, [24, 46, WHITE]);
  });
  await t.test("a tile object covers who stands above its bottom edge", async () => {
    await expect("town", { figures: [[7.5, 3.7]] }, [120, 58, BLUE]);
    await expect("town", { figures: [[7.5, 3.8]] }, [120, 58, WHITE]);
  });
  await t.test("a roof covers all, and an NPC's marker is not drawn", () =>
    expect("town", { figures: [[4.5, 5.9]] }, [72, 90, YELLOW], [72, 98, WHITE], [168, 40, RED]),
  );
  await t.test("the map knows whom it hides", async () => {
    const places = [
      [4.5, 4.5],
      [1.5, 2.5],
      [7.5, 2.5],
      [1.5, 3.5],
      [7.5, 4.5],
      [9.5, 9.5],
    ];
    const hidden = await page.evaluate(async (places) => {
      const camera = await window.easel.show("town", { left: -7, top: 13, cell: 40 });
      return places.map(([x, y]) => window.easel.terrain("town").hides({ x, y }, camera));
    }, places);
    assert.deepEqual(hidden, [true, true, true, false, false, false]);
  });

  await t.test("no seam, overlap or colour of a neighbour shows at any scale", async () => {
    const sharp = await open(realm.play, { deviceScaleFactor: 1.25 });
    await startEasel(sharp);
    const colours = await sharp.evaluate(async () => {
      const found = new Set();
      for (const cell of [5, 9.3, 16, 26, 33, 37.77, 50, 64]) {
        const side = Math.floor(cell * 10);
        await window.easel.show("seams", {
          cell,
          left: -cell - 0.4,
          top: -cell + 0.3,
          width: side,
          height: side,
          smooth: cell === 37.77,
        });
        const { context } = window.easel;
        const { data } = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
        for (const pixel of new Set(new Uint32Array(data.buffer)))
          found.add(new Uint8Array(Uint32Array.of(pixel).buffer).join());
      }
      return [...found];
    });
    assert.deepEqual(colours, ["0,255,0,128"]);
    await sharp.close();
  });

  await t.test("a map with no ground of its own shows its walls", async () => {
    await expect("walled", {}, [8, 4, WALL], [40, 40, GREEN]);
    await expect("walled-broken", {}, [8, 4, WALL]);
    await expect("half-broken", {}, [8, 4, RED]);
  });
  /** Draws one frame, and returns the colour of the first cell. */
  const colour = (name) =>
    page.evaluate((name) => {
      window.easel.frame(name, { left: 0, top: 0, cell: 16, width: 192, height: 192, now: 0 });
      return window.easel.context.getImageData(8, 4, 1, 1).data.join();
    }, name);
  await t.test("walls stand in for a picture that is slow to come", async () => {
    let held;
    await page.route(/walled-slow.*image/, (route) => (held = route), { times: 1 });
    await until(async () => (await colour("walled-slow")) === WALL && held);
    assert.equal(await page.evaluate(() => window.easel.terrain("walled-slow").complete), false);
    await held.continue();
    await until(async () => (await colour("walled-slow")) === RED);
  });
  await t.test("walls stand in for tiles that cannot be downloaded, until they can", async () => {
    await page.route(/walled-far.*chunk/, (route) => route.abort(), { times: 1 });
    await until(async () => (await colour("walled-far")) === WALL);
    await page.evaluate(() => {
      const now = performance.now.bind(performance);
      performance.now = () => now() + 60_000;
    });
    await until(async () => (await colour("walled-far")) === RED);
  });
  await t.test("tiles from before and after a reload are not mixed", async () => {
    await page.evaluate(() => window.easel.show("edited", { left: -10_000 }));
    writeFileSync(
      join(world, "edited.tmx"),
      tmx(
        {},
        SQUARES,
        layer("", (x) => (x ? 1 : 3)),
      ),
    );
    await realm.tell("reload");
    await expect("edited", {}, [8, 8, BLUE], [24, 8, RED]);
  });

  await t.test("of a map of 4,096 cells a side, only the chunks near the screen are downloaded", async () => {
    const chunks = [];
    page.on("request", (request) => chunks.push(new URL(request.url()).searchParams.get("chunk")));
    await expect("large", { left: -2042 * 16, top: -2042 * 16 }, [0, 95, RED], [191, 96, GREEN]);
    assert.deepEqual(chunks.filter(Boolean).sort(), ["15,15", "15,16", "16,15", "16,16"]);
    await expect("large", { left: -4090 * 16, top: -4090 * 16 }, [95, 95, GREEN], [96, 96, NONE]);
  });

  await t.test("in the game, a character under a roof shows through it", async () => {
    const game = await visit(open, realm, "Ada");
    await shows(game, "place", "town (4, 4)");
    // The character's body is in the middle of the canvas, and the roof reaches further than a cell from it.
    const colours = (canvas) =>
      [0, 30].map((x) => [...canvas.getContext("2d").getImageData(canvas.width / 2 + x, canvas.height / 2, 1, 1).data]);
    await until(async () => {
      const [[red, green, blue], beside] = await game.locator("canvas").first().evaluate(colours);
      // At least 60% of the roof's yellow remains, and only the body has any blue.
      return beside.join() === YELLOW && Math.min(red, green) >= 153 && blue > 0 && blue <= 102;
    });
  });
});
