import type { Client, Scene, Shortcut, Skill } from "@tickhold/client";
import { byId, h, refresh, setBar } from "../shared/dom.js";
import { openPanel } from "./panels.js";
import type { Pilot } from "./pilot.js";
import { colourOf, describeSkill, itemName, KEYS } from "./skills.js";
import { duration } from "./words.js";

const shortcutIn = ({ skillbook }: Scene, slot: number): Shortcut | undefined => skillbook?.quickbar.find((shortcut) => shortcut.slot === slot);

/** Casts or uses what a slot holds, and reports whether it holds anything. */
export function useSlot({ scene }: Client, slot: number, pilot: Pilot): boolean {
  if (!scene) return false;
  const shortcut = shortcutIn(scene, slot);
  const skill = shortcut && scene.skill(shortcut.skill);
  if (skill) pilot.cast(skill);
  else if (shortcut?.item) void pilot.order({ case: "use", value: shortcut.item });
  return !!(skill ?? shortcut?.item);
}

/** How a slot looks now. */
interface Face {
  name: string;
  hint: string;
  colour?: string;
  corner?: string;
  /** What stands over it, and how much of it is shaded. */
  cover?: string;
  shade?: number;
  className?: string;
}

function skillFace(scene: Scene, skill: Skill): Face {
  const face = { name: skill.name, hint: describeSkill(skill), colour: colourOf(skill), corner: skill.cost ? String(skill.cost) : "" };
  if ((scene.me?.status.level ?? 0) < skill.level) return { ...face, corner: `lv ${skill.level}`, className: "locked" };
  const left = scene.cooldown(skill.kind);
  return { ...face, cover: left ? duration(left) : "", shade: left / (skill.cooldownMs || 1), className: scene.mana() < skill.cost ? "skill wanting" : "skill" };
}

function faceOf(scene: Scene, shortcut?: Shortcut): Face {
  const skill = shortcut && scene.skill(shortcut.skill);
  if (skill) return skillFace(scene, skill);
  if (!shortcut?.item) return { name: "", hint: "Click to choose what goes here", className: "vacant" };
  const count = scene.bag?.stacks.reduce((sum, stack) => sum + (stack.item === shortcut.item ? stack.count : 0), 0) ?? 0;
  return { name: itemName(scene, shortcut.item), hint: `${count} in the bag`, colour: "#d98ad0", corner: `×${count}`, className: count ? "" : "wanting" };
}

export function showQuickbar(client: Client, scene: Scene, pilot: Pilot): void {
  const bar = byId("quickbar");
  bar.hidden = !scene.skillbook;
  // The parts of a slot stay, as a click on one that is replaced meanwhile is lost.
  refresh(bar, KEYS, () =>
    KEYS.map((key, slot) => h("button", { type: "button", onclick: () => useSlot(client, slot, pilot) || openPanel("skills") }, h("kbd", {}, key), h("span"), h("small"), h("b"))),
  );
  for (const [slot, element] of [...bar.querySelectorAll("button")].entries()) {
    const { name, hint, colour = "", corner = "", cover = "", shade = 0, className = "" } = faceOf(scene, shortcutIn(scene, slot));
    for (const [i, text] of [name, corner, cover].entries()) refresh(element.children[i + 1] as Element, text, () => [text]);
    Object.assign(element, { className, title: name ? `${name}: ${hint}` : hint, ariaLabel: `Slot ${KEYS[slot]}: ${name || "empty"}` });
    element.style.setProperty("--tint", colour);
    setBar(element, shade);
  }
}
