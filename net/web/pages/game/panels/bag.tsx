import type { Action } from "@tickhold/client";
import type { VNode } from "preact";
import type { Context } from "../game.js";
import { duration, t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { ask } from "../ui/question.js";
import { Button, useAmount } from "../ui/widgets.js";
import { Contents } from "./container.js";
import { amountOf, cooldownOf, goodsOf, isBound, type Item, ItemRow, useItemRows } from "./items.js";

function Carried({ item, gone, ...context }: Context & { item: Item; gone: boolean }): VNode {
  const { stack, instance, name } = item;
  const [amount, box] = useAmount(name, item.count);
  const order = (action: Action): unknown => context.game.pilot.order(action);
  const use = (): unknown =>
    order(instance ? { case: "useInstance", value: instance.id } : { case: "use", value: item.item });
  const wear = (): unknown => {
    if (stack?.worn) return order({ case: "unequip", value: item.item });
    return order(instance ? { case: "equipInstance", value: instance.id } : { case: "equip", value: item.item });
  };
  const wearWarily = async (): Promise<unknown> =>
    (await ask(t("item.bind_question", { name }), t("item.bind_yes"))) && wear();
  const destroy = async (): Promise<unknown> =>
    (await ask(
      t("item.destroy_question", { name: amountOf({ ...item, count: amount ?? 1n }) }),
      t("item.destroy_yes"),
    )) && order({ case: "destroy", value: goodsOf(item, amount ?? 1n) });
  const [left, binds] = [
    cooldownOf(context.scene, stack),
    item.kind?.binds === "equip" && !instance?.bound && !stack?.worn,
  ];
  return (
    <ItemRow {...context} item={item} gone={gone}>
      {stack?.usable && (
        <Button class="fixed" off={gone} means="use" act={use}>
          {left ? duration(left) : t("item.use")}
        </Button>
      )}
      {stack?.slot && (
        <Button off={gone} act={binds ? wearWarily : wear}>
          {t(stack.worn ? "item.take_off" : "item.wear")}
        </Button>
      )}
      {box}
      {!stack?.worn &&
        (isBound(item) ? (
          <Button off={gone || !amount} act={destroy}>
            {t("item.destroy")}
          </Button>
        ) : (
          <Button off={gone || !amount} act={() => amount && order({ case: "drop", value: goodsOf(item, amount) })}>
            {t("item.drop")}
          </Button>
        ))}
    </ItemRow>
  );
}

function Body(context: Context): VNode {
  const { scene } = context;
  const rows = useItemRows(scene, scene.bag?.stacks ?? []);
  return (
    <>
      {rows.length === 0 && <p class="dim">{t("bag.empty")}</p>}
      {rows.map(({ key, value, gone }) => (
        <Carried key={key} {...context} item={value} gone={gone} />
      ))}
      {[...scene.containers.values()]
        .filter(({ everywhere }) => everywhere)
        .map((container) => (
          <details key={container.kind}>
            <summary>{container.name}</summary>
            <Contents {...context} container={container} />
          </details>
        ))}
    </>
  );
}

export const bag: Panel = {
  id: "bag",
  place: "window",
  title: ({ scene: { bag } }) => t("bag.title", { used: bag?.stacks.length, slots: bag?.slots, gold: bag?.gold }),
  menu: { label: () => t("menu.bag"), key: "B" },
  Body,
};
