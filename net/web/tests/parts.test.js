import assert from "node:assert/strict";
import { test } from "node:test";
import { classes, farm } from "./farm.js";
import {
  addPlayer,
  folder,
  inRow,
  photograph,
  press,
  register,
  shows,
  startBrowser,
  startRealm,
  until,
  visit,
} from "./realm.js";

async function say(page, line) {
  await page.getByLabel("Chat", { exact: true }).fill(line);
  await page.keyboard.press("Enter");
}

test("classes are chosen at the door, or later in the world", async (t) => {
  const [open, realm] = await Promise.all([
    startBrowser(t),
    startRealm(t, ["--world", folder(t, { ...farm, "classes.toml": classes })]),
  ]);
  const page = await open(realm.play);
  await register(page, "Ada");
  for (const name of ["Knight", "Elf"]) await page.getByRole("radio", { name }).check();
  await photograph(page, "create");
  for (const name of ["Create", "Play Ada, level 1", "Stats"]) await press(page, name);
  await shows(page, "sheet", /classKnight.*raceElf.*Factionfolk.*Enemieswild.*Strength14/);

  for (const name of ["Leave", "Log out", "Play as a guest", /^Scout/]) await press(page, name);
  await photograph(page, "offer");
  await press(page, "Take Scout");
  await shows(page, "sheet", /^Guest.*×Choose your raceElf classScout.*Strength10/);
});

test("a player mines, farms, crafts, banks, unlocks, tames and throws", async (t) => {
  const [open, realm] = await Promise.all([startBrowser(t), startRealm(t, ["--world", folder(t, farm)])]);
  const [page, bob] = await Promise.all([visit(open, realm, "Ada"), addPlayer(t, realm, "Bob")]);
  const seen = (name) => [...bob.scene.figures.values()].find((figure) => figure.name === name);
  const slot = (name) => press(page, new RegExp(`^Slot .: ${name}`));
  const use = async (name) => {
    if (await page.locator("#nearby").isHidden()) await press(page, "Nearby");
    await page.locator("#nearby").getByRole("button", { name, exact: true }).click();
  };

  await t.test("a cast shows its progress, and can be stopped", async () => {
    await slot("Pray");
    await shows(page, "activity", "Casting Pray");
    await until(() => bob.scene.activity(seen("Ada"))?.kind === "pray");
    await photograph(page, "casting");
    await press(page, "Stop");
    await shows(page, "notice", "You were interrupted");
    await until(() => !bob.scene.activity(seen("Ada")));
  });

  await t.test("mining wears the pick, and a plot has each character's own crop", async () => {
    await use("Mine: Vein");
    await press(page, "Bag");
    await Promise.all([shows(page, "bag", "5 × Ore"), shows(page, "bag", "Pick durability 8/9")]);
    await use("Sow: Plot");
    await shows(page, "nearby", "Harvest: Plot");
    assert.deepEqual(
      ["Vein", "Plot"].map((name) => bob.scene.stateOf(seen(name)).name),
      ["empty", "bare"],
    );
    await page.keyboard.press("f");
    await shows(page, "bag", "Wheat");
  });

  await t.test("a station opens the recipes, and each thing made has its own data", async () => {
    await inRow(page, "bag", "Knife", "Wear").click();
    await use("Use: Anvil");
    await page.locator("#crafting").getByLabel("Amount of Sword").fill("2");
    await shows(page, "crafting", "Ore 5/4");
    await press(page, "Make Sword");
    await shows(page, "notice", "You have made 1 × Fine Sword, 1 × Fine Sword.");
    await page.locator("#bag").getByText("Fine Sword").first().hover();
    await shows(page, "tooltip", /It has an edge.\+6 damagedurability 30\/30.*Made by AdaIn place of Knife\+4 damage/);
    await photograph(page, "crafting");
    await inRow(page, "bag", "Fine Sword", "Wear").last().click();
    await page.locator("#bag").getByRole("group", { name: "Fine Sword" }).last().getByText("Take off").waitFor();
  });

  await t.test("the other side of a trade reads what an instance is", async () => {
    await bob.command({ case: "trade", value: seen("Ada").id });
    await press(page, "Accept");
    await inRow(page, "trade", "Fine Sword", "Offer").click();
    await until(() => bob.scene.instances.get(bob.scene.trade.theirs[0]?.instance)?.maker === "Ada");
    await bob.command({ case: "offer", value: { goods: [{ item: "apple", count: 2n }] } });
    await shows(page, "trade", "Bob gives2 × Apple heals 5");
    await page.keyboard.press("Escape");
    await until(() => !bob.scene.trade);
  });

  await t.test("the bank and a pouch take things, and give them back", async () => {
    await use("Use: Vault");
    await page.locator("#container").getByLabel("Amount of gold").fill("20");
    for (const item of ["gold", "Apple"]) await inRow(page, "container", item, "Store").click();
    await press(page, "Bank 1/4");
    await shows(page, "container", /20 × gold.*3 × Apple/);
    await photograph(page, "bank");
    await inRow(page, "container", "Apple", "Take").click();
    await shows(page, "container", "Bank 0/4");
    await page.keyboard.press("Escape");
    await press(page, "Bag");
    await page.locator("summary").click();
    await inRow(page, "bag", "Wheat", "Store").click();
    await Promise.all([shows(page, "bag", "Pouch 1/2"), shows(page, "bag", "30 gold")]);
  });

  await t.test("an item says what it requires, and one that is bound can be destroyed", async () => {
    await realm.tell("give", "Ada", "crown");
    await inRow(page, "bag", "Crown", "Wear").click();
    await shows(page, "notice", "Your level is too low");
    await page.locator("#bag").getByText("Crown").first().hover();
    await shows(page, "tooltip", /Bound to whoever has itRequires Level 9/);
    await inRow(page, "bag", "Crown", "Destroy").click();
    await press(page, "Destroy for good");
    await until(async () => (await page.locator("#bag .item:not(.gone)", { hasText: "Crown" }).count()) === 0);
  });

  await t.test("she catches up with an NPC that walks", async () => {
    await use("Cat");
    await shows(page, "dialogue", "Miaow.");
  });

  await t.test("a gate holds until it is unlocked", async () => {
    await use("Unlock: Gate");
    await shows(page, "notice", "You lack the key");
    await until(() => bob.scene.barriers.has(bob.scene.map.indexOf(14, 4)));
    await realm.tell("teleport", "Ada", "farm", "13", "4");
    await realm.tell("give", "Ada", "key");
    await page.keyboard.down("d");
    await shows(page, "place", "(13, 4)");
    await page.keyboard.up("d");
    await use("Unlock: Gate");
    await until(() => bob.scene.barriers.size === 0);
    await page.keyboard.down("d");
    await shows(page, "place", "(19, 4)");
    await page.keyboard.up("d");
  });

  await t.test("a projectile flies where she aims", async () => {
    await realm.tell("teleport", "Ada", "farm", "4", "4");
    await shows(page, "place", "(4, 4)");
    await slot("Hurl");
    await page.mouse.click(500, 320 - 64);
    await until(
      () => bob.scene.projectiles().some(({ projectile }) => projectile.vy < 0) || seen("Dummy").status.health < 5000,
    );
    await photograph(page, "projectile");
    await until(() => seen("Dummy").status.health < 5000);
  });

  await t.test("a friendly mob is selected, and not struck", async () => {
    await use("Hen");
    await shows(page, "target", "folk");
    assert.equal(await page.locator("#target .foe").count(), 0);
    await press(page, "Deselect");
    await page.locator("#target").waitFor({ state: "detached" });
  });

  await t.test("a pet takes her orders", async () => {
    await use("Wolf");
    await page.locator("#target .foe").waitFor();
    await until(async () => (await slot("Tame"), await page.waitForTimeout(900), page.locator("#pets").isVisible()));
    await inRow(page, "pets", "Fang", "Stay").click();
    await shows(page, "notice", "Fang stays.");
    await use("Dummy");
    await shows(page, "target", "Dummy");
    await inRow(page, "pets", "Fang", "Attack").click();
    await until(() => seen("Fang").status.target === seen("Dummy").id);
    await photograph(page, "pet");
    await inRow(page, "pets", "Fang", "Dismiss").click();
    await press(page, "Dismiss for good");
    await until(() => !seen("Fang"));
  });

  await t.test("a skill that is learnt, a stun and shown data all show", async () => {
    await say(page, "/learn");
    await shows(page, "quickbar", "Blink");
    await say(page, "/stun");
    await shows(page, "buffs", "Stunned");
    await page.locator("#buffs", { hasText: "Stunned" }).waitFor({ state: "detached" });
    await bob.command({ case: "say", value: "/knight" });
    await use("Bob");
    await shows(page, "target", "Sir");
  });
});
