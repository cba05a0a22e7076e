import type { Edge, Figure, Warp } from "@tickhold/client";
import type { VNode } from "preact";
import { isUsable } from "../draw/objects.js";
import type { Context } from "../game.js";
import { isAlive, nameOf } from "../play/standing.js";
import { t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { Button, useRows } from "../ui/widgets.js";

const MAX_NEARBY = 16;

function Body({ game: { pilot }, scene }: Context): VNode {
  const labelOf = (figure: Figure): string =>
    figure.object ? t("activity.using", { action: scene.stateOf(figure)?.action, name: figure.name }) : nameOf(figure);
  // Of those that read the same, only the nearest is listed.
  const nearest = new Map<string, Figure>();
  for (const figure of pilot.nearest((one) => isAlive(one) && (!one.object || isUsable(scene, one)))) {
    if (nearest.size < MAX_NEARBY && !nearest.has(labelOf(figure))) nearest.set(labelOf(figure), figure);
  }
  const rows = useRows(
    [...nearest].sort(([a, one], [b, other]) => one.kind - other.kind || a.localeCompare(b)),
    ([label]) => label,
    { lively: true },
  );
  const { warps = [], edges = [] } = scene.map?.data ?? {};
  const exits = new Map([...edges, ...warps].map((exit) => [exit.to?.map, exit]));
  const enter = (exit: Warp | Edge): void =>
    "gaps" in exit ? pilot.walk(scene.map?.cellsOf(exit)[0] ?? exit) : pilot.crossTo(exit.to?.map);
  return (
    <>
      <div class="row">
        {[...exits].map(([map, exit]) => (
          <Button key={map} act={() => enter(exit)}>
            {t(exit.dungeon ? "nearby.dungeon" : "nearby.exit", { map })}
          </Button>
        ))}
        {!scene.arrival.dungeon && (
          <Button act={() => pilot.order({ case: "changeShard", value: 0 })}>{t("nearby.shard")}</Button>
        )}
      </div>
      <h2>{t("nearby.in_sight")}</h2>
      {rows.map(({ key, value: [, figure], gone }) => (
        <Button key={key} class="wide" off={gone} act={() => pilot.approach(figure)}>
          {key}
        </Button>
      ))}
    </>
  );
}

/** Lists the ways out and what can be clicked, for a keyboard or a small screen. */
export const nearby: Panel = {
  id: "nearby",
  place: "window",
  title: () => t("menu.nearby"),
  menu: { label: () => t("menu.nearby"), key: "N" },
  Body,
};
