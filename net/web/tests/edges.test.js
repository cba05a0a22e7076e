import assert from "node:assert/strict";
import { test } from "node:test";
import { field, folder, press, shows, startBrowser, startRealm } from "./realm.js";

// Two of the maps have the same file name, so their names are paths.
const world = {
  "world.toml": `maps = ["land.world"]\nstart = { map = "west/field", x = 3, y = 3 }`,
  "land.world": JSON.stringify({
    maps: [
      { fileName: "west/field.tmx", x: 0, y: 0 },
      { fileName: "ford.tmx", x: 6, y: 2 },
      { fileName: "east/field.tmx", x: 9, y: 1 },
    ],
  }),
  "west/field.tmx": field(6, 6),
  "ford.tmx": field(3, 3),
  "east/field.tmx": field(6, 6),
};

test("maps side by side", async (t) => {
  const open = await startBrowser(t);
  const realm = await startRealm(t, ["--world", folder(t, world), "--set", "shards.maps.east/field.count=2"]);
  const page = await open(realm.play);
  await page.getByLabel("Name", { exact: true }).fill("Ada");
  await page.getByLabel("Password").fill("correct horse");
  await press(page, "Register");
  const art = page.waitForResponse(/art\?map=west%2Ffield/);
  await press(page, "Play Ada, level 1");
  await shows(page, "place", "west/field (3, 3)");
  assert.equal((await art).status(), 200);

  await t.test("a key that is held leads over two edges", async () => {
    await page.keyboard.down("d");
    await shows(page, "place", "east/field (5, 2)");
    await page.keyboard.up("d");
    assert.equal((await realm.tell("find", "Ada")).map, "east/field");
  });

  await t.test("the list of ways out leads back", async () => {
    await press(page, "Nearby");
    await press(page, "To ford");
    await shows(page, "place", "ford (2, 1)");
  });

  await t.test("so does a click beyond the edge", async () => {
    await page.mouse.click(500 - 5 * 32, 320);
    await shows(page, "place", "west/field (5, 3)");
  });
});
