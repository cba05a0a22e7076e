import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Chat_Channel, Reason } from "@tickhold/client";
import { addPlayer, field, folder, MARKUP, press, shows, startBrowser, startRealm, until } from "./realm.js";

const input = (page, label) => page.getByLabel(label, { exact: true });
const holds = (page, label, value) => until(async () => (await input(page, label).inputValue()) === value);

/** Fills in the form for a character. The fields are given by their labels. */
async function prepare(page, name, verb, fields = {}) {
  await input(page, "A character").fill(name);
  await input(page, "Command").selectOption(verb);
  for (const [label, value] of Object.entries(fields)) await input(page, label).fill(value);
}

async function command(page, ...what) {
  await prepare(page, ...what);
  await press(page, "Run");
}

test("the forms for settings follow the server, and give the lines that make a change last", async (t) => {
  const map = "St. Mary's Inn"; // its name needs quotes in TOML
  const start = `start = { map = "${map}", x = 0, y = 0 }`;
  const world = folder(t, { "world.toml": start, [`${map}.tmx`]: field(4, 4), "cave.tmx": field(4, 4) });
  const config = join(folder(t, { "server.toml": "[shards]\ncount = 1\n" }), "server.toml");
  const [open, realm] = [await startBrowser(t), await startRealm(t, ["--world", world, "--config", config])];
  const page = await open(realm.dashboard);
  await press(page, `${map}/1`);

  await t.test("a change made elsewhere is shown", async () => {
    await realm.tell("shards", map, "2", "8", "50");
    await realm.tell("residents", "1");
    await Promise.all([holds(page, "Count", "2"), holds(page, "Capacity", "50"), holds(page, "Residents", "1")]);
    assert.ok(await page.getByRole("button", { name: "Resize" }).isDisabled());
  });

  await t.test("an edit is kept, with word of a change to the same field", async () => {
    await input(page, "Count").fill("3");
    await realm.tell("shards", map, "4", "9");
    await shows(page, "resize", "The count was changed elsewhere, from 2 to 4.");
    await Promise.all([holds(page, "Count", "3"), holds(page, "Max", "9")]);
  });

  await t.test("a change that the page has not seen yet is not overwritten", async () => {
    await page.route("**/shards", (route) => (route.request().method() === "GET" ? route.abort() : route.continue()));
    await realm.tell("shards", map, "4", "9", "60");
    await press(page, "Resize");
    await shows(page, "outcome", "Now count 3, max 9, capacity 60, until the next reload or restart.");
    await page.unrouteAll();
  });

  await t.test("the lines outlast a reload", async () => {
    appendFileSync(config, `${await page.locator("#outcome pre").innerText()}\n`);
    await input(page, "Residents").fill("2");
    await press(page, "Set");
    await shows(page, "outcome", "Now count 2, until the next reload");
    appendFileSync(config, `${await page.locator("#outcome pre").innerText()}\n`);
    await press(page, "Reload settings");
    await shows(page, "outcome", "Reloaded, with no change.");
  });

  await t.test("an edit does not pass to another map", async () => {
    await input(page, "Capacity").fill("7");
    await press(page, "cave/1");
    await holds(page, "Capacity", "300");
    await page.getByText("A resize lasts only until the next reload").click();
    assert.match(await page.locator("#resize pre").innerText(), /^\[shards.maps.cave]\ncount = 1\n/);
  });
});

test("the dashboard's commands", async (t) => {
  const [open, realm] = [await startBrowser(t), await startRealm(t, ["--set", "dungeons.linger=1s"])];
  const [page, ada, bob] = await Promise.all([
    open(realm.dashboard),
    addPlayer(t, realm, "Ada"),
    addPlayer(t, realm, "Bob"),
  ]);
  const logged = async (verb) => (await realm.tell("log")).filter(({ request }) => request.endsWith(`/${verb}`));
  const muted = async () => (await bob.chat(Chat_Channel.PARTY, "hey")).refusal === Reason.MUTED;

  await t.test("they teleport, give and summon, and the view follows a dungeon", async () => {
    await command(page, "Ada", "teleport", { Map: "barrow", X: "5", Y: "13" });
    await shows(page, "outcome", /Teleport Ada to barrow 5 13.*Ada is alive, level 1, health 100, at barrow 5 13/);
    await page.locator("#dungeons").getByRole("button", { name: "barrow/1" }).click();
    await shows(page, "legend", "1 player");
    await command(page, "Bob", "give", { Item: "short_bow", "How many": "2" });
    await until(() => bob.scene.bag?.stacks.filter(({ item }) => item === "short_bow").length === 2);
    await command(page, "Ada", "summon", { To: "Bob" });
    await until(() => ada.scene.arrival.map === "town");
    await shows(page, "watched", "barrow, with no shard open");
  });

  await t.test("each result names its action, and takes the place of the one before", async () => {
    const held = [];
    await page.route("**/revive", (route) => held.push(route));
    await command(page, "Bob", "revive");
    assert.match(await page.locator("#outcome").textContent(), /^×Revive Bob [^×]*Waiting for the server…$/);
    await until(() => held.length > 0);
    await press(page, "Run"); // while the first is under way
    await held[0].continue();
    await shows(page, "outcome", /^×Revive Bob [^×]*Failed: Bob is alive$/);
    assert.equal(held.length, 1);

    await page.route("**/kick", (route) => route.abort());
    await command(page, "Bob", "kick");
    await shows(page, "outcome", /^×Kick Bob [^×]*The server did not answer/);
    await page.unrouteAll();
    await press(page, "Dismiss");
    assert.equal(await page.locator("#outcome").textContent(), "");
  });

  await t.test("a double click, or Enter twice, acts once", async () => {
    await input(page, "An announcement").fill(MARKUP);
    await page.getByRole("button", { name: "Announce" }).dblclick();
    await shows(page, "outcome", "Everyone in the world was told.");
    await page.getByRole("button", { name: "Reload settings" }).dblclick({ delay: 400 });
    await shows(page, "outcome", "Reloaded");
    await prepare(page, "Bob", "give", { Item: "gold" });
    await page.locator("#character").evaluate((form) => (form.requestSubmit(), form.requestSubmit()));
    await shows(page, "outcome", "Bob has been given 1 gold.");
    const counts = await Promise.all(["announce", "reload", "give"].map(async (verb) => (await logged(verb)).length));
    assert.deepEqual(counts, [1, 1, 2]);
  });

  await t.test("a ban or a mute with no length is asked about first", async () => {
    for (const verb of ["ban", "mute"]) {
      await command(page, "Bob", verb, { Reason: "5s of spam" });
      await shows(page, "confirm", new RegExp(`${verb} Bob for good\\?`, "i"));
      await page.keyboard.press("Enter"); // which cancels
      await page.locator("#confirm").waitFor({ state: "hidden" });
      assert.deepEqual(await logged(verb), []);
    }
    await command(page, "Bob", "mute", { Length: "soon" });
    await shows(page, "outcome", /Mute Bob for soon.*Failed: /);
    await command(page, "Bob", "mute", { Length: "10m", Reason: "too loud" });
    await shows(page, "outcome", "The account Bob is muted for 10 minutes, until ");
    await until(muted);
    await command(page, "Bob", "unmute");
    await until(async () => !(await muted()));
    await command(page, "Ada", "ban");
    await press(page, "Yes, ban for good");
    await shows(page, "outcome", "The account Ada is banned for good.");
  });

  await t.test("the staff log is in sentences, and has a filter", async () => {
    const sentences = () => page.locator("#log td:last-child").allInnerTexts();
    await Promise.all([shows(page, "log", "Banned Ada for good."), shows(page, "log", `Announced “${MARKUP}”.`)]);
    assert.doesNotMatch((await sentences()).join(), /\/api\/|\{/);
    await input(page, "Filter the log").fill("bob GAVE");
    await until(async () => (await sentences()).length === 2);
    assert.deepEqual(await sentences(), ["Gave Bob 1 gold.", "Gave Bob 2 short_bow."]);
    await input(page, "Filter the log").fill("nobody&count=1");
    await shows(page, "log", "None of the latest 10,000 entries matches.");
  });
});
