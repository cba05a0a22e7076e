// A world's art.toml, checked by the pixels on the screen and by what reaches the speakers.
import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { png, tone } from "./media.js";
import { addPlayer, field, folder, photograph, press, startBrowser, startRealm, until, visit } from "./realm.js";

// Each animation is a block of its own colour. The hero has a nose on the side that it faces.
const HERO = {
  "Idle Down": "#100001",
  "Walk Right": "#100002",
  "Walk Up": "#100003",
  Attack: "#100004",
  Cast: "#100005",
};
const [NOSE, HAT, NEW_HAT, ICON, BLAST, SHUT, OPEN, MONK] = [1, 2, 3, 4, 5, 6, 7, 8].map((n) => `#20000${n}`);
const [RAT, RAT_BLINKING, RAT_DYING, RAT_DEAD] = [1, 2, 3, 4].map((n) => `#30000${n}`);
const PLAIN_MOB = "#405060";
const [MUSIC, BLOW, BELL, ZAP] = [500, 1000, 1500, 2000];

const strip = (...colours) => png(16 * colours.length, 16, (x) => colours[x >> 4]);
const hat = (colour) => png(16, 24, (x, y) => y < 4 && colour);
const tags = Object.keys(HERO);

const world = {
  "world.toml": `
    start = { map = "yard", x = 4, y = 4 }
    player = { protection = "0s" }
    economy = { kit = [{ item = "hat" }, { item = "stone" }] }`,
  "items.toml": 'hat = { name = "Hat", slot = "head" }\nstone = { name = "Stone" }',
  "skills.toml": 'zap = { name = "Zap", range = 20, cooldown = "100ms", min_damage = 5000, max_damage = 5000 }',
  "mobs.toml": `
    rat = { name = "Rat", health = 5000, min_damage = 0, max_damage = 0, speed = 0, wander = 0, respawn = "1h" }
    hen = { name = "Hen", look = "beast ${PLAIN_MOB}", speed = 0, wander = 0 }`,
  "objects.toml": `
    [chest]
    name = "Chest"
    start = "shut"
    states = { shut = {}, open = {} }
    uses = [{ action = "Open", to = "open" }]
    [fence]
    [lever]`,
  "lever.lua": 'game.on("interact", "lever", function() end)',
  "yard.tmx": field(
    40,
    30,
    ["spawn", 5, 4, { mob: "rat" }],
    ["spawn", 1, 8, { mob: "hen" }],
    ["object", 3, 3, { object: "chest" }],
    ["object", 4, 3, { object: "fence" }],
    ["object", 12, 12, { object: "lever" }],
  ),
  "art.toml": `
    music = "art/music.wav"
    character = { sprites = ["art/hero.json"] }
    mobs.rat = { sprite = "rat" }
    objects.chest = { states = { shut = "things:1", open = "things:2" }, sounds = { open = "art/bell.wav" } }
    items.hat = { icon = "things:3", worn = "art/hat.png" }
    skills.zap = { icon = "things:3", cast = "things:blast", sounds = { cast = "art/zap.wav" } }
    sounds = { hit = "art/blow.wav" }
    [sheets.things]
    file = "art/things.png"
    width = 16
    animations.blast = { frames = [4], each = "3s" }
    [sheets.rat]
    file = "art/rat.png"
    width = 16
    animations = { stand = { frames = [1, 2] }, die = { frames = [3, 4] } }`,
  "art/hero.png": png(8 * tags.length, 16, (x, y) => (x % 8 === 7 && y < 4 ? NOSE : HERO[tags[x >> 3]])),
  "art/hero.json": JSON.stringify({
    frames: tags.map((_, i) => ({
      frame: { x: 8 * i, y: 0, w: 8, h: 16 },
      trimmed: true,
      spriteSourceSize: { x: 4, y: 8, w: 8, h: 16 },
      sourceSize: { w: 16, h: 24 },
      duration: 3000,
    })),
    meta: { image: "hero.png", frameTags: tags.map((name, i) => ({ name, from: i, to: i, direction: "forward" })) },
  }),
  "art/hat.png": hat(HAT),
  "art/rat.png": strip(RAT, RAT_BLINKING, RAT_DYING, RAT_DEAD),
  "art/things.png": strip(SHUT, OPEN, ICON, BLAST, MONK),
  "art/music.wav": tone(MUSIC, 1),
  "art/blow.wav": tone(BLOW, 1),
  "art/bell.wav": tone(BELL, 4),
  "art/zap.wav": tone(ZAP, 3),
};

/** Waits until a canvas has all of some colours in one frame, and returns the box around each. */
async function sees(page, colours, canvas = "#world") {
  const found = await page.waitForFunction(
    ([colours, selector]) => {
      const canvas = document.querySelector(selector);
      if (!canvas) return false;
      const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const boxes = colours.map((colour) => {
        const pixel = new Uint32Array(
          Uint8Array.from(`${colour}ff`.match(/\w\w/g), (hex) => parseInt(hex, 16)).buffer,
        )[0];
        const pixels = new Uint32Array(data.buffer);
        const [first, last] = [pixels.indexOf(pixel), pixels.lastIndexOf(pixel)];
        const [left, top] = [first % width, Math.floor(first / width)];
        return first >= 0 && { left, top, right: (last % width) + 1, bottom: Math.floor(last / width) + 1 };
      });
      return boxes.every(Boolean) && boxes;
    },
    [colours, canvas],
  );
  return found.jsonValue();
}

/** Runs in the page. It has `level(hertz)` return the decibels of a tone in what goes to the speakers. */
function listen() {
  const { connect } = AudioNode.prototype;
  let meter;
  AudioNode.prototype.connect = function (to) {
    if (to instanceof AudioDestinationNode) {
      if (meter?.context !== to.context) meter = new AnalyserNode(to.context, { smoothingTimeConstant: 0 });
      connect.call(this, meter);
    }
    return connect.call(this, to);
  };
  globalThis.level = (hertz) => {
    if (meter?.context.state !== "running") return -Infinity;
    const bins = new Float32Array(meter.frequencyBinCount);
    meter.getFloatFrequencyData(bins);
    return bins[Math.round((hertz * meter.fftSize) / meter.context.sampleRate)];
  };
}

const hears = (page, hertz) => page.waitForFunction((hertz) => globalThis.level(hertz) > -65, hertz, { polling: 20 });

/** Returns the loudest that a tone gets. */
async function loudest(page, hertz) {
  await hears(page, hertz);
  return page.evaluate(async (hertz) => {
    let most = -Infinity;
    for (let now; (now = globalThis.level(hertz)) > -65; await new Promise((resolve) => setTimeout(resolve, 20)))
      most = Math.max(most, now);
    return most;
  }, hertz);
}

test("a world's art and sound", async (t) => {
  const dir = folder(t, world);
  const [realm, open] = await Promise.all([startRealm(t, ["--world", dir]), startBrowser(t)]);
  const page = await visit(open, realm, "Ann");
  await page.addInitScript(listen);
  await page.reload();

  await t.test("figures stand and are animated, and one with no art is a shape", async () => {
    const [hero] = await sees(page, [HERO["Idle Down"], RAT, SHUT, PLAIN_MOB]);
    assert.equal(hero.bottom - hero.top, 32, "sixteen pixels are a cell");
    assert.equal(hero.bottom, 640 / 2 + 8, "a trimmed frame stands where the whole one would");
    await sees(page, [RAT_BLINKING]);
    await photograph(page, "sprites");
  });

  await t.test("music plays after a gesture", async () => {
    await page.keyboard.press("Shift");
    await hears(page, MUSIC);
  });

  await t.test("F passes over scenery, and an object shows and sounds its state", async () => {
    await page.keyboard.press("f");
    await Promise.all([sees(page, [OPEN]), hears(page, BELL)]);
  });

  await t.test("items and skills have icons", async () => {
    await sees(page, [ICON], "#quickbar .icon");
    await page.keyboard.press("b");
    await sees(page, [ICON], "#bag [aria-label=Hat] .icon");
    assert.equal(await page.locator("#bag [aria-label=Stone] .icon").count(), 0);
    await page.keyboard.press("b");
  });

  await t.test("a click on a sprite strikes it, which is seen and heard", async () => {
    const [rat] = await sees(page, [RAT]);
    await page.mouse.click(rat.right - 2, rat.top + 1);
    await Promise.all([sees(page, [HERO.Attack]), hears(page, BLOW)]);
  });

  let nearby;
  await t.test("a cast has its effect, and the slain stay down", async () => {
    await page.keyboard.press("1");
    [nearby] = await Promise.all([loudest(page, ZAP), sees(page, [HERO.Cast, BLAST, RAT_DEAD])]);
  });

  const bob = await addPlayer(t, realm, "Bob");
  await t.test("what another wears is seen, and a reload brings new art to the same shard", async () => {
    await bob.command({ case: "equip", value: "hat" });
    await sees(page, [HAT]);
    const { arrival } = bob.scene;
    writeFileSync(join(dir, "art/hat.png"), hat(NEW_HAT));
    assert.deepEqual((await realm.tell("reload")).changed, ["the world's files"]);
    await sees(page, [NEW_HAT]);
    assert.equal(bob.scene.arrival, arrival);
  });

  await t.test("a class has its own sprite, and a client is told only what has art", async () => {
    writeFileSync(join(dir, "classes.toml"), "monk = {}");
    writeFileSync(join(dir, "art.toml"), `classes.monk.sprite = "things:5"${world["art.toml"]}`);
    await realm.tell("reload");
    await until(() => bob.scene.sheet);
    await bob.command({ case: "chooseClass", value: "monk" });
    await sees(page, [MONK, NEW_HAT]);
    await until(() => bob.scene.me.appearance.art);
    const told = [...bob.scene.figures.values()].flatMap(({ appearance }) => appearance?.art || []);
    assert.deepEqual(
      told.filter((kind) => kind !== "rat"), // which may be gone by now
      ["monk"],
    );
  });

  await t.test("only an object with no use and no handler is scenery", () => {
    const scenery = [...bob.scene.figures.values()].filter(({ object }) => object?.scenery);
    assert.deepEqual(
      scenery.map(({ name }) => name),
      ["fence"],
    );
  });

  await t.test("a sound from further away is quieter", async () => {
    await bob.walk(4, 12);
    await until(() => bob.scene.position(bob.scene.me).y > 12);
    const hen = [...bob.scene.figures.values()].find(({ name }) => name === "Hen");
    await bob.command({ case: "cast", value: { skill: "zap", target: hen.id } });
    const far = await loudest(page, ZAP);
    assert.ok(far < nearby - 5, `${far} dB from afar, and ${nearby} dB from nearby`);
  });

  await t.test("a walk has its direction, and left is right mirrored", async () => {
    const walk = async (key, colours) => {
      await page.keyboard.down(key);
      const boxes = await sees(page, colours);
      await page.keyboard.up(key);
      return boxes;
    };
    await bob.close();
    const noseIsRight = async (key) => {
      await sees(page, [HERO["Idle Down"]]);
      const [nose] = await walk(key, [NOSE, HERO["Walk Right"]]);
      return nose.left > 1000 / 2;
    };
    assert.equal(await noseIsRight("ArrowRight"), true);
    assert.equal(await noseIsRight("ArrowLeft"), false);
    await walk("ArrowUp", [HERO["Walk Up"]]);
  });

  await t.test("a mute is remembered", async () => {
    await press(page, "Sound");
    await press(page, "Mute");
    await page.waitForFunction((hertz) => globalThis.level(hertz) < -90, MUSIC);
    await page.reload();
    await press(page, "Sound");
    await page.getByRole("button", { name: "Mute", pressed: true }).waitFor();
    await photograph(page, "sound");
    assert.equal(await page.evaluate((hertz) => globalThis.level(hertz), MUSIC), -Infinity);
    await press(page, "Mute");
    await hears(page, MUSIC);
  });

  await t.test("without art.toml, figures are shapes again", async () => {
    rmSync(join(dir, "art.toml"));
    await realm.tell("reload");
    await sees(page, ["#f2cda4"]);
    await page.getByRole("button", { name: "Sound" }).waitFor({ state: "detached" });
  });
});
