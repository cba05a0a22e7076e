import { type Client, type Figure, Kind, Revival, type Scene, State, UNITS_PER_CELL, type Warp } from "@tickhold/client";
import { button, byId, h, refresh, setBar } from "../shared/dom.js";
import { showBag, showTrade } from "./items.js";
import { distance, isAlive, middleOf, type Pilot } from "./pilot.js";
import { showDialogue, showJournal } from "./story.js";

const NOTICE_TIME = 2500;
const MAX_NEARBY = 12;

export function nameOf(figure: Figure): string {
  const count = figure.loot?.goods?.count ?? 1n;
  return figure.kind === Kind.CORPSE ? `${figure.name}'s corpse` : count > 1n ? `${count} ${figure.name}` : figure.name;
}

/** The panels over the world. */
export class Hud {
  #noticeUntil = 0;

  constructor(private readonly client: Client) {
    client.on("lost", () => this.notify("The link is lost. Reconnecting…", Infinity));
    client.on("arrival", () => (this.#noticeUntil = 0));
  }

  notify(text: string, ms = NOTICE_TIME): void {
    if (this.#noticeUntil === Infinity) return;
    byId("notice").textContent = text;
    this.#noticeUntil = performance.now() + ms;
  }

  update(pilot: Pilot): void {
    const { scene, ping } = this.client;
    byId("notice").hidden = performance.now() > this.#noticeUntil;
    if (!scene?.me || !scene.self) return;
    const { health, maxHealth, level } = scene.me.status;
    const { x, y } = scene.position(scene.me);
    const origin = scene.map?.data.origin;
    byId("name").textContent = scene.me.name;
    byId("level").textContent = `level ${level} · ${health}/${maxHealth}`;
    byId("place").textContent = `${scene.arrival.map} (${Math.floor(x) + (origin?.x ?? 0)}, ${Math.floor(y) + (origin?.y ?? 0)})`;
    byId("link").textContent = `shard ${scene.arrival.shard} · ${Math.round(ping)} ms`;
    setBar(byId("health"), health / maxHealth);
    setBar(byId("experience"), Number(scene.self.experience) / Number(scene.self.nextLevel || 1n));
    showTarget(scene.figures.get(scene.me.status.target), pilot);
    showNearby(scene, pilot);
    showDeath(scene, scene.me, pilot);
    showBag(scene, pilot);
    showTrade(scene, pilot);
    showDialogue(scene, scene.me, pilot);
    showJournal(scene, pilot);
  }
}

function showTarget(target: Figure | undefined, pilot: Pilot): void {
  const panel = byId("target");
  panel.hidden = !target;
  if (!target) return;
  refresh(panel, [target.id, target.name, target.status.level], () => [
    h("div", {}, h("b", {}, target.name), h("span", { className: "dim" }, ` level ${target.status.level}`)),
    h("div", { className: "bar" }),
    target.kind !== Kind.MOB &&
      h("div", { className: "row" }, button("Trade", () => pilot.order({ case: "trade", value: target.id })), button("Attack", () => pilot.pursue(target))),
  ]);
  setBar(panel, target.status.health / target.status.maxHealth);
}

/** Lists what can be clicked, for a keyboard or a small screen. */
function showNearby(scene: Scene, pilot: Pilot): void {
  if (byId("nearby").hidden) return;
  const figures = pilot
    .nearest(isAlive)
    .filter((figure, i, all) => all.findIndex(({ name }) => name === figure.name) === i)
    .slice(0, MAX_NEARBY)
    .sort((a, b) => a.kind - b.kind || a.name.localeCompare(b.name));
  const exits = new Map(scene.map?.data.warps.map((warp) => [warp.to?.map, warp]));
  const enter = (warp: Warp): void => pilot.walk(scene.map?.cellsOf(warp)[0] ?? warp);
  refresh(byId("nearby"), [scene.arrival.epoch, exits.size, figures.map((figure) => figure.id)], () => [
    h("h2", {}, "Nearby"),
    ...figures.map((figure) => button(nameOf(figure), () => pilot.approach(figure))),
    h("h2", {}, "Ways out"),
    ...[...exits].map(([map, warp]) => button(`To ${map}`, () => enter(warp))),
    button("To another shard", () => pilot.order({ case: "changeShard", value: 0 })),
  ]);
}

function showDeath(scene: Scene, me: Figure, pilot: Pilot): void {
  const panel = byId("death");
  const death = scene.self?.death;
  panel.hidden = !death;
  if (!death) return;
  const near = (place = death.place): boolean =>
    place?.map === scene.arrival.map && distance(scene.position(me), middleOf(place)) <= death.radius / UNITS_PER_CELL;
  const wait = (until: bigint): number => Math.max(0, Math.ceil((Number(until) - scene.now()) / 1000));
  const revive = (text: string, way: Revival, seconds = 0): HTMLButtonElement =>
    Object.assign(button(seconds ? `${text} in ${seconds} s` : text, () => pilot.order({ case: "revive", value: way }), "main"), { disabled: seconds > 0 });
  const ghost = me.status.state === State.GHOST;
  const atHealer = !!death.graveyard && near(death.graveyard);

  refresh(panel, [ghost, near(), atHealer, wait(death.reviveTime), wait(death.townTime), death.place], () => {
    const choices = ghost
      ? [near() ? revive("Revive here", Revival.AT_CORPSE, wait(death.reviveTime)) : button("Run to my corpse", () => pilot.runBack(), "main"),
         atHealer && button("Pay the healer", () => pilot.order({ case: "revive", value: Revival.BY_HEALER }))]
      : death.townTime
        ? [revive("Restart here", Revival.HERE, wait(death.reviveTime)), revive("Restart in town", Revival.IN_TOWN, wait(death.townTime))]
        : [button("Release my spirit", () => pilot.order({ case: "release", value: {} }), "main")];
    return [h("b", {}, ghost ? `You are a ghost. Your corpse lies in ${death.place?.map}.` : "You have died."), h("div", { className: "row" }, ...choices)];
  });
}
