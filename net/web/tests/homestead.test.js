import { test } from "node:test";
import { folder, inRow, photograph, press, program, run, shows, startBrowser, startRealm, until } from "./realm.js";

// An operator spares the player the long walks and the fight with the guards. All else is done in the page.
test("the homestead is played round its whole economy", async (t) => {
  const [open, dir] = [await startBrowser(t), folder(t)];
  await run(program("worldserver"), ["init", "--template", "homestead", dir]);
  const realm = await startRealm(t, ["--world", dir]);
  const page = await open(realm.play, { viewport: { width: 1280, height: 800 } });
  for (const name of ["Play as a guest", /^Farmer/, "Take Farmer"]) await press(page, name);
  const name = await page.locator("#name").textContent();
  const show = async (id, button) => (await page.locator(`#${id}`).isHidden()) && press(page, button);
  const use = async (text) => {
    await show("nearby", "Nearby");
    await page.locator("#nearby").getByRole("button", { name: text, exact: true }).click();
  };
  const has = async (text) => {
    await show("bag", "Bag");
    await shows(page, "bag", text);
  };
  const goTo = async (map, x, y) => {
    await realm.tell("teleport", name, map, String(x), String(y));
    await shows(page, "place", `${map} (${x}, ${y})`);
  };
  const make = async (recipe, count = 1) => {
    await page.locator("#crafting").getByLabel(`Amount of ${recipe}`, { exact: true }).fill(String(count));
    await press(page, `Make ${recipe}`);
    await shows(page, "notice", new RegExp(`You have made .*${recipe.replace(/s$/, "")}`));
  };

  await t.test("a quest, seed and a plot", async () => {
    await use("Marta");
    for (const text of ["Buy for 1: Wheat Seed", "! Daily Bread", "Accept"]) await press(page, text);
    await use("Sow: Plot");
    await shows(page, "activity", "Sow: Plot");
    await has("8 × Wheat Seed");
    await photograph(page, "homestead-farm");
  });

  await t.test("ore becomes a sword, axes and a key", async () => {
    await goTo("mine", 5, 17);
    for (let veins = 1; veins <= 4; veins++) {
      await page.keyboard.press("f");
      await shows(page, "activity", "Mine: Iron Vein");
      await has(`Pickaxe durability ${30 - veins}/30`);
    }
    await photograph(page, "homestead-mine");
    await goTo("farm", 22, 12);
    await use("Use: Forge");
    await shows(page, "crafting", /Workshop.*By hand/);
    await make("Iron Ingot", 4);

    // The world's own module pins a recipe, which its script keeps. Its key leads back to the station.
    await press(page, "Pin Iron Sword");
    await shows(page, "module-pin", "Iron Ingot 4/2");
    await goTo("farm", 17, 13);
    await page.reload();
    await shows(page, "module-pin", "★ Iron Sword");
    await page.keyboard.press("g");
    for (const recipe of ["Iron Sword", "Throwing Axes", "Vault Key"]) await make(recipe);
    await has("Iron Sword");
    await page.locator("#bag").getByText("Iron Sword").hover();
    await photograph(page, "homestead-forge");
    await press(page, "Wear");
  });

  await t.test("the crop is baked and sold, and the gold is banked", async () => {
    await use("Harvest: Plot");
    await has(/× Wheat(?! Seed)/);
    await use("Use: Oven");
    await make("Bread");
    await use("Marta");
    await press(page, "Sell for 4: Bread");
    await use("Use: Strongbox");
    await inRow(page, "container", "gold", "Store").click();
    await has("· 0 gold");
    await photograph(page, "homestead-bank");
  });

  await t.test("a wolf is tamed, and an axe is thrown", async () => {
    await goTo("hills", 2, 13);
    await realm.tell("spawn", name, "wolf");
    await until(
      async () => (
        await press(page, /^Slot .: Tame/),
        await page.waitForTimeout(2500),
        page.locator("#pets").isVisible()
      ),
    );
    await page.keyboard.press("Escape");
    await press(page, /^Slot .: Throw/);
    await page.mouse.click(800, 400);
    await page.getByRole("button", { name: /^Slot .: Throw/ }).getByText("×7").waitFor();
    await photograph(page, "homestead-hills");
  });

  await t.test("the key opens the vault, and the lever lets her out", async () => {
    const locked = page.locator("#nearby").getByRole("button", { name: "Unlock: Vault Door", disabled: false });
    await goTo("mine", 27, 10);
    await use("Unlock: Vault Door");
    await locked.waitFor({ state: "detached" });
    await page.keyboard.down("w");
    await shows(page, "place", /mine \(\d+, [0-6]\)/);
    await page.keyboard.up("w");
    for (let guards = 0; guards < 2; guards++) {
      await until(async () => (await page.keyboard.press("Space"), realm.tell("kill-target", name).catch(() => false)));
    }
    await use("Open: Foreman's Hoard");
    await has(/· [1-9]\d* gold/);
    await photograph(page, "homestead-vault");
    await locked.waitFor();
    await use("Pull: Lever");
    await locked.waitFor({ state: "detached" });
  });
});
