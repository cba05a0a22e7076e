import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { addPlayer, field, folder, MARKUP, press, program, run, shows } from "./realm.js";
import { startBrowser, startCluster, startRealm, until } from "./realm.js";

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

/** Returns whether the overhead view shows a floor in a cell of a map of 4 by 4. */
function isFloor(page, x, y) {
  return page.locator("#shard").evaluate(
    (canvas, [x, y]) => {
      const cell = Math.min(canvas.width, canvas.height) / 4;
      const at = [canvas.width / 2 + (x - 1.5) * cell, canvas.height / 2 + (y - 1.5) * cell];
      return canvas.getContext("2d").getImageData(...at, 1, 1).data[3] > 0;
    },
    [x, y],
  );
}

test("the overhead view shows the walls of a map that was reloaded", async (t) => {
  const walled = (x, y) => field(4, 4, ["wall", x, y]);
  const rules = 'start = { map = "town", x = 0, y = 0 }\ntiled.collision.objects = "wall"';
  const world = folder(t, { "world.toml": rules, "town.tmx": walled(1, 1) });
  const [open, realm] = [await startBrowser(t), await startRealm(t, ["--world", world])];
  const page = await open(realm.dashboard);
  await until(() => isFloor(page, 2, 2));
  assert.ok(!(await isFloor(page, 1, 1)));

  writeFileSync(join(world, "town.tmx"), walled(2, 2));
  await realm.tell("reload");
  await until(() => isFloor(page, 1, 1));
  assert.ok(!(await isFloor(page, 2, 2)));
});

test("a frozen server is called that within 3 s, and so is a panel that falls behind", async (t) => {
  const [open, realm] = [await startBrowser(t), await startRealm(t)];
  const page = await open(realm.dashboard);
  await Promise.all([shows(page, "summary", "4 shards"), shows(page, "age", "Updated just now")]);

  // The page's clock is run by hand, so that a busy machine does not change the result.
  await page.clock.install();
  await page.reload();
  await shows(page, "summary", "4 shards");
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 5000));
  await until(
    async () => (await page.clock.runFor(200), (await page.locator("#age").innerText()) === "Updated just now"),
  );
  realm.signal("SIGSTOP");
  await page.waitForTimeout(200); // for answers that were on their way
  await page.clock.runFor(2900);
  assert.equal(
    await page.locator("#trouble").innerText(),
    "These figures are out of date: the server does not answer.",
  );
  assert.match(await page.locator("#age").innerText(), /^Updated [234] s ago$/);
  assert.equal(await page.locator("#board.stale").count(), 1);

  await page.clock.resume();
  realm.signal("SIGCONT");
  await page.locator("#trouble").waitFor({ state: "hidden" });
  await page.route("**/api/log?*", (route) =>
    route.fulfill({ status: 503, json: { error: "the database is locked" } }),
  );
  await shows(page, "staff", /Not updated for \d+ s: the database is locked/);
  await page.unrouteAll();
  await page.locator("#staff:not(.stale)").waitFor();
});

/** A world in which every login fails on line 2 of a script. */
const failingWorld = {
  "world.toml": 'start = { map = "town", x = 0, y = 0 }',
  "town.tmx": field(4, 4),
  "cave.tmx": field(4, 4),
  "scripts/greet.lua": `game.on("enter", function()\n  error("${MARKUP}")\nend)`,
};

test("the dashboard shows the slow and late ticks, their phases, and script errors", async (t) => {
  const [open, realm] = [await startBrowser(t), await startRealm(t, ["--world", folder(t, failingWorld)])];
  const page = await open(realm.dashboard);
  await shows(page, "script-errors", "None since the start.");
  await addPlayer(t, realm, "Ada");
  await shows(page, "script-errors", `scripts/greet.lua:2 ${MARKUP} · once, last on town`);
  await page.locator("#script-errors summary").click();
  await addPlayer(t, realm, "Bob");
  await shows(page, "script-errors", "2 times");
  assert.match(await page.locator("#script-errors pre:visible").innerText(), /greet\.lua:2/);

  await press(page, "town/1");
  await shows(page, "phases", /Mean [\d.]+ ms:move \d+%input \d+%timers \d+%search \d+%views \d+%send \d+%/);
  realm.signal("SIGSTOP"); // which makes it skip ticks
  await page.waitForTimeout(1200);
  realm.signal("SIGCONT");
  await shows(page, "tick-times", /\d+ ticks, \d{3,} late; p99 [\d.]+ ms, worst [\d.]+ ms, of 10 ms/);
  await shows(page, "shards", /town\/1.*p99 [\d.]+ · worst [\d.]+ ms\d{3,} late/);
  await until(async () => (await realm.tell("status")).overruns >= 100);

  const sample = { online: 2, cores: 0, handoffs_per_s: 0, save_lag_ms: 0 };
  const json = [{ ...sample, tick_ms: 1, tick_p99_ms: 7, tick_worst_ms: 42, late_ticks_per_s: 3 }];
  const [real] = await (await page.waitForResponse("**/api/history")).json();
  assert.deepEqual(Object.keys(real).sort(), Object.keys(json[0]).sort());
  await page.route("**/api/history", (route) => route.fulfill({ json }));
  await shows(page, "charts", "Tick p997.00 msWorst tick42.00 msLate ticks3.0 a second");
  assert.deepEqual(await page.locator("#charts .bad").allInnerTexts(), ["42.00", "3.0"]);
});

test("the dashboard shows each shard's level of degradation", async (t) => {
  const [open, realm] = [await startBrowser(t), await startRealm(t, ["--set", "shards.count=2"])];
  const page = await open(realm.dashboard);
  const tile = (name) => page.getByRole("button", { name, exact: true });
  await press(page, "town/2");
  await addPlayer(t, realm, "Ada");
  await addPlayer(t, realm, "Bob");
  let status, shard;
  await until(async () => {
    status = await (await page.waitForResponse("**/api/status")).json();
    shard = status.shards.find((s) => s.map === "town" && s.number === 2);
    return shard.recent;
  });
  // Real overload would take both cores of a test machine, so one level of a real answer is changed.
  assert.equal(shard.degradation, 0);
  shard.degradation = 3;
  await page.route("**/api/status", (route) => route.fulfill({ json: status }));
  await tile("town/2").getByText("degraded 3/4").waitFor();
  await shows(page, "tick-times", "lowered its view rate to level 3 of 4");
  assert.equal(await tile("town/2").getAttribute("class"), "hot");
  assert.doesNotMatch(await tile("town/1").innerText(), /degraded/);

  shard.degradation = 0;
  await tile("town/2").getByText("degraded").waitFor({ state: "hidden" });
});

test("the dashboard covers a realm of three nodes", async (t) => {
  const open = await startBrowser(t);
  const world = `server.world = ${JSON.stringify(folder(t, failingWorld))}`;
  const settings = `${world}\nshards.count = 3\ncluster.lease = "1m"\nresidents.count = 9`;
  const { cluster, nodes, dashboard } = (await startCluster(t, settings)) ?? {};
  if (!cluster) return;
  const page = await open(dashboard);
  const row = (name, text) => page.locator("#nodes tr", { hasText: name }).filter({ hasText: text });
  await Promise.all([
    shows(page, "summary", "9 online"),
    shows(page, "shards", "node2"),
    shows(page, "shards", "node3"),
  ]);

  await t.test("it has the script errors and the ticks of them all", async () => {
    await shows(page, "script-errors", /greet\.lua:2.* (9|\d\d+) times/);
    await page.locator("#shards button", { hasText: "node3" }).filter({ hasText: "p99" }).first().click();
    await shows(page, "phases", "views");
  });

  await t.test("it follows a resize that was made on another node", async () => {
    await page.getByRole("button", { name: "town/1" }).first().click(); // two nodes have it while it moves
    await nodes.node3.tell("shards", "town", "3", "5", "77");
    await until(async () => (await page.getByLabel("Capacity").inputValue()) === "77");
    await shows(page, "log", "Resized town to count 3, max 5, capacity 77.");
  });

  await t.test("it names a frozen node, and goes on showing the others", async () => {
    await cluster("freeze", "node3");
    await shows(page, "trouble", "The node node3 does not answer, so these figures leave it out.");
    await shows(page, "script-gaps", "This is not the whole realm: the node node3");
    await Promise.all([row("node2", "online").waitFor(), shows(page, "age", "just now")]);
    await cluster("thaw", "node3");
    await page.locator("#trouble").waitFor({ state: "hidden" });
  });

  await t.test("it drains a node, and calls that off", async () => {
    await row("node2", "ok").getByRole("button", { name: "Drain" }).dblclick();
    await shows(page, "outcome", "Drain the node node2");
    await row("node2", /0 online.* 0 shards.*draining/)
      .getByRole("button", { name: "Call off" })
      .click();
    await Promise.all([shows(page, "shards", "node2"), shows(page, "log", "Called off the drain of the node node2.")]);
    assert.equal(await page.locator("#log tr", { hasText: "Began to drain" }).count(), 1);
  });

  await t.test("it says what it lacks without NATS", async () => {
    await cluster("stop", "nats");
    await row("node3", "did not answer: NATS is down").waitFor();
    await press(page, "Who is on this map");
    await shows(page, "outcome", "This is not the whole realm: the node node2 did not answer");
  });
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
  assert.match(await page.locator("#door").innerText(), /admin --data DIR dashboard.*admin_token in run\.json/s);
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
