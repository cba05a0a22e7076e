import type { Scene } from "@tickhold/client";
import { byId, h, refresh, setBar } from "../shared/dom.js";
import { duration } from "./words.js";

/** Shows the character's mana, and its buffs with their time left. */
export function showVigour(scene: Scene): void {
  const { maxMana = 0, buffs = [] } = scene.vigour ?? {};
  const mana = byId("mana");
  mana.hidden = maxMana === 0 || !scene.skillbook?.skills.length;
  mana.textContent = `${scene.mana()}/${maxMana}`;
  setBar(mana, scene.mana() / (maxMana || 1));

  const running = buffs.flatMap(({ skill: kind, until }) => {
    const [skill, left] = [scene.skill(kind), Number(until) - scene.now()];
    return skill && left > 0 ? [{ text: `${skill.name} ${duration(left)}`, className: skill.friendly ? "tag good" : "tag bad" }] : [];
  });
  byId("buffs").hidden = running.length === 0;
  refresh(byId("buffs"), running, () => running.map(({ text, className }) => h("span", { className }, text)));
}
