import { type Goods, Reason, type Scene, type Trade, Trade_Stage } from "@tickhold/client";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Context } from "../game.js";
import { t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { Button, parseAmount, Phrase, useAmount, useSettled } from "../ui/widgets.js";
import { GOLD, goodsOf, isBound, type Item, ItemRow, keyOf, lookUp, useItemRows } from "./items.js";

/** How many milliseconds Confirm waits after the other side has changed its offer. */
const READING_TIME = 1000;

const partnerOf = (scene: Scene): string => scene.figures.get(scene.trade?.partner ?? 0n)?.name ?? "";
const callOff = ({ game }: Context): unknown => game.pilot.order({ case: "trade", value: 0n });

function Side({
  title,
  goods,
  agreed,
  ...context
}: Context & { title: string; goods: Goods[]; agreed: boolean }): VNode {
  // The list scrolls, so its title says how long it is.
  const counted = goods.length > 1 ? `${title} (${goods.length})` : title;
  return (
    <div class={agreed ? "agreed" : ""}>
      <h2>{agreed ? `${counted} ✓` : counted}</h2>
      {goods.map((one) => (
        <ItemRow {...context} item={lookUp(context.scene, one)} />
      ))}
    </div>
  );
}

function Offerable({
  item,
  gone,
  offered,
  offer,
  ...context
}: Context & { item: Item; gone: boolean; offered?: bigint; offer: (count: bigint) => unknown }): VNode {
  const [amount, box] = useAmount(item.name, item.count);
  const withdraws = !!offered && offered === amount;
  return (
    <ItemRow {...context} item={item} gone={gone}>
      {box}
      <Button class="price" off={gone || !amount} act={() => amount && offer(withdraws ? 0n : amount)}>
        {t(withdraws ? "trade.withdraw" : "trade.offer")}
      </Button>
    </ItemRow>
  );
}

function Table({ trade, ...context }: Context & { trade: Trade }): VNode {
  const { game, scene } = context;
  const [goldText, setGoldText] = useState("");
  /** The latest offer that the server has yet to answer. The next one builds on it. */
  const sent = useRef<Item[]>();
  const mine = sent.current ?? trade.mine.map((goods) => lookUp(scene, goods));
  const send = async (items: Item[]): Promise<void> => {
    sent.current = items;
    await game.pilot.order({ case: "offer", value: { goods: items.map((item) => goodsOf(item, item.count)) } });
    if (sent.current === items) sent.current = undefined;
  };
  const offer = (item: Item, count: bigint): unknown =>
    send([
      ...(sent.current ?? mine).filter((other) => keyOf(other) !== keyOf(item)),
      ...(count ? [{ ...item, count }] : []),
    ]);
  const offered = (key: string): bigint | undefined => mine.find((item) => keyOf(item) === key)?.count;
  const parseGold = (text: string): bigint | undefined => parseAmount(text || "0", 0n, scene.bag?.gold ?? 0n);
  // Each change of the box is a new offer, which takes back a confirmation of the old amount.
  const typeGold = (text: string): void => {
    setGoldText(text);
    offer(lookUp(scene, { item: GOLD, count: 0 }), parseGold(text) ?? 0n);
  };
  const gold = parseGold(goldText);
  const read = useSettled(
    trade.theirs.map(({ item, count, instance }) => `${item} ${count} ${instance}`).join(),
    READING_TIME,
  );
  const ready = read && !sent.current && gold === (offered(GOLD) ?? 0n) && !trade.iConfirmed;
  const rows = useItemRows(
    scene,
    scene.bag?.stacks.filter((stack) => !stack.worn && !isBound(lookUp(scene, stack))) ?? [],
  );
  return (
    <>
      <div class="sides">
        <Side {...context} title={t("trade.mine")} goods={trade.mine} agreed={trade.iConfirmed} />
        <Side
          {...context}
          title={t("trade.theirs", { name: partnerOf(scene) })}
          goods={trade.theirs}
          agreed={trade.theyConfirmed}
        />
      </div>
      <div class="row line">
        <input
          class="grow"
          inputMode="numeric"
          value={goldText}
          placeholder={t("trade.gold_hint", { gold: scene.bag?.gold })}
          aria-label={t("trade.gold")}
          aria-invalid={gold === undefined}
          onInput={({ currentTarget }) => typeGold(currentTarget.value)}
        />
        <Button class="main" off={!ready} act={() => game.pilot.order({ case: "confirm", value: trade.version })}>
          {t("trade.confirm")}
        </Button>
        <Button act={() => callOff(context)}>{t("cancel")}</Button>
      </div>
      <h2 class={gold === undefined ? "bad" : ""}>
        {gold === undefined ? t("trade.bad_gold", { gold: scene.bag?.gold }) : t("shop.yours")}
      </h2>
      {rows.map(({ key, value, gone }) => (
        <Offerable
          key={key}
          {...context}
          item={value}
          gone={gone}
          offered={offered(keyOf(value))}
          offer={(count) => offer(value, count)}
        />
      ))}
    </>
  );
}

export const trade: Panel = {
  id: "trade",
  place: "window",
  title: ({ scene }) => t("trade.title", { name: partnerOf(scene) }),
  present: ({ scene }) => scene.trade?.stage === Trade_Stage.OPEN,
  dismiss: callOff,
  Body: (context) =>
    context.scene.trade && <Table key={context.scene.trade.partner} {...context} trade={context.scene.trade} />,
};

function Request(context: Context): VNode {
  const { game, scene } = context;
  const { trade } = scene;
  const off = !useSettled(String(trade?.partner));
  const decline = async (): Promise<void> => {
    const { refusal } = await game.pilot.order({ case: "trade", value: 0n });
    if (refusal === Reason.NONE && scene.trade === trade) scene.trade = undefined;
  };
  return (
    <>
      <b role="alert">
        <Phrase word="trade.asks" name={partnerOf(scene)} />
      </b>
      <div class="row line">
        <Button class="main" off={off} act={() => game.pilot.order({ case: "trade", value: trade?.partner ?? 0n })}>
          {t("accept")}
        </Button>
        <Button off={off} act={decline}>
          {t("decline")}
        </Button>
      </div>
    </>
  );
}

export const tradeRequest: Panel = {
  id: "request",
  place: "alert",
  title: () => t("trade"),
  present: ({ scene }) => scene.trade?.stage === Trade_Stage.INVITED && partnerOf(scene) !== "",
  Body: Request,
};
