import { type Client, type Figure, Petition_Verb, Roll_Circle } from "@tickhold/client";
import { button, byId, h, refresh, setBar } from "../shared/dom.js";
import type { ChatBox } from "./chat.js";
import { mayInvite } from "./people.js";
import type { Pilot } from "./pilot.js";
import { isCharacter, isFoe } from "./standing.js";

/** Shows what is selected, and what can be done with another character. */
export function showTarget(client: Client, target: Figure | undefined, pilot: Pilot, chat: ChatBox): void {
  const panel = byId("target");
  panel.hidden = !target;
  if (!target) return;
  const { id, name, status } = target;
  const foe = isFoe(client, target);
  const offers = [
    { text: "Invite", circle: Roll_Circle.PARTY },
    { text: "Invite to guild", circle: Roll_Circle.GUILD },
    { text: "Befriend", circle: Roll_Circle.FRIENDS },
    { text: "Ignore", circle: Roll_Circle.IGNORED },
  ].filter(({ circle }) => !client.circles.find(circle, name) && (circle >= Roll_Circle.FRIENDS || mayInvite(client, circle)));
  refresh(panel, [client.scene?.arrival.epoch, id, name, status.level, foe, offers], () => [
    h("div", {}, h("b", {}, name), h("span", { className: "dim" }, ` level ${status.level}`)),
    h("div", { className: foe ? "bar foe" : "bar" }),
    isCharacter(target) &&
      h(
        "div",
        { className: "row" },
        foe && button("Attack", () => pilot.pursue(target), "bad"),
        button("Whisper", () => chat.whisperTo(name)),
        button("Trade", () => pilot.order({ case: "trade", value: id })),
        ...offers.map(({ text, circle }) => button(text, () => pilot.petition(circle, Petition_Verb.ADD, name))),
      ),
  ]);
  setBar(panel, status.health / status.maxHealth);
}
