// There is always a way on.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  addPlayer,
  field,
  folder,
  photograph,
  press,
  register,
  shows,
  startBrowser,
  startRealm,
  startRelay,
  until,
  visit,
} from "./realm.js";

const world = {
  "world.toml": 'start = { map = "town", x = 4, y = 4 }\n[death]\nradius = 2',
  "mobs.toml": 'boar = { name = "Boar", wander = 0, health = 1, experience = 40, respawn = "1h" }',
  "stats.toml": "luck.shown = true",
  "npcs.toml": 'cook = { name = "Cook" }',
  "quests.toml": 'ham = { name = "Ham", giver = "cook", steps = [{ kill = "boar", count = 2 }] }',
  "town.tmx": field(
    16,
    9,
    ["npc", 4, 3, { npc: "cook" }],
    ["graveyard", 1, 1],
    ["warp", 15, 4, { dest_map: "wood", dest_x: 1, dest_y: 2 }],
  ),
  "wood.tmx": field(
    12,
    5,
    ["spawn", 10, 0, { mob: "boar" }],
    ["warp", 0, 0, { dest_map: "town", dest_x: 13, dest_y: 4 }],
  ),
};

async function logIn(page, name) {
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByLabel("Password").fill("correct horse");
  await press(page, "Log in");
}

test("the door always leads somewhere", async (t) => {
  const flags = ["limits.login_timeout=1s", "shards.count=1", "shards.max=1", "shards.capacity=1"].flatMap(
    (setting) => ["--set", setting],
  );
  const [open, realm] = await Promise.all([startBrowser(t), startRealm(t, ["--world", folder(t, world), ...flags])]);
  const page = await open(realm.play);

  await t.test("the form outlasts the server's patience", async () => {
    await until(async () => (await realm.tell("status")).drops.silent > 0);
    assert.equal(await page.locator("#trouble").textContent(), "");
    await register(page, "Ada");
  });

  await t.test("a character is made, and deleted after a question", async () => {
    for (const name of ["New character", "Back", "New character"]) await press(page, name);
    await page.getByLabel("A new character's name").fill("Eve");
    for (const name of ["Create", "Delete Eve"]) await press(page, name);
    await photograph(page, "delete");
    await press(page, "Delete for good");
    await page.getByText("Play Eve").waitFor({ state: "detached" });
  });

  await t.test("she can step out of the line, leave the world and log out", async () => {
    const bob = await addPlayer(t, realm, "Bob");
    await press(page, "Play Ada, level 1");
    await shows(page, "choices", "You are number 1 in line");
    await press(page, "Back");
    await page.getByText("Play Ada").waitFor();
    await bob.leave();
    for (const name of ["Play Ada, level 1", "Leave", "Log out"]) await press(page, name);
    await page.reload();
    await logIn(page, "Ada");
    await press(page, "Play Ada, level 1");
    await shows(page, "name", "Ada");
  });

  await t.test("the form works after a ban", async () => {
    await realm.tell("ban", "Ada", "too quick");
    await shows(page, "trouble", "The account is banned: too quick.");
    await logIn(page, "Ada");
    await page.locator('#choices[aria-busy="false"]').waitFor();
    await shows(page, "trouble", "The account is banned: too quick.");
    await realm.tell("unban", "Ada");
    for (const name of ["Log in", "Play Ada, level 1"]) await press(page, name);
    await shows(page, "name", "Ada");
  });
});

test("after a reload, a guest and an account get back in when the server restarts", async (t) => {
  const flags = ["--world", folder(t, world)];
  const [open, realm] = await Promise.all([startBrowser(t), startRealm(t, flags)]);
  const pages = await Promise.all([visit(open, realm, "Ada"), open(realm.play)]);
  await press(pages[1], "Play as a guest");
  for (const page of pages) {
    await shows(page, "place", "town");
    await page.reload();
    await shows(page, "place", "town");
    assert.doesNotMatch(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage])), /correct horse/);
  }
  await realm.stop("SIGTERM");
  for (const page of pages) await shows(page, "notice", "Reconnecting");
  const again = await startRealm(t, [...flags, "--http", realm.http], realm.data);
  for (const page of pages)
    await until(
      async () => (await again.tell("announce", "Back."), page.locator("#lines", { hasText: "Back." }).isVisible()),
    );
  await again.stop();
});

test("the character is never stuck, and never astray", async (t) => {
  const [open, realm] = await Promise.all([startBrowser(t), startRealm(t, ["--world", folder(t, world)])]);
  const relay = await startRelay(t, realm);
  const page = await visit(open, relay, "Ada");

  await t.test("Go stops at a boar that is in sight", async () => {
    await page.keyboard.press("t");
    for (const name of ["! Ham", "Accept"]) await press(page, name);
    await realm.tell("spawn", "Ada", "boar");
    await realm.tell("teleport", "Ada", "town", "12", "4");
    await shows(page, "place", "town (12, 4)");
    await press(page, "Go");
    await Promise.all([shows(page, "target", "Boar"), shows(page, "place", /town \([3-7],/)]);
    await page.keyboard.press("Space");
    await shows(page, "journal", "(1/2)");
  });

  await t.test("a key that is held leads on after a warp", async () => {
    await realm.tell("teleport", "Ada", "town", "13", "4");
    await shows(page, "place", "town (13, 4)");
    await page.keyboard.down("d");
    await shows(page, "place", "wood (11, 2)");
    await page.keyboard.up("d");
  });

  await t.test("with the link cut she stays on the map, and then walks on", async () => {
    await page.keyboard.down("a");
    await shows(page, "place", /wood \(\d, 2\)/);
    relay.shut = true;
    relay.cut();
    await shows(page, "notice", "Reconnecting");
    const place = await page.locator("#place").textContent();
    await page.waitForTimeout(1000);
    assert.equal(await page.locator("#place").textContent(), place);
    relay.shut = false;
    await page.locator("#notice").waitFor({ state: "hidden" });
    await shows(page, "place", "wood (0, 2)");
    await page.keyboard.up("a");
  });

  await t.test("a ghost goes back to the graveyard, and is told the healer's price", async () => {
    await realm.tell("kill", "Ada");
    for (const name of ["Release my spirit", "Run to my corpse", "Back to the graveyard"]) await press(page, name);
    await shows(page, "place", "town (1, 1)");
    await press(page, "Stats");
    await shows(page, "sheet", "Experience40/");
    await photograph(page, "ghost");
    await press(page, /^Pay the healer [1-9]\d* experience$/);
    const price = Number(/costs (\d+) experience/.exec(await page.locator("#question").textContent())[1]);
    await press(page, "Come back to life");
    await shows(page, "sheet", `Experience${40 - price}/`);
  });
});
