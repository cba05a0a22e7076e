import assert from "node:assert/strict";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client, Reason } from "@tickhold/client";
import WebSocket from "ws";
import { field, folder, MARKUP, press, program, run, shows, startBrowser, startRealm, until } from "./realm.js";

test("a new game's quest, shop and scripts are played, and edited meanwhile", async (t) => {
  const [open, dir] = [await startBrowser(t), folder(t)];
  await run(program("worldserver"), ["init", dir]);
  const realm = await startRealm(t, ["--world", dir]);
  const page = await open(realm.play);
  await press(page, "Play as a guest");
  await Promise.all([shows(page, "lines", "Welcome!"), shows(page, "journal", "Baker has work for you.")]);

  await page.keyboard.press("t");
  await press(page, "Buy for 3: Bread");
  await shows(page, "dialogue", "You have 7 gold");
  await press(page, "! Rats in the Flour");
  await press(page, "Accept");
  for (const progress of ["Kill Rat (1/2)", "Return to Baker"]) {
    await until(async () => {
      await page.keyboard.press("Space");
      return (await page.locator("#journal").textContent()).includes(progress);
    });
  }
  await press(page, "Go");
  await shows(page, "place", /village \([5-8], [6-8]\)/);
  await page.keyboard.press("t");
  await press(page, "✓ Rats in the Flour");
  await page.keyboard.press("b");
  await Promise.all([shows(page, "notice", "Quest finished: Rats in the Flour"), shows(page, "bag", "Stout Stick")]);

  const talk = `game.on("talk", function(e) game.tell(e.id, "${MARKUP}") return { says = "${MARKUP}", choices = {{ text = "${MARKUP}" }} } end)`;
  writeFileSync(join(dir, "scripts/more.lua"), talk);
  appendFileSync(join(dir, "quests.toml"), `[x]\nname = "${MARKUP}"\ngiver = "baker"\nsteps = [{ talk = "baker" }]`);
  await realm.tell("reload");
  await shows(page, "journal", MARKUP);
  await page.keyboard.press("t");
  await Promise.all([shows(page, "dialogue", MARKUP), shows(page, "lines", MARKUP)]);
  assert.equal(await page.locator('img[src="x"]').count(), 0);
});

test("a client and a script exchange their own messages", async (t) => {
  const realm = await startRealm(t, ["--world", folder(t, {
    "world.toml": 'start = { map = "town", x = 0, y = 0 }',
    "town.tmx": field(2, 2),
    "sum.lua": 'game.on("message", "sum", function(e) game.send(e.id, "total", { value = e.data[1] + e.data[2] }) end)',
  })]);
  const client = await Client.connect(`ws://${realm.listen}`, { open: (url) => new WebSocket(url) });
  t.after(() => client.close());
  await client.enter((await client.guest()).characters[0].id);
  const heard = new Promise((resolve) => client.on("message", resolve));
  const answers = await Promise.all([client.send("sum"), client.send("product", [1, 2]), client.send("sum", [1, 2.5])]);
  assert.deepEqual(answers.map(({ refusal }) => refusal), [Reason.SCRIPT_ERROR, Reason.UNKNOWN_COMMAND, Reason.NONE]);
  assert.deepEqual(await heard, { name: "total", data: { value: 3.5 } });
});
