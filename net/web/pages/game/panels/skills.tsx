import { Reason, type Scene, type Skill } from "@tickhold/client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Context } from "../game.js";
import { duration, facts, inCells, rounded, t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { Chooser, useRows } from "../ui/widgets.js";
import { Icon } from "./icon.js";
import { itemName } from "./items.js";

/** The key of each slot of the quickbar. */
export const SLOT_KEYS = [..."1234567890"];

export function describeSkill(scene: Scene, skill: Skill): string {
  const { friendly, heals, cost, cooldownMs, castMs, range, radius, lastsMs } = skill;
  return facts(
    !skill.description && t(heals ? "skill.heals" : friendly ? "skill.helps" : "skill.harms"),
    skill.projectileSpeed && t("skill.aimed"),
    cost && t("skill.cost", { cost }),
    ...skill.uses.map(({ item, count }) => t("skill.uses", { count, name: itemName(scene, item) })),
    castMs && t("takes", { seconds: rounded(castMs / 1000) }),
    cooldownMs && t("skill.cooldown", { time: duration(cooldownMs) }),
    range && t("skill.range", { cells: inCells(range) }),
    radius && t("skill.radius", { cells: inCells(radius) }),
    lastsMs && t("skill.lasts", { time: duration(lastsMs) }),
  );
}

/** Chooses the slot of a skill or an item. */
function KeyChooser({
  game,
  scene,
  name,
  skill = "",
  item = "",
}: Context & { name: string; skill?: string; item?: string }): VNode {
  const [refusals, setRefusals] = useState(0);
  const slots = (scene.skillbook?.quickbar ?? [])
    .filter((one) => one.skill === skill && one.item === item)
    .map(({ slot }) => slot);
  const choose = async (slot: number): Promise<void> => {
    document.getElementById("skills")?.focus(); // so that the keys play again
    const answer = slot < 0 ? undefined : await game.pilot.order({ case: "assign", value: { slot, skill, item } });
    if (answer && answer.refusal !== Reason.NONE) return setRefusals(refusals + 1);
    for (const old of slots) if (old !== slot) void game.pilot.order({ case: "assign", value: { slot: old } });
  };
  const options = ["–", ...SLOT_KEYS].map((key, i): [number, string] => [i - 1, key]);
  return (
    <Chooser
      key={refusals}
      label={t("skills.key_for", { name })}
      value={slots[0] ?? -1}
      options={options}
      choose={choose}
    />
  );
}

function Body(context: Context): VNode {
  const { scene } = context;
  const { skills = [], quickbar = [] } = scene.skillbook ?? {};
  const usable = [...(scene.bag?.stacks.filter(({ usable }) => usable) ?? []), ...quickbar];
  const items = useRows(usable.map(({ item }) => item).filter(Boolean), String);
  return (
    <>
      {skills.length === 0 && <p class="dim">{t("skills.none")}</p>}
      {skills.map((skill) => (
        <div key={skill.kind} class="row line">
          <Icon game={context.game} skill={skill.kind} />
          <span class={skill.locked ? "grow dim" : "grow"}>
            {skill.name}
            {skill.locked && <small class="bad">{t("requires", { requires: skill.requires.join(", ") })}</small>}
            {skill.description && <small>{skill.description}</small>}
            <small class="dim">{describeSkill(scene, skill)}</small>
          </span>
          <KeyChooser {...context} name={skill.name} skill={skill.kind} />
        </div>
      ))}
      {items.length > 0 && <h2>{t("skills.items")}</h2>}
      {items.map(({ value: item }) => (
        <div key={item} class="row line">
          <Icon game={context.game} item={item} />
          <span class="grow">{itemName(scene, item)}</span>
          <KeyChooser {...context} name={itemName(scene, item)} item={item} />
        </div>
      ))}
    </>
  );
}

export const skills: Panel = {
  id: "skills",
  place: "window",
  title: () => t("skills.title"),
  menu: { label: () => t("menu.skills"), key: "K" },
  present: ({ scene }) => !!scene.skillbook,
  Body,
};
