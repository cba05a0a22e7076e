import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { field, folder, MARKUP, press, register, shows, startBrowser, startRealm, startRelay, until, visit } from "./realm.js";

const world = {
  "world.toml": `name = "${MARKUP}"\nstart = { map = "town", x = 4, y = 4 }\n[economy]\nkit = [{ item = "gold", count = 10 }]\n[death]\nradius = 2`,
  "items.toml": `[sword]\nname = "Sword"\nslot = "hand"\ndamage = 5`,
  "mobs.toml": `
    [rat]
    name = "Rat"
    health = 12
    wander = 0
    respawn = "1h"
    loot = [{ item = "sword" }]
    [ogre]
    name = "${MARKUP}"
    health = 1000
    min_damage = 500
    max_damage = 500
    wander = 0`,
  "town.tmx": field(16, 9, ["spawn", 9, 4, { mob: "rat" }], ["graveyard", 1, 1], ["warp", 15, 4, { dest_map: "cave", dest_x: 1, dest_y: 2 }]),
  "cave.tmx": field(16, 5, ["spawn", 12, 2, { mob: "ogre" }], ["warp", 0, 0, { dest_map: "town", dest_x: 13, dest_y: 4 }]),
};

async function join(open, realm, name) {
  const page = await visit(open, realm, name);
  await press(page, "Nearby");
  await press(page, "Bag");
  return page;
}

test("two players play the whole loop", async (t) => {
  const open = await startBrowser(t);
  const realm = await startRealm(t, ["--world", folder(t, world)]);
  const [ada, bob] = [await join(open, realm, "Ada"), await join(open, realm, "Bob")];
  await Promise.all([shows(ada, "nearby", "Bob"), shows(bob, "nearby", "Ada"), shows(ada, "link", /shard 1 · \d+ ms/)]);

  await t.test("they move by key and by click", async () => {
    await bob.keyboard.down("s");
    await shows(bob, "place", "town (4, 8)");
    await bob.keyboard.up("s");
    await ada.mouse.click(500 + 2 * 32, 320);
    await until(async () => (await realm.tell("find", "Ada")).x === 6 && (await realm.tell("find", "Bob")).y === 8);
  });

  await t.test("one kills a mob, and loots it", async () => {
    await ada.keyboard.press("Space");
    await press(ada, "Sword");
    await shows(ada, "bag", "Sword +5 damage");
  });

  await t.test("they trade", async () => {
    await press(ada, "Bob");
    await press(ada, "Trade");
    await press(bob, "Accept");
    await press(ada, "Offer");
    await bob.getByLabel("Gold to offer").fill("7");
    await bob.keyboard.press("Enter");
    await Promise.all([ada, bob].flatMap((page) => [shows(page, "trade", "7 × gold"), shows(page, "trade", "Sword +5 damage")]));
    await press(ada, "Confirm");
    await shows(bob, "trade", "Ada gives ✓");
    await press(bob, "Confirm");
    await Promise.all([shows(ada, "bag", "0/24 · 17 gold"), shows(bob, "bag", "1/24 · 3 gold")]);
    await press(bob, "Wear");
    await shows(bob, "bag", "Take off");
  });

  await t.test("one warps, dies, runs back and revives", async () => {
    await press(ada, "To cave");
    await press(ada, MARKUP);
    await press(ada, "Release my spirit");
    await shows(ada, "place", "town (1, 1)");
    await press(ada, "Run to my corpse");
    await press(ada, "Revive here");
    await until(async () => (await realm.tell("find", "Ada")).state === "alive");
    await shows(ada, "place", "cave");
  });

  await t.test("a reload resumes", async () => {
    await bob.reload();
    await shows(bob, "name", "Bob");
    await bob.keyboard.press("b");
    await shows(bob, "bag", "1/24 · 3 gold");
  });
});

test("markup stays text", async (t) => {
  const open = await startBrowser(t);
  const realm = await startRealm(t, ["--world", folder(t, world)]);
  const eve = await open(realm.play);
  await shows(eve, "title", MARKUP);
  await register(eve, MARKUP);
  await shows(eve, "trouble", "A name");
  await press(eve, "Play as a guest");
  const ada = await join(open, realm, "Ada");
  await shows(ada, "nearby", "Guest-");
  await eve.getByLabel("Chat").fill(MARKUP);
  await eve.keyboard.press("Enter");
  await realm.tell("announce", `<script>alert(2)</script>`);
  await Promise.all([shows(ada, "lines", MARKUP), shows(ada, "lines", "<script>alert(2)</script>")]);
  const board = await open(realm.dashboard);
  await shows(board, "title", MARKUP);
  await board.getByLabel("A character").fill(MARKUP);
  await press(board, "Run");
  await shows(board, "outcome", MARKUP);
  for (const page of [eve, ada, board]) assert.equal(await page.locator('img[src="x"], body script').count(), 0);
});

test("a guest outlasts a cut link and a new visit", async (t) => {
  const open = await startBrowser(t);
  const realm = await startRealm(t, ["--world", folder(t, world)]);
  const relay = await startRelay(t, realm);
  const page = await open(relay.play);
  await press(page, "Play as a guest");
  await shows(page, "name", "Guest-");
  const name = await page.locator("#name").textContent();
  const token = () => page.evaluate(() => sessionStorage.getItem("tickhold.token"));
  const first = await token();

  relay.cut();
  await until(async () => (await token()) !== first);
  await realm.tell("announce", "Welcome back.");
  await shows(page, "lines", "Welcome back.");

  await press(page, "Leave");
  await press(page, "Play as a guest");
  await shows(page, "name", name);
  await realm.tell("kick", name);
  await shows(page, "trouble", "An operator has logged the character out.");
});

test("the demo is drawn from its own tileset", async (t) => {
  const open = await startBrowser(t);
  const page = await open((await startRealm(t)).play);
  await press(page, "Play as a guest");
  const tileset = readFileSync(new URL("../../../world/demo/files/vale.png", import.meta.url), "base64");
  /** Returns the share of the canvas that has one of the tileset's colours. */
  const shareOfTiles = async (base64) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
    await image.decode();
    const copy = new OffscreenCanvas(image.width, image.height);
    copy.getContext("2d").drawImage(image, 0, 0);
    const pixelsOf = (canvas) =>
      new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    const [colours, screen] = [new Set(pixelsOf(copy)), pixelsOf(document.querySelector("#world"))];
    return screen.filter((pixel) => pixel !== 0 && colours.has(pixel)).length / screen.length;
  };
  await until(async () => (await page.evaluate(shareOfTiles, tileset)) > 0.5);
});
