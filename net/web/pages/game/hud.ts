import { type Client, type Edge, type Figure, Kind, Revival, type Scene, State, UNITS_PER_CELL, type Warp } from "@tickhold/client";
import { button, byId, h, refresh, setBar } from "../shared/dom.js";
import type { ChatBox } from "./chat.js";
import { roleOf } from "./door.js";
import { showInvitation } from "./invitation.js";
import { showBag, showTrade } from "./items.js";
import { showParty } from "./party.js";
import { distance, middleOf, type Pilot } from "./pilot.js";
import { showQuickbar } from "./quickbar.js";
import { showSkills } from "./skills.js";
import { isAlive } from "./standing.js";
import { showDialogue, showJournal } from "./story.js";
import { showTarget } from "./target.js";
import { showVigour } from "./vigour.js";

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

  update(pilot: Pilot, chat: ChatBox): void {
    const { scene, circles, ping } = this.client;
    byId("notice").hidden = performance.now() > this.#noticeUntil;
    if (!scene?.me || !scene.self) return;
    const { health, maxHealth, level } = scene.me.status;
    const { x, y } = scene.position(scene.me);
    const origin = scene.map?.data.origin;
    byId("name").textContent = scene.me.name;
    byId("level").textContent = `level ${level}`;
    byId("health").textContent = `${health}/${maxHealth}`;
    byId("place").textContent = `${scene.arrival.map} (${Math.floor(x) + (origin?.x ?? 0)}, ${Math.floor(y) + (origin?.y ?? 0)})`;
    byId("link").textContent = `shard ${scene.arrival.shard} · ${Math.round(ping)} ms`;
    setBar(byId("health"), health / maxHealth);
    setBar(byId("experience"), Number(scene.self.experience) / Number(scene.self.nextLevel || 1n));
    showTags(scene, roleOf(this.client));
    showVigour(scene);
    showTarget(this.client, scene.figures.get(scene.me.status.target), pilot, chat);
    showParty(this.client, scene, pilot);
    showInvitation(circles, scene, pilot);
    showQuickbar(this.client, scene, pilot);
    showSkills(scene, pilot);
    showNearby(scene, pilot);
    showDeath(scene, scene.me, pilot);
    showBag(scene, pilot);
    showTrade(scene, pilot);
    showDialogue(scene, scene.me, pilot);
    showJournal(scene, pilot);
  }
}

function showTags({ arrival }: Scene, role: string): void {
  const tags = { role: byId("role"), dungeon: byId("dungeon"), pvp: byId("pvp") };
  tags.role.textContent = role;
  [tags.role.hidden, tags.dungeon.hidden, tags.pvp.hidden] = [!role, !arrival.dungeon, !arrival.pvp];
}

/** Lists what can be clicked, for a keyboard or a small screen. */
function showNearby(scene: Scene, pilot: Pilot): void {
  if (byId("nearby").hidden) return;
  const figures = pilot
    .nearest(isAlive)
    .filter((figure, i, all) => all.findIndex(({ name }) => name === figure.name) === i)
    .slice(0, MAX_NEARBY)
    .sort((a, b) => a.kind - b.kind || a.name.localeCompare(b.name));
  const { warps = [], edges = [] } = scene.map?.data ?? {};
  const exits = new Map([...edges, ...warps].map((exit) => [exit.to?.map, exit]));
  const enter = (exit: Warp | Edge): void =>
    "gaps" in exit ? pilot.walk(scene.map?.cellsOf(exit)[0] ?? exit) : pilot.crossTo(exit.to?.map);
  refresh(byId("nearby"), [scene.arrival.epoch, exits.size, figures.map((figure) => figure.id)], () => [
    h("h2", {}, "Nearby"),
    ...figures.map((figure) => button(nameOf(figure), () => pilot.approach(figure))),
    h("h2", {}, "Ways out"),
    ...[...exits].map(([map, exit]) => button(exit.dungeon ? `To ${map}, a dungeon` : `To ${map}`, () => enter(exit))),
    !scene.arrival.dungeon && button("To another shard", () => pilot.order({ case: "changeShard", value: 0 })),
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
