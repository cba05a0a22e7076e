// What a world adds to the page: its look, its words and its module.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { farm } from "./farm.js";
import { png, tone } from "./media.js";
import { addPlayer, folder, MARKUP, PHONE, photograph, press, program, run, shows } from "./realm.js";
import { startBrowser, startRealm, until, visit } from "./realm.js";

const pathTo = (name) => fileURLToPath(new URL(name, import.meta.url));

/** The files of the manual's example. Each block starts with a comment that names its file. */
function manualExample() {
  const manual = readFileSync(pathTo("../../../docs/page.md"), "utf8");
  const blocks = manual.matchAll(/```\w+\n\S+ (\S+\.\w+).*\n([^`]|`(?!``))*/g);
  return Object.fromEntries([...blocks].map(([block, name]) => [name, block.replace(/^.*\n/, "")]));
}

/** Returns the strings of a union in the declarations, as JSON. The compiler cannot hold the page to these. */
function declared(type) {
  const declarations = readFileSync(pathTo("../../../world/content/webpage/page.d.ts"), "utf8");
  return `[${new RegExp(`type ${type} =[^;]+`).exec(declarations)[0].match(/"\w+"/g)}]`;
}

const probe = `
  import { faulty } from "./faulty.js";
  export default function (page) {
    const { h, button, field, list, icon, image } = page.ui;
    for (const id of ${declared("OwnPanel")}) page.replace(id, {});
    for (const tag of ${declared("Tag")}) h(tag, {});
    let [heard, draft, rows] = ["", "", ["a", "b"]];
    page.on("chat", ({ text }) => (heard = text));
    const window = page.panel({ id: "probe", title: () => heard || "Probe", body: (world) => [
      h("p", { title: heard, innerHTML: heard, dangerouslySetInnerHTML: { __html: heard } }, heard),
      h("p", {}, [1, 2].map((count) => page.t("game.eggs", { count })).join(", ")),
      image(new URL("./dot.svg", import.meta.url), { label: "Dot" }),
      button({ act: () => undefined }, icon("flag")),
      field({ label: "Draft", value: draft, set: (text) => (draft = text), act: () => world.command({ say: draft }) }),
      list(rows, (row) => row, (row) =>
        button({ act: () => (rows = rows.filter((other) => other !== row)) }, "Remove ", row)),
    ] });
    page.key("F2", window.open);
    page.key("4", (world) => [world.play("none such"), world.play("far", { x: 99, y: 0 }), world.play("Bell")]);
    page.draw("ground", ({ sprite }, { me }) => sprite("flag", { x: me.x - 2, y: me.y + 1 }));
    faulty(page);
  }`;
const faulty = `export function faulty(page) {
    page.key("1", () => { throw new Error("a key"); });
    page.key("2", (world) => world.command({ carft: {} }));
    page.key("3", async () => { document.body.innerHTML = "<b>markup</b>"; });
    page.draw("top", ({ context: c }) => { c.clip(); c.save(); throw new Error("a drawing"); });
    page.replace("bag", { title: "Sack", body: () => page.ui.h("script", {}) });
  }`;

test("a world's own page", async (t) => {
  const example = manualExample();
  const dir = folder(t, {
    ...farm,
    ...example,
    "world.toml": `${farm["world.toml"]}\n${example["world.toml"]}logo = "page/dot.svg"
      words = { en = "page/en.toml", de = "page/de.toml" }`,
    "factions.toml": 'folk = { name = "Free Folk", enemies = ["wild"] }\nwild = {}',
    "page/dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    "art.toml": 'module.sprites.flag = "flag.png"\nmodule.sounds = { bell = "bell.wav", far = "far.wav" }',
    "bell.wav": tone(440, 0.25),
    "far.wav": tone(440, 0.5),
    "flag.png": png(16, 16, () => "#ff00ff"),
    "page/faulty.js": faulty,
    "page/en.toml": 'game.eggs = { one = "one egg", other = "{count} eggs" }',
    "page/de.toml": `"door.guest" = "Als Gast spielen"
      faction.wild = "Wildnis"
      trouble.bad_name = "Dieser Name geht nicht."
      reason.no_such_character = "Niemand heißt so."`,
  });
  const [open, realm] = await Promise.all([startBrowser(t), startRealm(t, ["--world", dir])]);
  const edit = (name, text) => (writeFileSync(join(dir, name), text), realm.tell("reload"));

  await t.test("the manual's example and the homestead's module fit the declarations", async () => {
    const game = folder(t, { "page/jar.js": example["page/main.js"] });
    await run(program("worldserver"), ["init", "--template", "homestead", game]);
    const flags = "--noEmit --strict --allowJs --target es2022 --module esnext --moduleResolution bundler";
    const files = [join(game, "page/jar.js"), join(game, "page/main.js")];
    await run(pathTo("../node_modules/.bin/tsc"), [...flags.split(" "), ...files], { cwd: game }).catch(({ stdout }) =>
      assert.fail(stdout),
    );
  });

  await t.test("the manual's example runs on a phone, and outlasts a reload", async () => {
    const page = await visit(open, realm, "Ada", PHONE);
    assert.equal(await page.title(), "The Tip Jar");
    assert.match(await page.evaluate(() => getComputedStyle(document.body).fontFamily), /^Georgia/);
    await press(page, "Jar");
    await press(page, "Give 1 gold");
    await page.keyboard.press("g");
    await shows(page, "module-jar", "Ada has given 2 gold.");
    await photograph(page, "page-jar");
    await page.keyboard.press("Escape");
    await page.locator("#module-jar").waitFor({ state: "detached" });
    await page.reload();
    await shows(page, "name", "Ada");
    await page.keyboard.press("j");
    await shows(page, "module-jar", "Ada has given 2 gold.");
    await page.close();
  });

  await t.test("a German browser gets German, for refusals too", async () => {
    const page = await open(realm.play, { locale: "de-AT" });
    await until(() => page.locator("#logo").evaluate((logo) => logo.naturalWidth === 9));
    await page.getByLabel("Name", { exact: true }).fill("?");
    await page.getByLabel("Password").fill("correct horse");
    await press(page, "Register");
    await shows(page, "trouble", "Dieser Name geht nicht.");
    await press(page, "Als Gast spielen");
    await press(page, "Stats");
    await shows(page, "sheet", "FactionFree FolkEnemiesWildnis");
    await page.getByLabel("Chat").fill("/w Nobody hallo");
    await page.keyboard.press("Enter");
    await shows(page, "lines", "Niemand heißt so.");
    await page.close();
  });

  const bob = await addPlayer(t, realm, "Bob");
  await t.test("an edit of the module touches no shard", async () => {
    const { scene } = bob;
    assert.deepEqual((await edit("page/main.js", probe)).changed, ["the page"]);
    await bob.command({ case: "target", value: 0n });
    assert.equal(bob.scene, scene);
  });

  const page = await visit(open, realm, "Eve");
  await t.test("a module's window keeps text as text, and its rows in their places", async () => {
    await page.keyboard.press("F2");
    await bob.command({ case: "say", value: MARKUP });
    await shows(page, "module-probe", `${MARKUP}one egg, 2 eggs`);
    assert.equal(await page.locator('img[src="x"]').count(), 0);
    await until(() => page.getByAltText("Dot").evaluate((image) => image.naturalWidth === 9));
    // An icon is a part of its button, which does not keep the space bar after a click.
    await page.locator("#module-probe .icon").click();
    assert.notEqual(await page.evaluate(() => document.activeElement.tagName), "BUTTON");
    await page.getByRole("button", { name: "Remove a" }).dblclick();
    await page.locator("#module-probe .gone", { hasText: "Remove a" }).waitFor();
    assert.equal(await page.locator("#module-probe .gone").count(), 1);
    await page.getByLabel("Draft").pressSequentially("wasd 1\n");
    await until(() => bob.link.heard.includes("LOCAL Eve: wasd 1"));
    await page.keyboard.press("Escape");
    await page.locator("#module-probe").waitFor({ state: "detached" });
  });

  await t.test("a module plays its sounds, but not from beyond earshot", async () => {
    await page.evaluate(() => {
      const { start } = AudioBufferSourceNode.prototype;
      globalThis.played = new Set();
      AudioBufferSourceNode.prototype.start = function () {
        globalThis.played.add(this.buffer.duration.toFixed(2));
        start.call(this);
      };
    });
    // A sound that has not been downloaded in time is left out.
    await until(() => page.keyboard.press("4").then(() => page.evaluate(() => globalThis.played.size > 0)));
    assert.deepEqual(await page.evaluate(() => [...globalThis.played]), ["0.25"]);
  });

  await t.test("what a module throws is reported with its line, and the rest goes on", async () => {
    // No view comes between this key and its report.
    const lines = await page.evaluate(async () => {
      for (const type of ["keydown", "keyup"])
        document.body.dispatchEvent(new KeyboardEvent(type, { code: "Digit1", key: "1", bubbles: true }));
      await new Promise(requestAnimationFrame);
      return document.querySelector("#lines").textContent;
    });
    assert.match(lines, /faulty.js:2: a key/);
    for (const key of "23b") await page.keyboard.press(key);
    for (const fault of ["faulty.js:5: a drawing", "faulty.js:2: a key", '"carft" is unknown', "TrustedHTML", "<script>"])
      await shows(page, "lines", fault);
    assert.equal(await page.locator("#lines p", { hasText: "a drawing" }).count(), 1);
    await shows(page, "bag", /Sack.*Knife/);
    const isDrawn = (canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return new Uint32Array(data.buffer).includes(0xffff00ff);
    };
    await until(() => page.locator("#world").evaluate(isDrawn));
    // The drawing that throws has clipped everything away, which must not outlast it.
    const paint = (canvas) => {
      const context = Object.assign(canvas.getContext("2d"), { fillStyle: "#010203" });
      context.fillRect(0, 0, 4, 4);
      return context.getImageData(1, 1, 1, 1).data.join();
    };
    assert.equal(await page.locator("#world").evaluate(paint), "1,2,3,255");
  });

  await t.test("a module that fails to load adds nothing", async () => {
    const broken = 'export default (page) => {\n page.replace("bag", { title: "Sack" });\n page.key("W", () => 0) }';
    await edit("page/main.js", broken);
    await page.reload();
    await shows(page, "lines", 'could not be loaded: page/main.js:3: the page needs the key "W"');
    await press(page, "Bag");
    await shows(page, "bag", "Bag · ");
    assert.match((await edit("page/main.js", "export default (")).notices[0], /main.js:1: this is not valid JavaScript/);
    await shows(await open(realm.play), "trouble", "could not be loaded");
  });
});
