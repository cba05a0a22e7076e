import { type Member, Member_Rank } from "@tickhold/client";
import type { VNode } from "preact";
import type { Context } from "../game.js";
import { figureOf, isAlive } from "../play/standing.js";
import { t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { Bar, Button } from "../ui/widgets.js";

function matesOf({ game, me }: Context): Member[] {
  return game.client.circles.party.filter(({ name }) => name !== me.name).sort((a, b) => a.key.localeCompare(b.key));
}

function Mate({ game, scene, me, member }: Context & { member: Member }): VNode {
  const { name, online, place, shard, rank } = member;
  const figure = figureOf(scene, name); // which is fresher than the roll
  const { health, maxHealth } = figure?.status ?? member;
  const dead = figure ? !isAlive(figure) : member.dead;
  const together = place?.map === scene.arrival.map && shard === scene.arrival.shard;
  const about = [
    dead ? t("party.dead") : together && `${health}/${maxHealth}`,
    !together && t("party.place", { map: place?.map, shard }),
  ];
  return (
    <Button
      class={`frame ${!online ? "offline" : dead ? "dead" : figure ? "" : "away"}`}
      label={t("select", { name })}
      pressed={figure?.id === me.status.target}
      act={() => (figure ? game.pilot.approach(figure) : game.notify(t("party.out_of_sight", { name })))}
    >
      <b>
        {rank === Member_Rank.LEADER && (
          <span class="star" title={t("rank.leader")}>
            ★{" "}
          </span>
        )}
        <bdi>{name}</bdi>
      </b>
      <small>{online ? about.filter(Boolean).join(" · ") : t("people.offline")}</small>
      <Bar share={online && !dead ? health / maxHealth : 0} />
    </Button>
  );
}

/** A frame for each of the others in the party. */
export const party: Panel = {
  id: "party",
  place: "tracker",
  title: () => t("channel.party"),
  present: (context) => matesOf(context).length > 0,
  Body: (context) => (
    <>
      {matesOf(context).map((member) => (
        <Mate key={member.key} {...context} member={member} />
      ))}
    </>
  ),
};
