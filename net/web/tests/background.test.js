// Playwright keeps each of its pages in front, so this test speaks to Chromium's DevTools itself.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";
import WebSocket from "ws";
import { addPlayer, CHROMIUM_FLAGS, field, findChromium, folder, startRealm, startRelay, until } from "./realm.js";

/** Returns a function that opens a tab in front of the others, which are then slowed as they are after minutes. */
async function startWindow(t) {
  let socket;
  t.after(() => {
    if (socket) socket.send('{"id":0,"method":"Browser.close"}');
    else child.kill();
    return ended; // before its folder goes
  });
  const flags = `--headless --no-sandbox --no-first-run --disable-background-networking --disable-component-update
    --remote-debugging-port=0 --enable-features=IntensiveWakeUpThrottling:grace_period_seconds/1`.split(/\s+/);
  const child = spawn(findChromium(), [...CHROMIUM_FLAGS, ...flags, `--user-data-dir=${folder(t)}`, "about:blank"]);
  const ended = once(child, "exit");
  for await (const line of createInterface(child.stderr)) {
    const [address] = /ws:\S+/.exec(line) ?? [];
    if (address && (socket = new WebSocket(address))) break;
  }
  child.stderr.resume();
  await once(socket, "open");

  const waiting = [undefined];
  socket.on("message", (data) => {
    const { id, result } = JSON.parse(data);
    waiting[id]?.(result);
  });
  const call = (method, params, sessionId) =>
    new Promise((resolve) => socket.send(JSON.stringify({ id: waiting.push(resolve) - 1, method, params, sessionId })));
  return async (url) => {
    const { targetId } = await call("Target.createTarget", { url });
    const { sessionId } = await call("Target.attachToTarget", { targetId, flatten: true });
    const send = (method, params) => call(method, params, sessionId);
    const read = async (expression) => (await send("Runtime.evaluate", { expression }))?.result.value;
    return { send, read, shows: (id, text) => until(async () => text.test(await read(`${id}?.textContent ?? ""`))) };
  };
}

const world = {
  "world.toml": 'start = { map = "town", x = 1, y = 2 }',
  "mobs.toml": 'rat = { health = 12, wander = 0, respawn = "1h", loot = [{ item = "gold" }] }',
  "town.tmx": field(16, 5, ["spawn", 12, 2, { mob: "rat" }]),
};

test("a tab in the background keeps its link, finishes a fight, and gets a lost link back", async (t) => {
  const settings = ["--world", folder(t, world), "--set", "limits.idle_timeout=4s"];
  const [open, realm] = await Promise.all([startWindow(t), startRealm(t, settings)]);
  const [relay, bob] = await Promise.all([startRelay(t, realm), addPlayer(t, realm, "Bob")]);
  const tab = await open(relay.play);
  await tab.shows("window.choices", /Play as a guest/);
  await tab.read('document.querySelector("button.main").click()');
  await tab.shows("window.hero", /Guest-/);
  const token = () => tab.read('sessionStorage.getItem("tickhold.token")');
  const first = await token();

  await open("about:blank");
  await until(() => tab.read("document.hidden"));
  const idleUntil = Date.now() + 6000;
  // The page itself has to walk up to the rat, and to strike each blow.
  await tab.read('document.body.dispatchEvent(new KeyboardEvent("keydown", { code: "Space", bubbles: true }))');
  await until(() => [...bob.scene.figures.values()].some(({ loot }) => loot) && Date.now() > idleUntil);
  assert.deepEqual([await token(), (await realm.tell("status")).drops], [first, {}]);

  relay.cut();
  await until(async () => (await token()) !== first);
  await realm.tell("announce", "Welcome back.");
  assert.equal(await tab.read("document.hidden"), true);
  await tab.send("Page.bringToFront");
  await tab.shows("window.lines", /Welcome back/);
});
