import assert from "node:assert/strict";
import { test } from "node:test";
import { Petition_Verb, Roll_Circle } from "@tickhold/client";
import { farm } from "./farm.js";
import { addPlayer, folder, photograph, press as pressIn, shows, startBrowser, startRealm, visit } from "./realm.js";

/** Runs in the page, and lists what is covered, off the screen, too small to read or too small to press. */
function findFaults(touch) {
  const faults = [];
  const nameOf = (element) => element.id || element.ariaLabel || element.textContent || element.tagName;
  /** Returns the part of an element that no scrolling parent hides. */
  const boxOf = (element) => {
    let { left, top, right, bottom } = element.getBoundingClientRect();
    for (let parent = element.parentElement; parent.id !== "hud"; parent = parent.parentElement) {
      const [{ overflow, display }, clip] = [getComputedStyle(parent), parent.getBoundingClientRect()];
      if (overflow === "visible" || display === "contents") continue;
      [left, top, right, bottom] = [
        Math.max(left, clip.left),
        Math.max(top, clip.top),
        Math.min(right, clip.right),
        Math.min(bottom, clip.bottom),
      ];
    }
    return { name: nameOf(element), left, top, right, bottom };
  };
  const visible = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
  const boxes = visible("#hud section, nav, #scroll, #writing, #quickbar")
    .map(boxOf)
    .filter(({ top, bottom }) => bottom > top);
  const { x, y, width, height } = document.querySelector(touch ? "#clear" : "#world").getBoundingClientRect();
  boxes.push({
    name: "the character",
    left: x + width / 2 - 16,
    right: x + width / 2 + 16,
    top: y + height / 2 - 32,
    bottom: y + height / 2 + 12,
  });
  for (const [i, a] of boxes.entries()) {
    if (a.left < 0 || a.top < 0 || a.right > innerWidth || a.bottom > innerHeight)
      faults.push(`${a.name} is off the screen`);
    for (const b of boxes.slice(0, i)) {
      if (a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1)
        faults.push(`${b.name} covers ${a.name}`);
    }
  }
  for (const element of visible("nav, #quickbar")) {
    const outside = (button) => {
      const [a, b] = [button, element].map((one) => one.getBoundingClientRect());
      return a.left < b.left - 1 || a.right > b.right + 1 || a.top < b.top - 1 || a.bottom > b.bottom + 1;
    };
    if ([...element.children].some((button) => button.checkVisibility() && outside(button)))
      faults.push(`${nameOf(element)} does not hold its buttons`);
  }
  for (const element of visible("#hud *")) {
    if (parseFloat(getComputedStyle(element).fontSize) < 12) faults.push(`the text of ${nameOf(element)} is small`);
    const pressable =
      touch && element.matches("button, input, select, summary") && getComputedStyle(element).pointerEvents !== "none";
    if (pressable && Math.min(element.offsetWidth, element.offsetHeight) < 44)
      faults.push(`${nameOf(element)} is hard to press`);
    if (element.matches(".body, .actions") && element.scrollWidth > element.clientWidth + 1)
      faults.push(`${nameOf(element.parentElement)} is too wide`);
  }
  return faults;
}

test("every panel fits every screen", async (t) => {
  const tables = "[mail]\neverywhere = true\n[market]\neverywhere = true\n[leaderboard.apples]\nshown = true";
  // These fill the quickbar.
  const skills = [1, 2, 3, 4, 5, 6, 7].map((n) => `song${n} = { name = "Song ${n}", affects = "friends", heals = 1 }`);
  const world = folder(t, { ...farm, "skills/songs.toml": skills.join("\n"), "world.toml": `${farm["world.toml"]}\n${tables}` });
  const [open, realm] = await Promise.all([startBrowser(t), startRealm(t, ["--world", world])]);
  for (const [width, height, touch] of [
    [750, 340, true],
    [390, 720, true],
    [1000, 640, false],
    [1900, 900, false],
  ]) {
    await t.test(`${width} × ${height}`, async (t) => {
      const name = `Ada${width}`;
      const options = { viewport: { width, height }, hasTouch: touch, isMobile: touch };
      const [page, bob] = await Promise.all([visit(open, realm, name, options), addPlayer(t, realm, `Bob${width}`)]);
      const press = (text) => pressIn(page, text);
      const check = async (id) => {
        await page.locator(`#${id}`).waitFor();
        await page.locator("#more").waitFor({ state: "detached" });
        await photograph(page, `${width}-${id}`);
        assert.deepEqual(await page.evaluate(findFaults, touch), [], `with ${id}`);
      };
      for (const line of ["Hello!", "A longer line, which takes more than one row of a small screen."])
        await bob.command({ case: "say", value: line });
      await bob.petition(Roll_Circle.PARTY, Petition_Verb.ADD, name);
      await check("invitation");
      await press("Accept");
      await press(`Select Bob${width}`);
      await check("target");
      if (touch) {
        const more = page.locator("#target").getByRole("button", { name: "More" });
        await more.tap();
        await check("target-actions");
        await press("Befriend");
        await page.locator("#target-actions").waitFor({ state: "detached" });
        await more.tap();
        await shows(page, "target-actions", /WhisperTradeIgnore$/);
      }
      for (const [text, id] of Object.entries({
        Bag: "bag",
        Stats: "sheet",
        Skills: "skills",
        Craft: "crafting",
        People: "people",
        Ranks: "leaderboards",
        Mail: "mailbox-everywhere",
        Write: "mailbox-everywhere",
        Market: "market-everywhere",
        Nearby: "nearby",
      })) {
        await press(text);
        await check(id);
      }
      await press("Smith");
      await check("dialogue");
      await page.locator("#dialogue").getByText("Bow")[touch ? "tap" : "hover"]();
      await shows(page, "tooltip", "range 6");
      await photograph(page, `${width}-tooltip`);
      await bob.command({
        case: "trade",
        value: [...bob.scene.figures.values()].find((figure) => figure.name === name).id,
      });
      await check("request");
      await press("Accept");
      await check("trade");
      await realm.tell("kill", name);
      await press("Release my spirit");
      await shows(page, "death", "Your corpse");
      await check("death");
      await Promise.all([page.close(), bob.leave()]);
    });
  }
});
