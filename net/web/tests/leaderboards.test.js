import assert from "node:assert/strict";
import { test } from "node:test";
import { farm } from "./farm.js";
import { addPlayer, folder, photograph, press, shows, startBrowser, startRealm, until, visit } from "./realm.js";

const world = {
  ...farm,
  "world.toml": `${farm["world.toml"]}
    [schedule.yearly]
    every = "8760h"
    [leaderboard]
    apples = { name = "Apples picked", keep = "sum", shown = true, reset = "yearly" }
    race = { name = "Fastest lap", better = "lower", shown = true }
    secrets = {}`,
  "ranks.lua": `
    game.on("command", "pick", function(event) game.leaderboard_submit("apples", event.id, tonumber(event.text)) end)
    game.on("command", "reset", function() game.leaderboard_reset("apples") end)`,
};

test("a player reads the top of a leaderboard, and its own place far below", async (t) => {
  const [open, realm] = await Promise.all([startBrowser(t), startRealm(t, ["--world", folder(t, world)])]);
  const page = await visit(open, realm, "Ada");
  const rows = () => page.locator("#leaderboards tr").allTextContents();
  let rival;
  for (const [i, letter] of [..."bcdefghjkmn"].entries()) {
    rival = await addPlayer(t, realm, `Rival${letter}`);
    await rival.command({ case: "say", value: `/pick ${1100 - 100 * i}` });
  }
  await page.keyboard.press("l");
  await shows(page, "leaderboards", /Season\s1.*11\sranked.*ends\sin.*1Rivalb1,100.*You have no score/);
  assert.deepEqual(await page.locator("#leaderboards option").allTextContents(), ["Apples picked", "Fastest lap"]);

  await page.getByLabel("Chat", { exact: true }).fill("/pick 7");
  await page.keyboard.press("Enter");
  await shows(page, "leaderboards", /10Rivalm200Around you11Rivaln10012Ada7/);
  await photograph(page, "leaderboards");
  await press(page, "Next page");
  await until(async () => (await rows()).join() === "11Rivaln100,12Ada7");
  assert.equal(await page.locator('#leaderboards [aria-current="true"]').textContent(), "12Ada7");

  await rival.command({ case: "say", value: "/reset" });
  await shows(page, "leaderboards", /Season\s2.*0\sranked/);
  await page.getByLabel("Leaderboard", { exact: true }).selectOption("Fastest lap");
  await shows(page, "leaderboards", /lap0\sranked/);
});
