// Measures how fast the game's page draws a crowd, in headless Chromium with no graphics card. After "make build":
//
//   node tests/frames.js [BOTS]
//
// Real bots walk about the demo's town, all on the screen and each with a weapon and a cloak.
// With ART=0 they are shapes.
import { spawn } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { folder, photograph, program, startBrowser, startRealm, until, visit } from "./realm.js";

const bots = Number(process.argv[2] ?? 500);
const [WIDTH, HEIGHT, SECONDS, RUNS] = [1280, 720, 5, 3];

// The town's start is (24, 18), and the screen shows 13 cells to each side and 7 up and down.
const SCRIPT = `
bot.equip("rusty_sword")
bot.equip("wolf_cloak")
while true do bot.walk(math.random(14, 34), math.random(13, 23)) end`;

const endings = [];
const t = { after: (end) => endings.push(end) };

function makeWorld() {
  const dir = folder(t, { "bots/stroll.lua": SCRIPT });
  cpSync(new URL("../../../world/demo/files", import.meta.url), dir, { recursive: true });
  const manifest = readFileSync(join(dir, "world.toml"), "utf8");
  writeFileSync(
    join(dir, "world.toml"),
    manifest.replace(/kit = \[/, '$&{ item = "rusty_sword" }, { item = "wolf_cloak" }, '),
  );
  if (process.env.ART === "0") rmSync(join(dir, "art.toml"));
  return dir;
}

/** Runs in the page, and returns how many frames it drew a second. */
async function countFrames(seconds) {
  const next = () => new Promise(requestAnimationFrame);
  const start = await next();
  let [frames, now] = [0, start];
  for (; now - start < 1000 * seconds; frames++) now = await next();
  return (1000 * frames) / (now - start);
}

async function measure(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const read = async () =>
    Object.fromEntries((await session.send("Performance.getMetrics")).metrics.map(({ name, value }) => [name, value]));
  await page.evaluate(countFrames, 2 * SECONDS); // until the bots have spread, and their pictures have been made
  for (let run = 0; run < RUNS; run++) {
    const [before, rate, after] = [await read(), await page.evaluate(countFrames, SECONDS), await read()];
    const each = (name) => ((1000 * (after[name] - before[name])) / (rate * SECONDS)).toFixed(1);
    const [script, all] = ["ScriptDuration", "TaskDuration"].map(each);
    console.log(`${rate.toFixed(1)} frames a second; each has ${script} ms of script, and ${all} ms in all`);
  }
}

try {
  const dir = makeWorld();
  const settings = ["shards.max=1", `shards.capacity=${bots + 10}`].flatMap((setting) => ["--set", setting]);
  const realm = await startRealm(t, ["--world", dir, ...settings]);
  const page = await visit(await startBrowser(t), realm, "Watcher", { viewport: { width: WIDTH, height: HEIGHT } });
  const flags = ["--data", realm.data, "--script", join(dir, "bots/stroll.lua"), "--bots", bots, "--duration", "10m"];
  const crowd = spawn(program("worldbot"), ["run", ...flags, "--at", "town,24,18"], { stdio: "ignore" });
  endings.unshift(() => crowd.kill("SIGKILL"));
  await until(async () => (await realm.tell("who", "town")).length > bots);
  await measure(page);
  await photograph(page, "crowd");
  const bundle = readFileSync(new URL("../dist/game/main.js", import.meta.url));
  const [plain, packed] = [bundle, gzipSync(bundle)].map(({ length }) => Math.round(length / 1024));
  console.log(`main.js has ${plain} KiB, and ${packed} KiB gzipped`);
} finally {
  for (const end of endings) await end();
}
