// Runs the built server and a headless Chromium for a test, and ends both with it.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Chat_Channel, Client } from "@tickhold/client";
import { chromium } from "playwright-core";
import WebSocket from "ws";

/** How many milliseconds a test waits for anything. */
const PATIENCE = Number(process.env.PATIENCE ?? 60_000);

export const run = promisify(execFile);
export const program = (name) => fileURLToPath(new URL(`../../../bin/${name}`, import.meta.url));

export function folder(t, files = {}) {
  const dir = mkdtempSync(join(tmpdir(), "tickhold-"));
  t.after(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  }
  return dir;
}

function start(t, name, args) {
  const child = spawn(program(name), args, { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(child, "exit");
  const stop = (signal = "SIGKILL") => (child.kill(signal), ended);
  t.after(() => stop());
  return { child, stop };
}

/** Returns a function that runs "worldserver admin" on a data folder, and returns its answer. */
function teller(data) {
  const flags = ["admin", "--data", data, "--json"];
  return async (...words) => JSON.parse((await run(program("worldserver"), [...flags, ...words])).stdout);
}

export async function startRealm(t, args = [], data = undefined) {
  let stop;
  t.after(() => stop()); // before its folder goes
  data ??= folder(t);
  const ports = ["listen", "http", "admin"].map((flag) => `--${flag}=127.0.0.1:0`);
  const server = start(t, "worldserver", ["--data", data, ...ports, ...args]);
  stop = server.stop;
  const links = {};
  for await (const line of createInterface(server.child.stdout)) {
    const [, name, address] = /^ {2}(\w+) +(\S+)$/.exec(line) ?? [];
    links[name] = address;
    if (line.startsWith("Ctrl-C")) break;
  }
  return {
    ...JSON.parse(readFileSync(join(data, "run.json"), "utf8")),
    ...links,
    data,
    stop,
    signal: (name) => server.child.kill(name),
    tell: teller(data),
    bots: (...flags) => run(program("worldbot"), ["run", "--data", data, ...flags]),
  };
}

/** Starts three nodes with the same settings. If there is no PostgreSQL, it skips the test and returns nothing. */
export async function startCluster(t, settings) {
  const cluster = (verb, ...part) => run(program("../scripts/cluster"), [verb, dir, ...part]);
  t.after(() => cluster("down").catch(() => {})); // before its folder goes
  const dir = folder(t, { "settings.toml": settings });
  let printed;
  try {
    printed = (await cluster("up")).stdout;
  } catch (error) {
    if (!/PostgreSQL is not installed/.test(error.stderr)) throw error;
    return t.skip(error.stderr.trim());
  }
  const node = (name) => {
    const data = join(dir, name);
    return [name, { ...JSON.parse(readFileSync(join(data, "run.json"), "utf8")), tell: teller(data) }];
  };
  const nodes = Object.fromEntries(["node1", "node2", "node3"].map(node));
  return { cluster, nodes, dashboard: /dashboard +(\S+)/.exec(printed)[1] };
}

/** Brings a new character into the world. Its link.socket is the latest, and link.heard is its chat. */
export async function addPlayer(t, realm, name) {
  const link = { heard: [] };
  const client = await Client.connect(`ws://${realm.listen}`, { open: (url) => (link.socket = new WebSocket(url)) });
  t.after(() => client.close());
  client.on("chat", ({ channel, from, text }) => link.heard.push(`${Chat_Channel[channel]} ${from}: ${text}`));
  await client.register(name, "correct horse");
  await client.enter((await client.createCharacter(name)).characters[0].id);
  return Object.assign(client, { link });
}

export function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const places = process.env.PATH.split(delimiter).flatMap((dir) => names.map((name) => join(dir, name)));
  return process.env.CHROMIUM ?? places.find(existsSync);
}
export const CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic"];

/** The pages that are played by touch. */
const touched = new WeakSet();

/** Returns a function that opens a page in a browser profile of its own. Any error on a page fails the test. */
export async function startBrowser(t) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_FLAGS });
  const errors = [];
  t.after(async () => {
    await browser.close();
    if (errors.length > 0) throw new Error(errors.join("\n"));
  });
  return async (url, options = {}) => {
    const page = await (await browser.newContext({ viewport: { width: 1000, height: 640 }, ...options })).newPage();
    page.setDefaultTimeout(PATIENCE);
    if (options.hasTouch) touched.add(page);
    page.on("pageerror", (error) => errors.push(error.stack));
    page.on("dialog", (dialog) => errors.push(`a dialog: ${dialog.message()}`));
    page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && errors.push(message.text()));
    page.on("request", (request) => new URL(request.url()).origin !== new URL(url).origin && errors.push(`a request for ${request.url()}`));
    await page.goto(url);
    return page;
  };
}

export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };
export const MARKUP = "<img src=x onerror=alert(1)>";

/** Presses a button, by touch on a phone. One that the menu has no room for is unfolded first. */
export async function press(page, name) {
  const button = page.getByRole("button", { name, exact: typeof name === "string" });
  const more = page.locator('nav .more[aria-pressed="false"]');
  const how = touched.has(page) ? "tap" : "click";
  if (MENU.test(name)) {
    await button.or(more).first().waitFor();
    if ((await button.count()) === 0) await more[how]();
  }
  await button[how]();
}
const MENU = /^(Bag|Stats|Skills|Craft|People|Ranks|Mail|Market|Sound|Account|Leave|Jar)$/;

export const shows = (page, id, text) => page.locator(`#${id}:visible`, { hasText: text }).waitFor();

export async function register(page, name) {
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByLabel("Password").fill("correct horse");
  await press(page, "Register");
}

/** Opens the page, and brings a new character into the world. */
export async function visit(open, realm, name, options = {}) {
  const page = await open(realm.play, options);
  await register(page, name);
  await press(page, `Play ${name}, level 1`);
  await shows(page, "name", name);
  return page;
}

/** Returns the button of an item's row in a panel. */
export const inRow = (page, id, item, name) =>
  page.locator(`#${id}`).getByRole("group", { name: item, exact: true }).getByRole("button", { name, exact: true });

/** Passes connections on to a realm's page. Its cut() ends them all, and while it is shut it takes no more. */
export async function startRelay(t, realm) {
  const sockets = [];
  const server = createServer((near) => {
    if (relay.shut) return near.destroy();
    const far = connect(Number(realm.http.split(":")[1]), "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => undefined));
    near.pipe(far).pipe(near);
  }).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const cut = () => sockets.splice(0).forEach((socket) => socket.destroy());
  const relay = { play: `http://127.0.0.1:${server.address().port}`, shut: false, cut };
  return relay;
}

/** Waits until a condition holds. */
export async function until(holds) {
  for (const giveUp = Date.now() + PATIENCE; !(await holds()); await new Promise((resolve) => setTimeout(resolve, 25))) {
    if (Date.now() > giveUp) throw new Error(`it never came to hold that ${holds}`);
  }
}

/** Returns a TMX map with no walls. Each object is [class, x, y, properties]. */
export function field(width, height, ...objects) {
  const escape = (text) => String(text).replaceAll("<", "&lt;");
  const tags = objects.map(([kind, x, y, properties = {}]) => {
    const list = Object.entries(properties).map(([name, value]) => `<property name="${name}" value="${escape(value)}"/>`);
    return `<object class="${kind}" x="${x}" y="${y}" width="1" height="1"><properties>${list.join("")}</properties></object>`;
  });
  return `<map width="${width}" height="${height}" tilewidth="1" tileheight="1"><objectgroup>${tags.join("")}</objectgroup></map>`;
}

/** Saves a picture of the page, if the variable SCREENSHOTS names a folder. */
export async function photograph(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}
