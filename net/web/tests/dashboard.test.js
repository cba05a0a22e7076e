import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Chat_Channel, Reason } from "@tickhold/client";
import { addPlayer, field, folder, press, program, run, shows, startBrowser, startRealm, until } from "./realm.js";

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
  const report = JSON.parse((await load.catch((stopped) => stopped)).stdout);
  assert.equal(report.verdict, "inconclusive", report.reason);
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

test("the dashboard follows a dungeon, mutes, gives and summons, and shows its log", async (t) => {
  const [open, realm] = [await startBrowser(t), await startRealm(t, ["--set", "dungeons.linger=1s"])];
  const [page, ada, bob] = await Promise.all([open(realm.dashboard), addPlayer(t, realm, "Ada"), addPlayer(t, realm, "Bob")]);
  const command = async (name, verb, details) => {
    await page.getByLabel("A character").fill(name);
    await page.getByLabel("Command").selectOption(verb);
    if (details) await page.getByLabel("Details").fill(details);
    await press(page, "Run");
  };
  await realm.tell("teleport", "Ada", "barrow", "5", "13");
  await page.locator("#dungeons").getByRole("button", { name: "barrow/1" }).click();
  await shows(page, "legend", "1 player");

  await command("Bob", "give", "short_bow 2");
  await until(() => bob.scene.bag?.stacks.filter(({ item }) => item === "short_bow").length === 2);
  await command("Bob", "mute", "10m too loud");
  await until(async () => (await bob.chat(Chat_Channel.PARTY, "hey")).refusal === Reason.MUTED);
  await command("Bob", "unmute");
  await until(async () => (await bob.chat(Chat_Channel.PARTY, "hey")).refusal !== Reason.MUTED);
  await command("Ada", "summon", "Bob");
  await until(() => ada.scene.arrival.map === "town");
  await Promise.all([shows(page, "watched", "barrow, with no shard open"), shows(page, "log", "POST /api/characters/Bob/mute")]);
  assert.equal(await page.locator("#trouble").textContent(), "");
});

test("the dashboard shows every node of a realm, and drains one", async (t) => {
  const cluster = (verb, ...part) => run(program("../scripts/cluster"), [verb, dir, ...part]);
  t.after(() => cluster("down")); // before its folder goes
  const dir = folder(t, { "settings.toml": 'cluster.lease = "1m"\nresidents.count = 9' });
  const [open, { stdout }] = [await startBrowser(t), await cluster("up")];
  const page = await open(/dashboard +(\S+)/.exec(stdout)[1]);
  const row = (name, text) => page.locator("#nodes tr", { hasText: name }).filter({ hasText: text });
  await Promise.all([shows(page, "summary", "9 online"), shows(page, "shards", "node2"), shows(page, "shards", "node3")]);

  await row("node2", "ok").getByRole("button", { name: "Drain" }).click();
  await row("node2", /0 online.* 0 shards.*draining/).getByRole("button", { name: "Call off" }).click();
  await Promise.all([shows(page, "shards", "node2"), shows(page, "log", "POST /api/undrain")]);

  await cluster("stop", "nats");
  await row("node3", "did not answer: NATS is down").waitFor();
  await press(page, "Who is on this map");
  await shows(page, "outcome", "This is not the whole realm: the node node2 did not answer");
});

test("without its link the dashboard shows nothing", async (t) => {
  const open = await startBrowser(t);
  const realm = await startRealm(t);
  const page = await open(`${realm.dashboard}0`);
  await page.locator("#trouble", { hasText: "the link has expired" }).waitFor();
  assert.ok(await page.locator("#board").isHidden());
  const paste = async (text) => {
    await page.getByLabel("Link").fill(text);
    await page.keyboard.press("Enter");
  };
  await paste(realm.admin_token);
  await page.locator("#trouble", { hasText: "not a link" }).waitFor();
  await paste(realm.dashboard);
  await page.locator("#summary", { hasText: "4 shards" }).waitFor();
  const stored = await page.evaluate("JSON.stringify([sessionStorage, localStorage])");
  assert.ok(stored.includes("dashboard-session") && !stored.includes(realm.admin_token), stored);
});

test("the dashboard asks for a new link when its own has expired", async (t) => {
  const open = await startBrowser(t);
  const realm = await startRealm(t);
  const page = await open(new URL("/", realm.dashboard).href);
  const { stdout } = await run(program("worldserver"), ["admin", "--data", realm.data, "dashboard", "--for", "5s"]);
  await page.goto(stdout.trim());
  await page.locator("#summary", { hasText: "4 shards" }).waitFor();
  await page.locator("#trouble", { hasText: "link has expired" }).waitFor();
  assert.ok(await page.locator("#board").isHidden());
  assert.ok(await page.getByLabel("Link").isVisible());
});
