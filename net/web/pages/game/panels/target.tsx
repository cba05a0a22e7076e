import { type Figure, Petition_Verb, Roll_Circle as Circle } from "@tickhold/client";
import type { VNode } from "preact";
import type { Context } from "../game.js";
import { conditionsOf, isCharacter, isFoe, shownOf } from "../play/standing.js";
import { facts, fromKind, nameFor, t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { Bar, Button } from "../ui/widgets.js";
import { smallScreen } from "../ui/windows.js";
import { mayInvite } from "./people.js";

const OFFERS = [
  [Circle.PARTY, "target.invite"],
  [Circle.GUILD, "target.invite_guild"],
  [Circle.FRIENDS, "people.befriend"],
  [Circle.IGNORED, "people.ignore"],
] as const;

const targetOf = ({ scene, me }: Context): Figure | undefined => scene.figures.get(me.status.target);

/** The buttons for what can be done with another character, other than a fight. */
function Actions({ target: { id, name }, ...context }: Context & { target: Figure }): VNode {
  const { client, pilot, chat, windows } = context.game;
  const offers = OFFERS.filter(
    ([circle]) => !client.circles.find(circle, name) && (circle >= Circle.FRIENDS || mayInvite(client, circle)),
  );
  const closing = (act: () => unknown) => (): unknown => {
    windows.close(targetActions, context);
    return act();
  };
  return (
    <>
      <Button act={closing(() => chat.whisperTo(name))}>{t("channel.whisper")}</Button>
      <Button act={closing(() => pilot.order({ case: "trade", value: id }))}>{t("trade")}</Button>
      {offers.map(([circle, word]) => (
        <Button key={circle} act={closing(() => pilot.petition(circle, Petition_Verb.ADD, name))}>
          {t(word)}
        </Button>
      ))}
    </>
  );
}

function Body(context: Context): VNode | null {
  const { game, scene } = context;
  const { client, pilot, windows } = game;
  const target = targetOf(context);
  if (!target) return null;
  const { id, name, status, appearance } = target;
  const [foe, owner] = [isFoe(client, target), scene.figures.get(appearance?.owner ?? 0n)];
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
        {isCharacter(target) && foe && (
          <Button class="bad" act={() => pilot.pursue(target)}>
            {t("attack")}
          </Button>
        )}
        {isCharacter(target) &&
          (smallScreen.matches ? (
            <Button act={() => windows.toggle(targetActions, context)}>{t("menu.more")}</Button>
          ) : (
            <Actions {...context} target={target} />
          ))}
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
  present: (context) => !!targetOf(context),
  Body,
};

/** On a small screen, this window has the buttons for which the target's frame has no room. */
export const targetActions: Panel = {
  id: "target-actions",
  place: "window",
  manual: true,
  title: (context) => targetOf(context)?.name ?? "",
  present(context) {
    const target = targetOf(context);
    return smallScreen.matches && !!target && isCharacter(target);
  },
  Body(context) {
    const target = targetOf(context);
    return target ? (
      <div class="row" key={target.id}>
        <Actions {...context} target={target} />
      </div>
    ) : null;
  },
};
