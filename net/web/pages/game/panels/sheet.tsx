import type { Class } from "@tickhold/client";
import { Fragment, type VNode } from "preact";
import type { Context } from "../game.js";
import { nameFor, rounded, t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { ask } from "../ui/question.js";
import { Button } from "../ui/widgets.js";

function Body({ game, scene, me }: Context): VNode {
  const { stats = [], classes = [], offers = [], enemies = [] } = scene.sheet ?? {};
  const choose = async ({ kind, name, choice }: Class): Promise<void> => {
    const agreed = await ask(
      t("sheet.choose_question", { name, choice: nameFor("choice", choice) }),
      t("sheet.choose_yes", { name }),
    );
    if (agreed) await game.pilot.order({ case: "chooseClass", value: kind });
  };
  const { experience, nextLevel } = scene.self ?? {};
  const rows: [string, string | number | undefined][] = [
    ...classes.map(({ choice, name }): [string, string] => [nameFor("choice", choice), name]),
    [t("hero.experience"), nextLevel ? `${experience}/${nextLevel}` : String(experience)],
    [t("sheet.faction"), nameFor("faction", me.appearance?.faction ?? "")],
    [t("sheet.enemies"), enemies.map((enemy) => nameFor("faction", enemy)).join(", ")],
    ...stats.map(({ name, value }): [string, number] => [name, rounded(value)]),
  ];
  return (
    <>
      {[...new Set(offers.map(({ choice }) => choice))].map((choice) => (
        <Fragment key={choice}>
          <h2 class="star">{t("sheet.choose", { choice: nameFor("choice", choice) })}</h2>
          {offers
            .filter((offer) => offer.choice === choice)
            .map((offer) => (
              <Button key={offer.kind} class="wide" act={() => choose(offer)}>
                <b>{offer.name}</b> <small class="dim">{offer.description}</small>
              </Button>
            ))}
        </Fragment>
      ))}
      <dl>
        {rows.map(
          ([name, value]) =>
            value !== "" && (
              <>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </>
            ),
        )}
      </dl>
    </>
  );
}

/** The character's classes and stats. It opens by itself when there is a new choice to make. */
export const sheet: Panel = {
  id: "sheet",
  place: "window",
  title: ({ me }) => t("sheet.title", { name: me.name, level: me.status.level }),
  menu: { label: () => t("menu.sheet"), key: "C" },
  present: ({ scene }) => !!scene.sheet,
  Body,
  listen(game) {
    const offered = new Set<string>();
    game.on("view", (view) => {
      if (view.sheet?.offers.some(({ choice }) => !offered.has(choice))) game.windows.open(sheet);
      for (const { choice } of view.sheet?.offers ?? []) offered.add(choice);
    });
  },
};
