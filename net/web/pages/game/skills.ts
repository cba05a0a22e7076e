import { Reason, type Scene, type Skill, UNITS_PER_CELL } from "@tickhold/client";
import { byId, h, refresh } from "../shared/dom.js";
import type { Pilot } from "./pilot.js";
import { duration } from "./words.js";

/** The key of each slot of the quickbar. */
export const KEYS = [..."1234567890"];

/** A world gives its skills no art, so their colour goes by what they do. */
export function colourOf({ friendly, heals, radius }: Skill): string {
  return friendly ? (heals ? "#7be08c" : "#ffd45e") : radius ? "#8fdcff" : "#ff8a3d";
}

export function describeSkill({ friendly, heals, cost, cooldownMs, range, radius, lastsMs }: Skill): string {
  const cells = (units: number): number => Math.round((10 * units) / UNITS_PER_CELL) / 10;
  return [
    heals ? "heals" : friendly ? "helps" : "harms",
    cost && `${cost} mana`,
    cooldownMs && `every ${duration(cooldownMs)}`,
    range && `range ${cells(range)}`,
    radius && `radius ${cells(radius)}`,
    lastsMs && `lasts ${duration(lastsMs)}`,
  ].flatMap((fact) => (fact ? [fact.replaceAll(" ", "\u00a0")] : [])).join("\u00a0· "); // a line breaks only between facts
}

/** Only the bag names an item, so the name of one that has run out is remembered. */
const itemNames = new Map<string, string>();

export function itemName({ bag }: Scene, item: string): string {
  const name = bag?.stacks.find((stack) => stack.item === item)?.name ?? itemNames.get(item) ?? item.replaceAll("_", " ");
  itemNames.set(item, name);
  return name;
}

/** Lists the skills and the usable items, each with a chooser of its key. */
export function showSkills(scene: Scene, pilot: Pilot): void {
  if (byId("skills").hidden) return;
  const { skills = [], quickbar = [] } = scene.skillbook ?? {};
  const level = scene.me?.status.level ?? 0;
  const items = [...new Set([...(scene.bag?.stacks.filter(({ usable }) => usable) ?? []), ...quickbar].map(({ item }) => item))].filter(Boolean);

  const row = (name: string, detail: string, skill: string, item: string, className = ""): HTMLElement => {
    const slots = quickbar.filter((shortcut) => shortcut.skill === skill && shortcut.item === item).map(({ slot }) => slot);
    const chooser = h("select", { ariaLabel: `Key for ${name}` }, ...["–", ...KEYS].map((key) => h("option", {}, key)));
    const reset = (): number => (chooser.selectedIndex = (slots[0] ?? -1) + 1);
    reset();
    chooser.onchange = async () => {
      const slot = chooser.selectedIndex - 1;
      chooser.blur();
      if (slot >= 0 && (await pilot.order({ case: "assign", value: { slot, skill, item } })).refusal !== Reason.NONE) return void reset();
      for (const old of slots) if (old !== slot) void pilot.order({ case: "assign", value: { slot: old } });
    };
    return h("div", { className: "row" }, h("span", { className }, name, h("small", { className: "dim" }, detail)), chooser);
  };
  const skillRow = (skill: Skill): HTMLElement =>
    level < skill.level ? row(skill.name, `from level ${skill.level} · ${describeSkill(skill)}`, skill.kind, "", "dim") : row(skill.name, describeSkill(skill), skill.kind, "");
  refresh(byId("skills"), [scene.skillbook, level, items], () => [
    h("h2", {}, "Skills, and their keys"),
    skills.length === 0 && h("p", { className: "dim" }, "This world has none."),
    ...skills.map(skillRow),
    items.length > 0 && h("h2", {}, "Items"),
    ...items.map((item) => row(itemName(scene, item), "", "", item)),
  ]);
}
