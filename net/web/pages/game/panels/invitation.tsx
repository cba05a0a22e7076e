import { Petition_Verb, Roll_Circle } from "@tickhold/client";
import type { VNode } from "preact";
import type { Context } from "../game.js";
import { duration, t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { Button, Phrase, useSettled } from "../ui/widgets.js";

function Body({ game, scene }: Context): VNode {
  const { circle = Roll_Circle.PARTY, from, guild, expires } = game.client.circles.invitations[0] ?? {};
  const off = !useSettled(`${circle} ${from}`);
  return (
    <>
      <b role="alert">
        <Phrase
          word={circle === Roll_Circle.GUILD ? "invitation.guild" : "invitation.party"}
          name={from}
          guild={guild}
        />
      </b>
      <div class="row line">
        <Button class="main" off={off} act={() => game.pilot.petition(circle, Petition_Verb.ACCEPT, from)}>
          {t("accept")}
        </Button>
        <Button off={off} act={() => game.pilot.petition(circle, Petition_Verb.DECLINE, from)}>
          {t("decline")}
        </Button>
        <small class="dim">{duration(Number(expires) - scene.now())}</small>
      </div>
    </>
  );
}

/** Asks about the oldest invitation, so that a new one does not slip under the pointer. */
export const invitation: Panel = {
  id: "invitation",
  place: "alert",
  title: () => t("invitation"),
  present: ({ game }) => game.client.circles.invitations.length > 0,
  Body,
};
