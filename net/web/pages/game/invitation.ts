import { type Circles, Petition_Verb, Roll_Circle, type Scene } from "@tickhold/client";
import { button, byId, h, refresh } from "../shared/dom.js";
import type { Pilot } from "./pilot.js";
import { duration } from "./words.js";

const timeLeft = h("small", { className: "dim" });

/** Asks about the oldest invitation, so that a new one does not slip under the pointer. */
export function showInvitation({ invitations: [invitation] }: Circles, scene: Scene, pilot: Pilot): void {
  const panel = byId("invitation");
  panel.hidden = !invitation;
  if (!invitation) return;
  const { circle, from, guild, expires } = invitation;
  timeLeft.textContent = duration(Number(expires) - scene.now());
  refresh(panel, invitation, () => [
    h("b", {}, h("bdi", {}, from), " invites you to ", circle === Roll_Circle.GUILD ? h("span", {}, "the guild ", h("bdi", {}, guild)) : "a party", "."),
    h(
      "div",
      { className: "row" },
      button("Accept", () => pilot.petition(circle, Petition_Verb.ACCEPT, from), "main"),
      button("Decline", () => pilot.petition(circle, Petition_Verb.DECLINE, from)),
      timeLeft,
    ),
  ]);
}
