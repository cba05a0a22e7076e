import { type Client, Choice_Effect, type Dialogue, type Figure, type Scene, type Task, Task_Goal, type Ware } from "@tickhold/client";
import { button, byId, h, refresh } from "../shared/dom.js";
import { effectsOf } from "./items.js";
import { distance, type Pilot } from "./pilot.js";

/** How many cells one can walk from an NPC before the server stops listening. */
const TALK_REACH = 3;
const SIGNS: Partial<Record<Choice_Effect, string>> = { [Choice_Effect.ASK]: "! ", [Choice_Effect.ADVANCE]: "✓ " };

/** Returns what floats over an NPC that has a quest to finish or to give. */
export function signOver({ journal }: Scene, npc: Figure): string {
  const wants = (task: Task): boolean => task.goal === Task_Goal.TALK && task.target === npc.name;
  return journal?.tasks.some(wants) ? "?" : journal?.leads.some(wants) ? "!" : "";
}

export function showDialogue(scene: Scene, me: Figure, pilot: Pilot): void {
  const npc = scene.dialogue && scene.figures.get(scene.dialogue.npc);
  if (!npc || distance(scene.position(me), scene.position(npc)) > TALK_REACH + 0.5) scene.dialogue = undefined;
  const { dialogue, bag } = scene;
  const panel = byId("dialogue");
  panel.hidden = !dialogue;
  if (!dialogue || !npc) return;
  refresh(panel, [scene.arrival.epoch, dialogue.number, bag], () => [
    h("div", { className: "row head" }, h("b", {}, npc.name), Object.assign(button("×", () => (scene.dialogue = undefined)), { ariaLabel: "Close" })),
    h("p", { className: "words" }, dialogue.text),
    ...dialogue.choices.map(({ text, effect }, choice) =>
      button((SIGNS[effect] ?? "") + text, () => pilot.order({ case: "choose", value: { dialogue: dialogue.number, choice } }), effect ? "main" : ""),
    ),
    ...shop(scene, dialogue, pilot),
  ]);
}

function shop({ bag }: Scene, { sells, buys }: Dialogue, pilot: Pilot): HTMLElement[] {
  const row = (deal: "buy" | "sell") => ({ item, price }: Ware): HTMLElement[] => {
    const held = bag?.stacks.filter((stack) => stack.item === item?.item && !stack.worn).reduce((sum, stack) => sum + stack.count, 0);
    if (!item || (deal === "sell" && !held)) return [];
    const act = button(`${deal === "buy" ? "Buy" : "Sell"} for ${price}`, () => pilot.order({ case: deal, value: { item: item.item, count: 1n } }));
    Object.assign(act, { disabled: deal === "buy" && price > (bag?.gold ?? 0n), ariaLabel: `${act.textContent}: ${item.name}` });
    const name = deal === "buy" ? item.name : `${held} × ${item.name}`;
    return [h("div", { className: "row" }, h("span", {}, name, h("small", { className: "dim" }, effectsOf(item))), act)];
  };
  const rows = [...sells.flatMap(row("buy")), ...buys.flatMap(row("sell"))];
  return rows.length > 0 ? [h("h2", {}, `You have ${bag?.gold} gold`), ...rows] : [];
}

export function showJournal({ journal }: Scene, pilot: Pilot): void {
  const panel = byId("journal");
  const lead = journal?.tasks.length === 0 ? journal.leads[0] : undefined;
  panel.hidden = !journal?.tasks.length && !lead;
  const entry = (task: Task, text: string, onIt: boolean): HTMLElement => {
    const { place, quest, name, have, need } = task;
    const abandon = button("×", () => pilot.order({ case: "abandon", value: quest }));
    return h(
      "div",
      {},
      h("div", { className: "row head" }, h("b", {}, name), place && button("Go", () => pilot.travel(place)), onIt && Object.assign(abandon, { ariaLabel: `Abandon ${name}` })),
      h("small", {}, need ? `${text} (${have}/${need})` : text),
    );
  };
  refresh(panel, journal, () => [...(journal?.tasks ?? []).map((task) => entry(task, task.text, true)), lead && entry(lead, `${lead.target} has work for you.`, false)]);
}

/** Says when a quest is finished, which the journal shows only by its absence. */
export function announceQuests(client: Client, notify: (text: string) => void): void {
  let before = client.scene?.journal;
  client.on("view", ({ journal }) => {
    const done = before?.tasks.find(({ quest }) => !journal?.tasks.some((task) => task.quest === quest));
    if (journal && before && done && journal.finished > before.finished) notify(`Quest finished: ${done.name}`);
    before = journal ?? before;
  });
}
