import assert from "node:assert/strict";
import { test } from "node:test";
import { startBrowser, startRealm, until } from "./realm.js";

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
