import { type Figure, PetOrder_Order as Order, Reason } from "@tickhold/client";
import type { VNode } from "preact";
import type { Context } from "../game.js";
import { t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { ask } from "../ui/question.js";
import { Bar, Button } from "../ui/widgets.js";
import type { Word } from "../words.js";

function Pet({ game, me, pet }: Context & { pet: Figure }): VNode {
  const { id, name, status } = pet;
  const give = async (order: Order, done: Word, target?: bigint): Promise<void> => {
    const { refusal } = await game.pilot.order({ case: "orderPet", value: { pet: id, order, target } });
    if (refusal === Reason.NONE) game.notify(t(done, { name }));
  };
  const attack = (): unknown => {
    const foe = game.pilot.selectedFoe();
    return foe ? give(Order.ATTACK, "pet.attacks", foe.id) : game.notify(t("pet.no_target"));
  };
  const dismiss = async (): Promise<unknown> =>
    (await ask(t("pet.dismiss_question", { name }), t("pet.dismiss_yes"))) && give(Order.DISMISS, "pet.leaves");
  return (
    <div role="group" aria-label={name}>
      <Button
        class="frame"
        label={t("select", { name })}
        pressed={id === me.status.target}
        act={() => game.pilot.approach(pet)}
      >
        <b>
          <bdi>{name}</bdi>
        </b>
        <small>{`${status.health}/${status.maxHealth}`}</small>
        <Bar share={status.health / status.maxHealth} />
      </Button>
      <div class="row actions">
        <Button act={attack}>{t("attack")}</Button>
        <Button act={() => give(Order.FOLLOW, "pet.follows")}>{t("pet.follow")}</Button>
        <Button act={() => give(Order.STAY, "pet.stays")}>{t("pet.stay")}</Button>
        <Button act={dismiss}>{t("pet.dismiss")}</Button>
      </div>
    </div>
  );
}

export const pets: Panel = {
  id: "pets",
  place: "tracker",
  title: () => t("pets"),
  present: ({ scene }) => scene.pets.length > 0,
  Body: (context) => (
    <>
      {context.scene.pets.map((pet) => (
        <Pet key={pet.id} {...context} pet={pet} />
      ))}
    </>
  ),
};
