// @ts-check
// A pinned recipe: a tracker counts what it takes, a ring marks its station, and G walks there.
// scripts/pin.lua saves it with the character.
/** @import { Page, World } from "../annotations/page" */
/** @typedef {{ recipe: string, toggle(world: World, recipe: string): unknown }} Pin */

/**
 * @param {Page} page
 * @returns {Pin}
 */
export function addPin(page) {
  const { h, bar, button } = page.ui;
  /** @type {Pin} */
  const pin = {
    recipe: "",
    toggle: (world, recipe) => world.send("pin", { recipe: recipe === pin.recipe ? "" : recipe }),
  };
  page.on("arrival", (_, world) => world.send("get_pin"));
  page.onMessage("pinned", (/** @type {{ recipe: string }} */ data) => (pin.recipe = data.recipe));

  /** @param {World} world */
  const pinned = (world) => (pin.recipe ? world.recipes.find(({ kind }) => kind === pin.recipe) : undefined);

  /** Returns the nearest station for the pinned recipe, if one is in sight. @param {World} world */
  function stationOf(world) {
    const kind = pinned(world)?.station?.kind;
    const stations = kind ? world.figures.filter((figure) => figure.kind === kind) : [];
    return stations.sort((a, b) => a.distance - b.distance).at(0);
  }

  /** @param {World} world */
  function go(world) {
    const station = stationOf(world);
    if (station) world.approach(station);
    else world.notify(page.t("game.no_station"));
  }

  page.key("G", go);
  page.panel({
    id: "pin",
    place: "tracker",
    title: page.t("game.pinned"),
    present: (world) => !!pinned(world),
    body(world) {
      const recipe = pinned(world);
      return [
        h(
          "div",
          { class: "row line" },
          h("b", { class: "grow" }, "★ ", recipe?.name),
          recipe?.station && button({ title: "G", act: () => go(world) }, recipe.station.name),
        ),
        recipe?.takes.map(({ item, name, count: wanted }) => [
          h("small", {}, page.t("crafting.takes", { name, have: world.count(item), wanted })),
          bar(world.count(item) / wanted),
        ]),
      ];
    },
  });
  page.draw("ground", ({ context, cell, toScreen }, world) => {
    const station = stationOf(world);
    if (!station) return;
    const { x, y } = toScreen(station);
    const radius = cell * (0.8 + 0.06 * Math.sin(performance.now() / 250));
    context.ellipse(x, y + cell / 4, radius, radius * 0.55, 0, 0, 2 * Math.PI);
    context.strokeStyle = "#ffd45e";
    context.lineWidth = 3;
    context.stroke();
  });
  return pin;
}
