// What the mailbox and the market have in common.
import { Reason, type Receipt, Receipt_Deed as Deed, type Scene, type Service_Sort } from "@tickhold/client";
import { useState } from "preact/hooks";
import type { Game } from "../game.js";
import { explain, findWord, textOf } from "../text.js";
import { useEvents } from "../ui/pages.js";
import type { Panel } from "../ui/panel.js";
import type { Row } from "../ui/widgets.js";
import { amountOf, isBound, type Item, lookUp, useItemRows } from "./items.js";

/** Returns a window that opens at a service's NPC or object, and one in the menu for a service that is everywhere. */
export function servicePanels(sort: Service_Sort, { menu, listen, ...panel }: Omit<Panel, "place">): Panel[] {
  return [
    {
      ...panel,
      place: "window",
      present: ({ scene }) => scene.services.get(sort)?.everywhere === false,
      dismiss: ({ scene }) => scene.services.delete(sort),
      listen,
    },
    {
      ...panel,
      id: `${panel.id}-everywhere`,
      place: "window",
      menu,
      present: ({ scene }) => scene.services.get(sort)?.everywhere === true,
    },
  ];
}

/** Returns a row for all in the bag that can pass to another character. */
export function useUnboundRows(scene: Scene, gold = 0n): Row<Item>[] {
  const stacks = scene.bag?.stacks.filter((stack) => !stack.worn && !isBound(lookUp(scene, stack))) ?? [];
  return useItemRows(scene, stacks, gold);
}

/** Returns a number that changes with each receipt, after which any letters or listings may be out of date. */
export function useReceipts(game: Game): number {
  const [count, setCount] = useState(0);
  useEvents(game, (what) => what.case === "receipt" && setCount(count + 1));
  return count;
}

/** Says what has become of each of some deeds, also once their window has closed. */
export function announceReceipts(game: Game, command: "mail" | "market", deeds: Deed[]): void {
  const announce = ({ deed, refusal, goods }: Receipt, scene: Scene): void => {
    const word = findWord(goods.length > 0 ? "receipt.goods" : `receipt.${Deed[deed].toLowerCase()}`);
    const items = goods.map((one) => amountOf(lookUp(scene, one))).join(", ");
    if (refusal !== Reason.NONE) game.notify(explain(refusal, 0, command));
    else if (word) game.notify(textOf(word, { items }));
  };
  game.on("event", ({ what }) => {
    const { scene } = game.client;
    if (scene && what.case === "receipt" && deeds.includes(what.value.deed)) announce(what.value, scene);
  });
}
