import { type Death, type Place, Revival, State, UNITS_PER_CELL } from "@tickhold/client";
import type { VNode } from "preact";
import type { Context } from "../game.js";
import { distance, middleOf } from "../play/standing.js";
import { duration, t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { ask } from "../ui/question.js";
import { Button } from "../ui/widgets.js";
import type { Word } from "../words.js";

function Revive({ game, scene, word, way, from }: Context & { word: Word; way: Revival; from: bigint }): VNode {
  const left = Number(from) - scene.now();
  return (
    <Button class="main" off={left > 0} means={word} act={() => game.pilot.order({ case: "revive", value: way })}>
      {left > 0 ? t("death.in", { action: t(word), time: duration(left) }) : t(word)}
    </Button>
  );
}

function Ghost({ death, ...context }: Context & { death: Death }): VNode {
  const {
    game: { pilot },
    scene,
    me,
  } = context;
  const near = (place?: Place): boolean =>
    place?.map === scene.arrival.map && distance(scene.position(me), middleOf(place)) <= death.radius / UNITS_PER_CELL;
  const payHealer = async (): Promise<void> => {
    const question = t(death.healerPrice ? "death.healer_question" : "death.healer_free", { price: death.healerPrice });
    if (await ask(question, t("death.healer_yes"))) await pilot.order({ case: "revive", value: Revival.BY_HEALER });
  };
  const goBack = (): void => {
    pilot.steer({ x: 0, y: 0 });
    void pilot.order({ case: "release", value: {} });
  };
  return (
    <>
      <p>{t("death.corpse", { map: death.place?.map })}</p>
      {near(death.place) ? (
        <Revive {...context} word="death.revive" way={Revival.AT_CORPSE} from={death.reviveTime} />
      ) : (
        <Button class="main" act={() => pilot.runBack()}>
          {t("death.run")}
        </Button>
      )}
      {near(death.graveyard) ? (
        <Button act={payHealer}>{t("death.healer", { price: death.healerPrice })}</Button>
      ) : (
        <Button act={goBack}>{t("death.graveyard")}</Button>
      )}
    </>
  );
}

function Body(context: Context): VNode | null {
  const death = context.scene.self?.death;
  if (!death) return null;
  if (context.me.status.state === State.GHOST) return <Ghost {...context} death={death} />;
  if (!death.townTime)
    return (
      <Button class="main" act={() => context.game.pilot.order({ case: "release", value: {} })}>
        {t("death.release")}
      </Button>
    );
  return (
    <>
      <Revive {...context} word="death.restart_here" way={Revival.HERE} from={death.reviveTime} />
      <Revive {...context} word="death.restart_in_town" way={Revival.IN_TOWN} from={death.townTime} />
    </>
  );
}

export const death: Panel = {
  id: "death",
  place: "window",
  title: ({ me }) => t(me.status.state === State.GHOST ? "death.ghost" : "death.dead"),
  present: ({ scene }) => !!scene.self?.death,
  Body,
};
