// @ts-check
// A crafting panel in place of the page's own, with a tab for each station.
/** @import { Page, Recipe, World } from "../annotations/page" */
/** @import { Pin } from "./pin.js" */

/** The most that the server makes at once. */
const MAX_BATCH = 100;

/**
 * @param {Page} page
 * @param {Pin} pin
 */
export function addCrafting(page, pin) {
  const { h, button, amount, item, list } = page.ui;
  /** What has been typed for each recipe. @type {Map<string, number>} */
  const batches = new Map();
  /** The kind of the station whose tab is open, or "" for what is made by hand. */
  let tab = "";

  /** @param {Recipe} recipe */
  const tabOf = (recipe) => recipe.station?.kind ?? "";

  /** @param {World} world */
  function tabs(world) {
    const names = new Map(world.recipes.map((recipe) => [tabOf(recipe), recipe.station?.name]));
    return [...names].map(([kind, name]) =>
      button({ pressed: kind === tab, act: () => (tab = kind) }, name ?? page.t("game.by_hand")),
    );
  }

  /**
   * @param {World} world
   * @param {Recipe} recipe
   */
  function row(world, recipe) {
    const { kind, name, takes, makes, tool, station, requirements } = recipe;
    const count = batches.get(kind) ?? 1;
    const needs = takes.map((part) => {
      const [have, wanted] = [world.count(part.item), part.count * (count || 1)];
      return { text: page.t("crafting.takes", { name: part.name, have, wanted }), met: have >= wanted };
    });
    if (tool) needs.push({ text: page.t("crafting.tool", { name: tool.name }), met: world.count(tool.item) > 0 });
    if (station) needs.push({ text: page.t("crafting.station", { name: station.name }), met: station.near });
    const make = button(
      {
        class: needs.every(({ met }) => met) ? "main" : "",
        label: page.t("crafting.craft_one", { name }),
        off: count === 0 || world.busy,
        act: () => world.command({ craft: { recipe: kind, count } }),
      },
      page.t("crafting.craft"),
    );
    return h(
      "div",
      { class: "recipe" },
      item(
        { item: makes.at(0)?.item ?? "", count: makes.at(0)?.count ?? 1, name },
        amount({ name, most: MAX_BATCH, value: count, set: (value) => batches.set(kind, value) }),
        make,
        button(
          {
            class: "pin",
            label: page.t("game.pin", { name }),
            pressed: pin.recipe === kind,
            act: () => pin.toggle(world, kind),
          },
          "★",
        ),
      ),
      h(
        "div",
        { class: "row" },
        needs.map(({ text, met }) => h("span", { class: met ? "tag good" : "tag bad" }, text)),
      ),
      requirements.length > 0 && h("small", { class: "dim" }, page.t("requires", { requires: requirements.join(", ") })),
    );
  }

  // The page's own panel opens when a station is used, and so does the one that takes its place.
  page.replace("crafting", {
    title: page.t("game.workshop"),
    body(world) {
      const recipes = world.recipes.filter((recipe) => tabOf(recipe) === tab);
      const rows = list(
        recipes,
        (recipe) => recipe.kind,
        (recipe) => row(world, recipe),
      );
      // With a new key the list starts afresh, and keeps no rows of the tab before.
      return [h("div", { class: "row even tabs" }, tabs(world)), h("div", { key: tab, class: "recipes" }, rows)];
    },
  });
  page.on("use", (object, world) => {
    if (world.recipes.some((recipe) => tabOf(recipe) === object.kind)) tab = object.kind;
  });
}
