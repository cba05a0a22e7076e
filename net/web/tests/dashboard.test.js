import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { field, folder, shows, startBrowser, startRealm, until } from "./realm.js";

test("an operator changes a shard count under load", async (t) => {
  const open = await startBrowser(t);
  const realm = await startRealm(t);
  const load = realm.bots("--bots", "150", "--scenario", "crowd", "--duration", "1h", "--json", "-");
  t.after(() => load.child.kill("SIGKILL"));
  const page = await open(realm.dashboard);
  const tile = (name) => page.getByRole("button", { name, exact: true });
  await tile("town/1").click();
  await page.locator("#legend", { hasText: "150 bots" }).waitFor();
  assert.equal(new URL(page.url()).hash, "");

  await page.getByLabel("Count").fill("3");
  await tile("Resize").click();
  for (const name of ["town/1", "town/2", "town/3"]) await tile(name).locator("b", { hasText: /^50$/ }).waitFor();
  await page.getByLabel("Residents").fill("5");
  await tile("Set").click();
  await until(async () => (await realm.tell("status")).online === 155);
  await page.locator("#charts b", { hasText: "155" }).waitFor();

  load.child.kill("SIGINT");
  const report = JSON.parse((await load).stdout);
  assert.deepEqual([report.bots.online, report.bots.failed, report.violations], [150, 0, []]);
});

test("the dashboard follows a reload that changes the maps", async (t) => {
  const open = await startBrowser(t);
  const world = folder(t, { "world.toml": 'start = { map = "town", x = 0, y = 0 }', "town.tmx": field(4, 4) });
  const realm = await startRealm(t, ["--world", world]);
  const page = await open(realm.dashboard);
  await shows(page, "summary", "1 shards on 1 maps");

  writeFileSync(join(world, "cave.tmx"), field(4, 4));
  await realm.tell("reload");
  await shows(page, "summary", "2 shards on 2 maps");
  assert.equal(await page.locator("#trouble").textContent(), "");

  rmSync(join(world, "cave.tmx"));
  await realm.tell("reload");
  await shows(page, "summary", "1 shards on 1 maps");
});

test("without its link the dashboard shows nothing", async (t) => {
  const open = await startBrowser(t);
  const realm = await startRealm(t);
  const page = await open(`${realm.dashboard}0`);
  await page.locator("#trouble", { hasText: "the link has expired" }).waitFor();
  assert.ok(await page.locator("#board").isHidden());
  await page.getByLabel("Admin token").fill(realm.admin_token);
  await page.keyboard.press("Enter");
  await page.locator("#summary", { hasText: "4 shards" }).waitFor();
});
