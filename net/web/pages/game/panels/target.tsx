import { Petition_Verb, Roll_Circle as Circle } from "@tickhold/client";
import type { VNode } from "preact";
import type { Context } from "../game.js";
import { conditionsOf, isCharacter, isFoe, shownOf } from "../play/standing.js";
import { facts, fromKind, nameFor, t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { Bar, Button } from "../ui/widgets.js";
import { mayInvite } from "./people.js";

const OFFERS = [
  [Circle.PARTY, "target.invite"],
  [Circle.GUILD, "target.invite_guild"],
  [Circle.FRIENDS, "people.befriend"],
  [Circle.IGNORED, "people.ignore"],
] as const;

function Body({ game: { client, pilot, chat }, scene, me }: Context): VNode | null {
  const target = scene.figures.get(me.status.target);
  if (!target) return null;
  const { id, name, status, appearance } = target;
  const [foe, owner] = [isFoe(client, target), scene.figures.get(appearance?.owner ?? 0n)];
  const offers = OFFERS.filter(
    ([circle]) => !client.circles.find(circle, name) && (circle >= Circle.FRIENDS || mayInvite(client, circle)),
  );
  const about = facts(
    owner && t("target.pet", { name: owner.name }),
    nameFor("faction", appearance?.faction ?? ""),
    ...shownOf(target).map(([key, value]) => (key === "title" ? value : `${fromKind(key)}: ${value}`)),
    ...conditionsOf(target).map((condition) => t(`condition.${condition}`)),
  );
  return (
    <>
      <div class="row line">
        <b class="grow">
          <bdi>{name}</bdi>
        </b>{" "}
        <span class="dim">{t("level", { level: status.level })}</span>
      </div>
      <Bar class={foe ? "foe" : ""} share={status.health / status.maxHealth} />
      <div class="row actions" key={id}>
        {isCharacter(target) && (
          <>
            {foe && (
              <Button class="bad" act={() => pilot.pursue(target)}>
                {t("attack")}
              </Button>
            )}
            <Button act={() => chat.whisperTo(name)}>{t("channel.whisper")}</Button>
            <Button act={() => pilot.order({ case: "trade", value: id })}>{t("trade")}</Button>
            {offers.map(([circle, word]) => (
              <Button key={circle} act={() => pilot.petition(circle, Petition_Verb.ADD, name)}>
                {t(word)}
              </Button>
            ))}
          </>
        )}
        <Button act={() => pilot.deselect()}>{t("target.deselect")}</Button>
      </div>
      {about && <small class="dim">{about}</small>}
    </>
  );
}

/** Shows what is selected, and what can be done with another character. */
export const target: Panel = {
  id: "target",
  place: "alert",
  title: () => t("target"),
  present: ({ scene, me }) => scene.figures.has(me.status.target),
  Body,
};
