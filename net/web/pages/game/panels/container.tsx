import type { Container, Scene } from "@tickhold/client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Context } from "../game.js";
import { t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { Button, useAmount } from "../ui/widgets.js";
import { goodsOf, type Item, ItemRow, useItemRows } from "./items.js";

type Props = Context & { container: Container };

function Movable({
  container,
  item,
  gone,
  withdraw,
  ...context
}: Props & { item: Item; gone: boolean; withdraw: boolean }): VNode {
  const [amount, box] = useAmount(item.name, item.count, item.count);
  const move = (): unknown =>
    amount &&
    context.game.pilot.order({
      case: "transfer",
      value: { container: container.kind, goods: goodsOf(item, amount), withdraw },
    });
  return (
    <ItemRow {...context} item={item} gone={gone}>
      {box}
      <Button off={gone || !amount} act={move}>
        {t(withdraw ? "container.take" : "container.store")}
      </Button>
    </ItemRow>
  );
}

/** Shows one side at a time, since a list that grew would move the other under the pointer. */
export function Contents(props: Props): VNode {
  const { scene, container } = props;
  const [withdraw, setWithdraw] = useState(container.stacks.length > 0 || container.gold > 0n);
  const { stacks = [], slots } = scene.bag ?? {};
  return (
    <>
      <div class="row line even tabs">
        <Button pressed={!withdraw} means="bag" act={() => setWithdraw(false)}>
          {t("container.tab", { name: t("menu.bag"), used: stacks.length, slots })}
        </Button>
        <Button pressed={withdraw} act={() => setWithdraw(true)}>
          {t("container.tab", { name: container.name, used: container.stacks.length, slots: container.slots })}
        </Button>
      </div>
      <Side key={withdraw} {...props} withdraw={withdraw} />
    </>
  );
}

function Side({ withdraw, ...props }: Props & { withdraw: boolean }): VNode {
  const { scene, container } = props;
  const { stacks = [], gold = 0n } = (withdraw ? container : scene.bag) ?? {};
  const rows = useItemRows(
    scene,
    stacks.filter(({ worn }) => !worn),
    withdraw || container.takesGold ? gold : 0n,
  );
  return (
    <>
      {rows.length === 0 && <p class="dim">{t("container.empty")}</p>}
      {rows.map(({ key, value, gone }) => (
        <Movable key={key} {...props} item={value} gone={gone} withdraw={withdraw} />
      ))}
    </>
  );
}

const visited = (scene: Scene): Container[] => [...scene.containers.values()].filter(({ everywhere }) => !everywhere);

/** The containers that are open at an NPC or an object, such as a bank. */
export const container: Panel = {
  id: "container",
  place: "window",
  title: ({ scene }) =>
    visited(scene)
      .map(({ name }) => name)
      .join(", "),
  present: ({ scene }) => visited(scene).length > 0,
  dismiss: ({ scene }) => visited(scene).forEach(({ kind }) => scene.containers.delete(kind)),
  Body: (context) => (
    <>
      {visited(context.scene).map((one) => (
        <Contents key={one.kind} {...context} container={one} />
      ))}
    </>
  ),
};
