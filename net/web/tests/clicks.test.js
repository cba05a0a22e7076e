// A click does what was under the pointer, and the page says plainly what has happened.
import assert from "node:assert/strict";
import { test } from "node:test";
import { farm } from "./farm.js";
import { addPlayer, folder, inRow, PHONE, photograph, press, shows } from "./realm.js";
import { startBrowser, startRealm, until, visit } from "./realm.js";

/** Clicks twice at one point of the screen, once the first click has had its effect. */
async function clickTwice(page, locator, effect) {
  await locator.hover();
  const { x, y, width, height } = await locator.boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await effect();
  await page.mouse.click(x + width / 2, y + height / 2, { clickCount: 2 });
}

test("no click goes astray", async (t) => {
  const [open, realm] = await Promise.all([startBrowser(t), startRealm(t, ["--world", folder(t, farm)])]);
  const [page, bob] = await Promise.all([open(realm.play), addPlayer(t, realm, "Bob")]);
  const button = (name) => page.getByRole("button", { name, exact: true });
  const chat = page.getByLabel("Chat", { exact: true });
  /** Returns once the server has answered all that the page has sent. */
  let marks = 0;
  const settle = async () => {
    await realm.tell("announce", `Mark ${++marks}.`);
    await shows(page, "lines", `Mark ${marks}.`);
  };

  await t.test("a double click registers once", async () => {
    await page.getByLabel("Name", { exact: true }).fill("Ada");
    await page.getByLabel("Password").fill("correct horse");
    await button("Register").dblclick();
    await button("Play Ada, level 1").waitFor();
    assert.equal(await page.locator("#trouble").textContent(), "");
    await press(page, "Play Ada, level 1");
    await shows(page, "name", "Ada");
  });

  await t.test("a notice moves nothing in a shop, which sells amounts and keeps the focus", async () => {
    await page.keyboard.press("t");
    const before = await button("Buy for 9: Bow").boundingBox();
    await press(page, /^Slot .: Hurl/);
    await page.locator("#notice").waitFor();
    assert.deepEqual(await button("Buy for 9: Bow").boundingBox(), before);
    await page.keyboard.press("Escape"); // which gives up the aiming
    await page.getByLabel("Amount of Apple").first().fill("4");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await shows(page, "dialogue", "You have 42 gold");
    assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Buy for 8: Apple");
    await photograph(page, "shop");
  });

  await t.test("a second click on Sell or Drop leaves the next item alone", async () => {
    await clickTwice(page, button("Sell for 1: Knife"), () => shows(page, "dialogue", "You have 43 gold"));
    await page.keyboard.press("Escape");
    await page.locator("#dialogue").waitFor({ state: "detached" });
    await realm.tell("give", "Ada", "key");
    await press(page, "Bag");
    await clickTwice(page, inRow(page, "bag", "Pick", "Drop"), () => shows(page, "bag", "2/24"));
    await settle();
    await shows(page, "bag", /2\/24 · 43 gold.*7 × Apple.*Key/);
    await press(page, "Bag");
  });

  await t.test("a quest is abandoned only after a question", async () => {
    await page.keyboard.press("t");
    for (const name of ["! The Hunt", "Accept"]) await press(page, name);
    await button("Abandon The Hunt").dblclick();
    await shows(page, "question", "You will lose your progress");
    await page.keyboard.press("Escape");
    await settle();
    await shows(page, "journal", "(0/2)");
    for (const name of ["Abandon The Hunt", "Abandon the quest"]) await press(page, name);
    await shows(page, "journal", "Smith has work for you.");
  });

  await t.test("a trade is confirmed only as the box shows it", async () => {
    await bob.command({ case: "trade", value: [...bob.scene.figures.values()].find(({ name }) => name === "Ada").id });
    await page.locator("#request").getByText("Accept").click();
    const theirs = () =>
      bob.scene.trade.theirs
        .map(({ item, count }) => `${count} ${item}`)
        .sort()
        .join();
    await page.locator("#trade").getByLabel("Amount of Apple").fill("5");
    await inRow(page, "trade", "Apple", "Offer").click();
    await page.getByLabel("Gold to offer").fill("7");
    await press(page, "Confirm");
    await until(() => bob.scene.trade.theyConfirmed && theirs() === "5 apple,7 gold");
    await page.getByLabel("Gold to offer").fill("700");
    await until(() => !bob.scene.trade.theyConfirmed && theirs() === "5 apple");
    await shows(page, "trade", "Write an amount from 0 to 43");
    assert.equal(await button("Confirm").isDisabled(), true);
    await photograph(page, "trade");
    await press(page, "Cancel");
  });

  await t.test("a command after a space is not said aloud, and a refused line stays", async () => {
    await chat.fill(" /w Bob a secret");
    await chat.press("Enter");
    await until(() => bob.link.heard.length > 0);
    assert.deepEqual(bob.link.heard, ["WHISPER Ada: a secret"]);
    await until(async () => (await chat.inputValue()) === "");
    await chat.fill("/w Nobody hello");
    await chat.press("Enter");
    await page.locator("#lines .bad", { hasText: /nobody/i }).waitFor();
    await settle();
    assert.equal(await chat.inputValue(), "/w Nobody hello");
  });

  await t.test("a line is counted in characters", async () => {
    await chat.fill("😀".repeat(257));
    await chat.press("Enter");
    await shows(page, "lines", "That line has 257 characters. Shorten it to 256.");
    await chat.fill("語".repeat(256));
    await chat.press("Enter");
    await until(() => bob.link.heard.includes(`LOCAL Ada: ${"語".repeat(256)}`));
  });

  await t.test("an arrow key in Skills rebinds nothing", async () => {
    const before = await page.locator("#quickbar").textContent();
    await press(page, "Skills");
    await page.getByLabel("Key for Pray").press("ArrowDown");
    await page.keyboard.press("Escape");
    await settle();
    assert.equal(await page.locator("#quickbar").textContent(), before);
  });
});

test("no tap goes astray", async (t) => {
  const [open, realm] = await Promise.all([startBrowser(t), startRealm(t, ["--world", folder(t, farm)])]);
  const [page, bob] = await Promise.all([visit(open, realm, "Ada", PHONE), addPlayer(t, realm, "Bob")]);
  const button = (name) => page.getByRole("button", { name, exact: true });
  /** Taps twice at one point of the screen, once the first tap has had its effect. */
  async function tapTwice(locator, effect) {
    await locator.tap({ trial: true });
    const { x, y, width, height } = await locator.boundingBox();
    await page.touchscreen.tap(x + width / 2, y + height / 2);
    await effect();
    await page.touchscreen.tap(x + width / 2, y + height / 2);
  }

  await t.test("a slow tap on an NPC picks nothing that opens under the finger", async () => {
    // From here she walks up to the smith, while the finger stays where his choices will be.
    await realm.tell("teleport", "Ada", "farm", "6", "1");
    await shows(page, "place", "(6, 1)");
    const { x, y, width, height } = await page.locator("#clear").boundingBox();
    const finger = { x: x + width / 2, y: y + height / 2 + 3 * 32 };
    const touch = await page.context().newCDPSession(page);
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [finger] });
    await shows(page, "dialogue", "What will it be?");
    const under = await page.evaluate(
      ({ x, y }) => document.elementsFromPoint(x, y).find((one) => one.matches("button"))?.textContent,
      finger,
    );
    assert.match(under, /The Hunt|Any news/);
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await press(page, "Buy for 3: Knife");
    await shows(page, "dialogue", /What will it be.*You have 47 gold/);
  });

  await t.test("a notice moves nothing in a shop, which sells amounts", async () => {
    await page.getByLabel("Amount of Apple").first().fill("20");
    await press(page, "Buy for 40: Apple");
    await shows(page, "dialogue", "You have 7 gold");
    assert.equal(await button("Buy for 9: Bow").isDisabled(), true);
    const before = await button("Buy for 9: Bow").boundingBox();
    await press(page, /^Slot .: Hurl/);
    await shows(page, "notice", "Choose where to aim Hurl");
    assert.deepEqual(await button("Buy for 9: Bow").boundingBox(), before);
    await page.keyboard.press("Escape"); // which gives up the aiming
  });

  await t.test("a second tap on Sell leaves the next item alone", async () => {
    await tapTwice(button("Sell for 1: Pick"), () => shows(page, "dialogue", "You have 8 gold"));
    await press(page, "Buy for 3: Knife");
    await shows(page, "dialogue", "You have 5 gold");
  });

  await t.test("a second tap does not answer a question", async () => {
    for (const name of ["! The Hunt", "Accept"]) await press(page, name);
    await page.locator("#dialogue").waitFor({ state: "detached" });
    await tapTwice(button("Abandon The Hunt"), () => page.locator("#question").waitFor());
    await press(page, "Cancel");
    await shows(page, "journal", "(0/2)");
  });

  await t.test("a refusal says what to do, and a trade names its items", async () => {
    await realm.tell("summon", "Bob", "Ada");
    const ada = () => [...bob.scene.figures.values()].find(({ name }) => name === "Ada");
    await press(page, "Craft");
    await press(page, "Make Sword");
    await shows(page, "notice", /You are too far from where this is made|You lack some of what this takes/);
    await until(async () => ada() && !(await bob.command({ case: "trade", value: ada().id })).refusal);
    await press(page, "Accept");
    await shows(page, "trade", /Knife \+2 damage/);
    await page.locator("#trade").getByLabel("Amount of Apple").fill("5");
    await inRow(page, "trade", "Apple", "Offer").tap();
    await until(() => bob.scene.trade.theirs[0]?.count === 5n);
    await press(page, "Cancel");
  });

  await t.test("a ghost finds its way to the healer, and then out of the game", async () => {
    await realm.tell("kill", "Ada");
    await press(page, "Release my spirit");
    await press(page, /^Pay the healer \d+ experience/);
    await press(page, "Come back to life");
    await page.locator("#death").waitFor({ state: "detached" });
    for (const name of ["Leave", "Log out"]) await press(page, name);
    await button("Log in").waitFor();
  });
});
