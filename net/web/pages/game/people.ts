import { type Client, type Member, Member_Rank as Rank, Petition_Verb as Verb, Reason, Roll_Circle as Circle } from "@tickhold/client";
import { button, byId, fill, h, refresh } from "../shared/dom.js";
import type { ChatBox } from "./chat.js";
import type { Pilot } from "./pilot.js";

const TABS = new Map([
  [Circle.PARTY, { title: "Party", add: "Invite", empty: "A party begins when someone accepts your invitation." }],
  [Circle.GUILD, { title: "Guild", add: "Invite", empty: "You are in no guild." }],
  [Circle.FRIENDS, { title: "Friends", add: "Befriend", empty: "Add friends to see when they are online." }],
  [Circle.IGNORED, { title: "Ignored", add: "Ignore", empty: "You ignore nobody." }],
]);
const RANKS: Partial<Record<Rank, string>> = { [Rank.LEADER]: "leader", [Rank.OFFICER]: "officer" };

/** Reports whether the character's rank lets it invite to its party or guild. */
export function mayInvite({ circles, scene }: Client, circle: Circle): boolean {
  const me = circles.find(circle, scene?.me?.name ?? "");
  return me ? me.rank > Rank.ORDINARY : circle === Circle.PARTY;
}

/** Returns a button for what cannot be undone, which takes a second click. */
function wary(text: string, act: () => unknown): HTMLButtonElement {
  const disarm = (): unknown => Object.assign(element, { textContent: text, className: "" });
  const element = button(text, () => {
    if (!element.className) return Object.assign(element, { textContent: `${text}: sure?`, className: "bad" });
    disarm();
    return act();
  });
  element.onmouseleave = disarm;
  return element;
}

/** The panel of the party, the guild, friends and the ignored. */
export class People {
  // Each is filled apart, so that news of a member does not take what is being typed.
  readonly #tabs = h("div", { className: "row tabs" });
  readonly #list = h("div", { className: "members" });
  readonly #form = h("form", { className: "row" });
  readonly #exits = h("div", { className: "row exits" });
  #circle = Circle.PARTY;
  /** The key of the member whose buttons are shown. */
  #chosen = "";

  constructor(
    private readonly client: Client,
    private readonly pilot: Pilot,
    private readonly chat: ChatBox,
  ) {
    fill(byId("people"), this.#tabs, this.#list, this.#form, this.#exits);
  }

  update(): void {
    if (byId("people").hidden) return;
    const { circles, scene } = this.client;
    const circle = this.#circle;
    const members = circles.of(circle).sort((a, b) => b.rank - a.rank || Number(b.online) - Number(a.online) || a.key.localeCompare(b.key));
    const me = circles.find(circle, scene?.me?.name ?? "");
    const invites = mayInvite(this.client, Circle.PARTY);
    const shown = members.map(({ name, rank, online, level, place }) => [name, rank, online, level, place?.map]);

    refresh(this.#tabs, circle, () => [...TABS].map(([to, { title }]) => Object.assign(button(title, () => this.#show(to, "")), { ariaPressed: String(to === circle) })));
    refresh(this.#list, [circle, circles.guildName, shown, this.#chosen, invites, circles.party.length], () => [
      members.length === 0 && h("p", { className: "dim" }, TABS.get(circle)?.empty),
      me && circle === Circle.GUILD && h("h2", {}, h("bdi", {}, circles.guildName), ` · ${members.filter(({ online }) => online).length} of ${members.length} online`),
      ...members.map((member) => this.#entry(member, me)),
    ]);
    this.#form.hidden = me?.rank === Rank.ORDINARY;
    refresh(this.#form, [circle, circle === Circle.GUILD && !me], () => this.#askName(circle === Circle.GUILD && !me));
    this.#exits.hidden = !me;
    refresh(this.#exits, [circle, me?.rank], () => [
      wary(circle === Circle.GUILD ? "Leave the guild" : "Leave the party", () => this.pilot.petition(circle, Verb.LEAVE)),
      me?.rank === Rank.LEADER && wary("Disband", () => this.pilot.petition(circle, Verb.DISBAND)),
    ]);
  }

  #show(circle: Circle, chosen: string): void {
    [this.#circle, this.#chosen] = [circle, chosen];
    this.update();
  }

  #askName(founds: boolean): HTMLElement[] {
    const hint = founds ? "A new guild's name" : "A character's name";
    const input = h("input", { placeholder: hint, ariaLabel: hint, maxLength: 32, autocomplete: "off" });
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      input.blur();
      if (!input.value.trim()) return;
      void this.pilot.petition(this.#circle, founds ? Verb.FOUND : Verb.ADD, input.value.trim()).then(({ refusal }) => {
        if (refusal === Reason.NONE && !founds) input.value = "";
      });
    };
    return [input, h("button", {}, founds ? "Create" : TABS.get(this.#circle)?.add)];
  }

  #entry(member: Member, me?: Member): HTMLElement {
    const { key, name, rank, online, level, place } = member;
    const open = key === this.#chosen && member !== me;
    const presence = this.#circle === Circle.IGNORED ? "" : online ? `level ${level} · ${place?.map}` : "offline";
    const head = h(
      "button",
      { type: "button", className: online ? "member online" : "member", disabled: member === me, ariaExpanded: String(open) },
      h("span", {}, h("bdi", {}, name), RANKS[rank] && h("small", { className: "star" }, ` ${RANKS[rank]}`)),
      h("small", { className: "dim" }, presence),
    );
    head.onclick = () => this.#show(this.#circle, open ? "" : key);
    return h("div", {}, head, open && h("div", { className: "row deeds" }, ...this.#deeds(member, me)));
  }

  /** Returns a button for each thing that the character may do to a member. */
  #deeds({ name, rank, online }: Member, me?: Member): (HTMLElement | false)[] {
    const circle = this.#circle;
    const ask = (verb: Verb) => (): unknown => this.pilot.petition(circle, verb, name);
    const leads = me?.rank === Rank.LEADER;
    const invitable = online && mayInvite(this.client, Circle.PARTY) && !this.client.circles.find(Circle.PARTY, name);
    return [
      online && button("Whisper", () => this.chat.whisperTo(name)),
      invitable && button("Invite to party", () => this.pilot.petition(Circle.PARTY, Verb.ADD, name)),
      leads && circle === Circle.GUILD && (rank === Rank.OFFICER ? button("Demote", ask(Verb.DEMOTE)) : button("Promote", ask(Verb.PROMOTE))),
      leads && wary("Make leader", ask(Verb.APPOINT)),
      (!me || me.rank > rank) && button("Remove", ask(Verb.REMOVE)),
    ];
  }
}
