import { Choice_Effect, type Dialogue } from "@tickhold/client";
import type { VNode } from "preact";
import type { Context } from "../game.js";
import { distance } from "../play/standing.js";
import { t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { Button, useAmount } from "../ui/widgets.js";
import { goodsOf, type Item, ItemRow, lookUp, useItemRows } from "./items.js";

/** How many cells one can walk from an NPC before the server stops listening, and a little more. */
const TALK_REACH = 3.5;
/** The most that the server sells at once. */
const MAX_DEAL = 1_000_000n;
const SIGNS: Partial<Record<Choice_Effect, string>> = { [Choice_Effect.ASK]: "! ", [Choice_Effect.ADVANCE]: "✓ " };

function Deal({
  deal,
  item,
  price,
  gone,
  ...context
}: Context & { deal: "buy" | "sell"; item: Item; price: bigint; gone?: boolean }): VNode {
  const [amount, box] = useAmount(item.name, deal === "buy" ? MAX_DEAL : item.count);
  const total = item.instance
    ? BigInt(Math.max(1, Math.round(Number(price) * (item.instance.factor || 1))))
    : price * (amount ?? 1n);
  const text = t(`shop.${deal}`, { price: total });
  const tooDear = deal === "buy" && total > (context.scene.bag?.gold ?? 0n);
  return (
    <ItemRow {...context} item={item} gone={gone}>
      {box}
      <Button
        class="price"
        label={`${text}: ${item.name}`}
        off={gone || tooDear || !amount}
        act={() => amount && context.game.pilot.order({ case: deal, value: goodsOf(item, amount) })}
      >
        {text}
      </Button>
    </ItemRow>
  );
}

function Shop({ dialogue: { sells, buys }, ...context }: Context & { dialogue: Dialogue }): VNode {
  const { scene } = context;
  const prices = new Map(buys.map(({ item, price }) => [item?.item, price]));
  const held = useItemRows(scene, scene.bag?.stacks.filter(({ item, worn }) => !worn && prices.has(item)) ?? []);
  return (
    <>
      <h2>{t("shop.gold", { gold: scene.bag?.gold })}</h2>
      {sells.map(
        ({ item, price }) =>
          item && <Deal key={item.item} {...context} deal="buy" item={lookUp(scene, item)} price={price} />,
      )}
      {held.length > 0 && <h2>{t("shop.yours")}</h2>}
      {held.map(({ key, value, gone }) => (
        <Deal
          key={`own ${key}`}
          {...context}
          deal="sell"
          item={value}
          price={prices.get(value.item) ?? 0n}
          gone={gone}
        />
      ))}
    </>
  );
}

function Body(context: Context): VNode | null {
  const { dialogue } = context.scene;
  if (!dialogue) return null;
  const { number, text, choices, sells, buys } = dialogue;
  return (
    <>
      <p class="words">{text}</p>
      {choices.map(({ text, effect }, choice) => (
        <Button
          key={`${number} ${choice}`}
          class={effect ? "wide main" : "wide"}
          act={() => context.game.pilot.order({ case: "choose", value: { dialogue: number, choice } })}
        >
          {(SIGNS[effect] ?? "") + text}
        </Button>
      ))}
      {sells.length + buys.length > 0 && <Shop key={dialogue.npc} {...context} dialogue={dialogue} />}
    </>
  );
}

/** What an NPC says, and its shop. */
export const dialogue: Panel = {
  id: "dialogue",
  place: "window",
  title: ({ scene }) => scene.figures.get(scene.dialogue?.npc ?? 0n)?.name ?? "",
  present({ scene, me }) {
    const npc = scene.figures.get(scene.dialogue?.npc ?? 0n);
    if (!npc || distance(scene.position(me), scene.position(npc)) > TALK_REACH) scene.dialogue = undefined;
    return !!scene.dialogue;
  },
  dismiss: ({ scene }) => (scene.dialogue = undefined),
  Body,
};
