import type { Scene, Shortcut, Skill } from "@tickhold/client";
import type { VNode } from "preact";
import { colourOf } from "../draw/effects.js";
import type { Context } from "../game.js";
import { duration, t } from "../text.js";
import { Icon, iconOf } from "./icon.js";
import { cooldownOf, countOf, itemName } from "./items.js";
import { describeSkill, skills, SLOT_KEYS } from "./skills.js";

const shortcutIn = ({ skillbook }: Scene, slot: number): Shortcut | undefined =>
  skillbook?.quickbar.find((shortcut) => shortcut.slot === slot);

/** Casts or uses what a slot holds, and reports whether it holds anything. */
export function triggerSlot({ game, scene }: Context, slot: number): boolean {
  const shortcut = shortcutIn(scene, slot);
  const skill = shortcut && scene.skill(shortcut.skill);
  if (skill) game.pilot.cast(skill);
  else if (shortcut?.item) void game.pilot.order({ case: "use", value: shortcut.item });
  return !!(skill ?? shortcut?.item);
}

/** How a slot looks now. */
interface Face {
  name: string;
  hint: string;
  colour?: string;
  corner?: string;
  /** What is left of its cooldown, and the whole of that, in milliseconds. */
  left?: number;
  cooldown?: number;
  style: string;
}

function skillFace({ game, scene, me }: Context, skill: Skill): Face {
  const face = { name: skill.name, hint: describeSkill(scene, skill), colour: colourOf(skill) };
  if (skill.locked)
    return {
      ...face,
      corner: me.status.level < skill.level ? t("quickbar.level", { level: skill.level }) : "",
      style: "locked",
    };
  const wanting = scene.mana() < skill.cost || skill.uses.some(({ item, count }) => countOf(scene, item) < count);
  const corner = skill.uses[0] ? `×${countOf(scene, skill.uses[0].item)}` : String(skill.cost || "");
  const style = `skill ${wanting ? "wanting" : ""} ${game.pilot.aiming?.kind === skill.kind ? "aiming" : ""}`;
  return { ...face, corner, style, left: scene.cooldown(skill.kind), cooldown: skill.cooldownMs };
}

function faceOf(context: Context, shortcut?: Shortcut): Face {
  const { scene } = context;
  const skill = shortcut && scene.skill(shortcut.skill);
  if (skill) return skillFace(context, skill);
  if (!shortcut?.item) return { name: "", hint: t("quickbar.choose"), style: "vacant" };
  const count = countOf(scene, shortcut.item);
  const left = Math.max(
    0,
    ...(scene.bag?.stacks ?? []).map((stack) => (stack.item === shortcut.item ? cooldownOf(scene, stack) : 0)),
  );
  return {
    left,
    name: itemName(scene, shortcut.item),
    hint: t("quickbar.count", { count }),
    colour: "#d98ad0",
    corner: `×${count}`,
    style: count ? "" : "wanting",
  };
}

export function Quickbar(context: Context): VNode {
  const slot = (key: string, number: number): VNode => {
    const shortcut = shortcutIn(context.scene, number);
    const { name, hint, colour, corner, left = 0, cooldown, style } = faceOf(context, shortcut);
    const icon = { game: context.game, skill: shortcut?.skill, item: shortcut?.item };
    return (
      <button
        type="button"
        class={style}
        title={name ? `${name}: ${hint}` : hint}
        aria-label={t("quickbar.slot", { key, name: name || t("quickbar.empty") })}
        style={{ "--tint": colour, "--share": `${Math.round((100 * left) / (cooldown || left || 1))}%` }}
        onClick={() => triggerSlot(context, number) || context.game.windows.open(skills)}
      >
        <span>{name && iconOf(icon) ? <Icon {...icon} /> : name}</span>
        <kbd>{key}</kbd>
        <small>{corner}</small>
        {left > 0 && <b>{duration(left)}</b>}
      </button>
    );
  };
  return (
    <div id="quickbar" role="toolbar" aria-label={t("quickbar")} hidden={!context.scene.skillbook}>
      {SLOT_KEYS.map(slot)}
    </div>
  );
}
