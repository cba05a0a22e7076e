import type { Task } from "@tickhold/client";
import type { VNode } from "preact";
import type { Context, Game } from "../game.js";
import { t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { ask } from "../ui/question.js";
import { Button } from "../ui/widgets.js";

function Entry({ game, task, taken }: { game: Game; task: Task; taken: boolean }): VNode {
  const { place, quest, name, have, need } = task;
  const text = taken ? task.text : t("journal.lead", { name: task.target });
  const abandon = async (): Promise<unknown> =>
    (await ask(t("journal.abandon_question", { name }), t("journal.abandon_yes"))) &&
    game.pilot.order({ case: "abandon", value: quest });
  return (
    <div class="row line">
      <span class="grow">
        <b class="star">{name}</b>
        <small>{need ? `${text} (${have}/${need})` : text}</small>
      </span>
      {place && <Button act={() => game.pilot.travel(task)}>{t("journal.go")}</Button>}
      {taken && (
        <Button label={t("journal.abandon", { name })} act={abandon}>
          ×
        </Button>
      )}
    </div>
  );
}

function Body({ game, scene }: Context): VNode {
  const { tasks = [], leads = [] } = scene.journal ?? {};
  const shown = tasks.length > 0 ? tasks : leads.slice(0, 1);
  return (
    <>
      {shown.map((task) => (
        <Entry key={task.quest} game={game} task={task} taken={tasks.length > 0} />
      ))}
    </>
  );
}

export const journal: Panel = {
  id: "journal",
  place: "tracker",
  title: () => t("journal"),
  present: ({ scene }) => !!(scene.journal?.tasks.length || scene.journal?.leads.length),
  Body,
  // A quest that is finished shows in the journal only by its absence, so it is announced.
  listen(game) {
    let before = game.client.scene?.journal;
    game.on("view", ({ journal }) => {
      const done = before?.tasks.find(({ quest }) => !journal?.tasks.some((task) => task.quest === quest));
      if (journal && before && done && journal.finished > before.finished)
        game.notify(t("journal.finished", { name: done.name }));
      before = journal ?? before;
    });
  },
};
