import type { Figure, Ingredient, Recipe } from "@tickhold/client";
import type { VNode } from "preact";
import type { Context } from "../game.js";
import { distance, nearestPoint } from "../play/standing.js";
import { rounded, t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { Button, useAmount, useRows } from "../ui/widgets.js";
import { amountOf, countOf, ItemRow, lookUp } from "./items.js";

/** The most that the server makes at once, and how many cells away a station may be. */
const MAX_BATCH = 100n;
const STATION_REACH = 2.5;

export function isAtStation({ scene, me }: Context, { station }: Recipe): boolean {
  const here = scene.position(me);
  const serves = (figure: Figure): boolean =>
    figure.object?.kind === station && distance(here, nearestPoint(scene, figure, here)) <= STATION_REACH;
  return [...scene.figures.values()].some(serves);
}

function Entry({ recipe, ...context }: Context & { recipe: Recipe }): VNode {
  const { game, scene, me } = context;
  const { kind, name, description, takes, makes, tool, station, stationName, requirements, timeMs } = recipe;
  const [amount, box] = useAmount(name, MAX_BATCH);
  const need = ({ item, name, count }: Ingredient): [string, boolean] => {
    const [have, wanted] = [countOf(scene, item), BigInt(count) * (amount ?? 1n)];
    return [t("crafting.takes", { name, have, wanted }), have >= wanted];
  };
  const needs = takes.map(need);
  if (tool) needs.push([t("crafting.tool", { name: tool.name }), countOf(scene, tool.item) > 0n]);
  if (station) needs.push([t("crafting.station", { name: stationName }), isAtStation(context, recipe)]);
  const craft = (): void => {
    game.pilot.steer({ x: 0, y: 0 });
    void game.pilot.order({ case: "craft", value: { recipe: kind, count: Number(amount) } });
  };
  const made = makes.map((one) => lookUp(scene, one));
  const notes = [
    (made.length > 1 || (made[0] && (made[0].count > 1n || made[0].name !== name))) &&
      t("crafting.makes", { items: made.map(amountOf).join(", ") }),
    requirements.length > 0 && t("requires", { requires: requirements.join(", ") }),
    timeMs > 0 && t("takes", { seconds: rounded(timeMs / 1000) }),
    description,
  ];
  return (
    <div class="recipe">
      <ItemRow {...context} item={{ item: "", ...made[0], name, count: 1n }}>
        {box}
        <Button
          class={needs.every(([, met]) => met) ? "main" : ""}
          label={t("crafting.craft_one", { name })}
          off={!amount || !!scene.activity(me)}
          act={craft}
        >
          {t("crafting.craft")}
        </Button>
      </ItemRow>
      <div class="row">
        {needs.map(([text, met]) => (
          <span class={met ? "tag good" : "tag bad"}>{text}</span>
        ))}
      </div>
      <small class="dim">{notes.filter(Boolean).join(" · ")}</small>
    </div>
  );
}

/** The recipes of a station within reach come first. */
function Body(context: Context): VNode {
  const { recipes } = context.scene;
  const here = recipes.filter((recipe) => isAtStation(context, recipe));
  const rows = useRows([...new Set([...here, ...recipes])], ({ kind }) => kind);
  return (
    <>
      {rows.map(({ key, value }) => (
        <Entry key={key} {...context} recipe={value} />
      ))}
    </>
  );
}

/** The recipes that the character knows. It opens by itself when the character uses a station. */
export const crafting: Panel = {
  id: "crafting",
  place: "window",
  title: () => t("crafting.title"),
  menu: { label: () => t("menu.crafting"), key: "M" },
  present: ({ scene }) => scene.recipes.length > 0,
  Body,
  listen(game) {
    game.pilot.onUse(
      ({ object }) =>
        game.client.scene?.recipes.some(({ station }) => station === object?.kind) && game.windows.open(crafting),
    );
    game.on("event", ({ what }) => {
      const { scene } = game.client;
      if (what.case !== "crafted" || !scene) return;
      game.notify(
        t("crafting.made", { items: what.value.made.map((goods) => amountOf(lookUp(scene, goods))).join(", ") }),
      );
    });
  },
};
