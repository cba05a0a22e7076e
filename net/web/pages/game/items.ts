import { type Goods, type Scene, type Stack, type Trade, Trade_Stage, UNITS_PER_CELL } from "@tickhold/client";
import { button, byId, h, refresh } from "../shared/dom.js";
import { openPanel } from "./panels.js";
import type { Pilot } from "./pilot.js";

const GOLD = "gold";

export function effectsOf(stack: Stack): string {
  const all = { heals: stack.heals, health: stack.health, damage: stack.damage, regen: stack.regen };
  const gains = Object.entries(all).flatMap(([name, amount]) => (amount ? [` +${amount} ${name === "heals" ? "on use" : name}`] : []));
  return [...gains, ...(stack.reach ? [` range ${Math.round(stack.reach / UNITS_PER_CELL)}`] : [])].join(",");
}

function offer(pilot: Pilot, trade: Trade, item: string, count: bigint): void {
  const others = trade.mine.filter((goods) => goods.item !== item);
  void pilot.order({ case: "offer", value: { goods: count > 0n ? [...others, { item, count }] : others } });
}

const offered = (trade: Trade, item: string): bigint => trade.mine.find((goods) => goods.item === item)?.count ?? 0n;

export function showBag({ bag, trade }: Scene, pilot: Pilot): void {
  if (!bag) return;
  const open = trade?.stage === Trade_Stage.OPEN ? trade : undefined;
  const actions = ({ item, worn, slot, usable }: Stack): (HTMLButtonElement | false)[] => {
    if (open) return [!worn && button("Offer", () => offer(pilot, open, item, offered(open, item) + 1n))];
    return [
      usable && button("Use", () => pilot.order({ case: "use", value: item })),
      slot !== "" && button(worn ? "Take off" : "Wear", () => pilot.order({ case: worn ? "unequip" : "equip", value: item })),
      !worn && button("Drop", () => pilot.order({ case: "drop", value: { item, count: 1n } })),
    ];
  };
  refresh(byId("bag"), [bag, open?.version], () => [
    h("h2", {}, `Bag · ${bag.stacks.length}/${bag.slots} · ${bag.gold} gold`),
    ...bag.stacks.map((stack) =>
      h(
        "div",
        { className: "row" },
        h("span", {}, stack.count > 1 ? `${stack.count} × ${stack.name}` : stack.name, h("small", { className: "dim" }, effectsOf(stack))),
        ...actions(stack),
      ),
    ),
  ]);
}

/** The trade as the player last saw it, which is what a click on Confirm means. */
let shown: Trade | undefined;
const sides = h("div", { className: "sides" });

export function showTrade(scene: Scene, pilot: Pilot): void {
  const trade = (shown = scene.trade);
  const panel = byId("trade");
  const partner = trade && scene.figures.get(trade.partner);
  panel.hidden = !partner;
  // The offers are apart from the controls, so that a new one does not take the focus.
  refresh(panel, partner && [partner.id, trade.stage], () => {
    if (!partner) return [];
    if (trade.stage === Trade_Stage.INVITED) {
      const accept = button("Accept", () => pilot.order({ case: "trade", value: partner.id }), "main");
      return [h("b", {}, `${partner.name} asks to trade.`), h("div", { className: "row" }, accept, button("Ignore", () => (scene.trade = undefined)))];
    }
    openPanel("bag");
    const gold = h("input", { type: "number", min: "0", placeholder: "Gold", ariaLabel: "Gold to offer" });
    gold.onchange = () => shown && offer(pilot, shown, GOLD, BigInt(Math.trunc(gold.valueAsNumber || 0)));
    const clear = (): void => {
      gold.value = "";
      void pilot.order({ case: "offer", value: {} });
    };
    const confirm = button("Confirm", () => pilot.order({ case: "confirm", value: shown?.version ?? 0 }), "main");
    return [sides, h("div", { className: "row" }, gold, button("Clear", clear), confirm, button("Cancel", () => pilot.order({ case: "trade", value: 0n })))];
  });
  if (!partner) return;
  const side = (title: string, all: Goods[], agreed: boolean): HTMLElement =>
    h("div", { className: agreed ? "agreed" : "" }, h("h2", {}, agreed ? `${title} ✓` : title), ...all.map(({ item, count }) => h("p", {}, `${count} × ${item}`)));
  refresh(sides, trade, () => [side("You give", trade.mine, trade.iConfirmed), side(`${partner.name} gives`, trade.theirs, trade.theyConfirmed)]);
}
