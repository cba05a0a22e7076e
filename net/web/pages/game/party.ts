import { type Client, type Member, Member_Rank, Roll_Circle, type Scene } from "@tickhold/client";
import { byId, h, refresh, setBar } from "../shared/dom.js";
import type { Pilot } from "./pilot.js";
import { figureOf, isAlive } from "./standing.js";

function newFrame(member: Member, client: Client, pilot: Pilot): HTMLElement {
  const onclick = (): void => {
    const figure = client.scene && figureOf(client.scene, member.name);
    if (figure) pilot.approach(figure);
    else pilot.notify(`${member.name} is not in sight.`);
  };
  const star = member.rank === Member_Rank.LEADER && h("span", { className: "star", title: "Leader" }, "★ ");
  return h("button", { type: "button", onclick, ariaLabel: `Select ${member.name}` }, h("b", {}, star, member.name), h("small"), h("div", { className: "bar" }));
}

function fillFrame(frame: HTMLElement, member: Member, scene: Scene): void {
  const figure = figureOf(scene, member.name); // which is fresher than the roll
  const { health, maxHealth } = figure?.status ?? member;
  const dead = figure ? !isAlive(figure) : member.dead;
  const together = member.place?.map === scene.arrival.map && member.shard === scene.arrival.shard;
  const facts = [dead ? "dead" : together && `${health}/${maxHealth}`, !together && `${member.place?.map}, shard ${member.shard}`];
  const text = member.online ? facts.filter(Boolean).join(" · ") : "offline";
  refresh(frame.querySelector("small") as Element, text, () => [text]);
  frame.className = !member.online ? "offline" : dead ? "dead" : figure ? "" : "away";
  frame.ariaPressed = String(!!figure && figure.id === scene.me?.status.target);
  setBar(frame, member.online && !dead ? health / (maxHealth || 1) : 0);
}

/** Shows a frame for each of the others in the party. */
export function showParty(client: Client, scene: Scene, pilot: Pilot): void {
  const panel = byId("party");
  const mates = client.circles.party.filter(({ name }) => name !== scene.me?.name).sort((a, b) => a.key.localeCompare(b.key));
  panel.hidden = mates.length === 0;
  byId("leads").hidden = client.circles.find(Roll_Circle.PARTY, scene.me?.name ?? "")?.rank !== Member_Rank.LEADER;
  refresh(panel, mates.map(({ name, rank }) => [name, rank]), () => mates.map((member) => newFrame(member, client, pilot)));
  for (const [i, member] of mates.entries()) fillFrame(panel.children[i] as HTMLElement, member, scene);
}
