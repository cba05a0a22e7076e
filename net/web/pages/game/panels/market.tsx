import { type Listing, type Listings, Reason, Receipt_Deed as Deed, Service_Sort } from "@tickhold/client";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Context } from "../game.js";
import { duration, facts, rounded, t } from "../text.js";
import { Pager, Tabs, useEvents } from "../ui/pages.js";
import { ask } from "../ui/question.js";
import { Button, Field, Form, parseAmount, Phrase, useAmount, useRows } from "../ui/widgets.js";
import { amountOf, goodsOf, type Item, ItemRow, lookUp } from "./items.js";
import { announceReceipts, servicePanels, useReceipts, useUnboundRows } from "./services.js";

/** The most gold that a character can have. */
const MAX_PRICE = 1_000_000_000_000n;
const MILLION = 1_000_000n;

/** Returns a share of a price, rounded up as the server does it. */
const feeOf = (price: bigint, share: number): bigint =>
  (price * BigInt(Math.round(share * Number(MILLION))) + MILLION - 1n) / MILLION;

function Offer({ listing, gone, ...context }: Context & { listing: Listing; gone: boolean }): VNode {
  const { game, scene } = context;
  const { id, seller, goods, price, expires, mine } = listing;
  const item = lookUp(scene, goods ?? { item: "", count: 0 });
  const request = (deed: "buy" | "cancel"): unknown =>
    game.pilot.order({ case: "market", value: { what: { case: deed, value: id } } });
  const buy = async (): Promise<unknown> =>
    (await ask(t("market.buy_question", { name: amountOf(item), price }), t("market.buy_yes"))) && request("buy");
  return (
    <div class="recipe">
      <ItemRow {...context} item={item} gone={gone}>
        <b class={mine || price <= (scene.bag?.gold ?? 0n) ? "star" : "bad"}>{t("market.gold", { price })}</b>
        <Button off={gone} means={`${id}`} act={mine ? () => request("cancel") : buy}>
          {t(mine ? "market.cancel" : "market.buy")}
        </Button>
      </ItemRow>
      <small class="dim">
        <Phrase word="mail.from" name={seller} />
        {" · "}
        {facts(
          item.count > 1n && t("market.each", { price: rounded(Number(price) / Number(item.count)) }),
          t("market.left", { time: duration(Math.max(0, Number(expires) - scene.now())) }),
        )}
      </small>
    </div>
  );
}

function Offers({ listings, ...context }: Context & { listings: Listing[] }): VNode {
  const rows = useRows(listings, ({ id }) => String(id));
  return (
    <>
      {rows.length === 0 && <p class="dim">{t("market.empty")}</p>}
      {rows.map(({ key, value, gone }) => (
        <Offer key={key} {...context} listing={value} gone={gone} />
      ))}
    </>
  );
}

function Browsing({ mine, ...context }: Context & { mine: boolean }): VNode {
  const { game, scene } = context;
  const [typed, type] = useState("");
  const [search, setSearch] = useState({ text: "", page: 0, mine });
  const [answer, setAnswer] = useState<Listings>();
  const find = (): void =>
    void game.pilot.order({ case: "market", value: { what: { case: "search", value: search } } });
  useEvents(game, (what) => {
    if (what.case !== "listings") return;
    const { text, page, mine: own } = what.value.search ?? {};
    if (text === search.text && page === search.page && own === mine) setAnswer(what.value);
  });
  useEffect(find, [search, scene, useReceipts(game)]);
  const submit = (): void => setSearch({ text: typed.trim(), page: 0, mine });
  return (
    <>
      {!mine && (
        <Form class="row line" act={submit}>
          <Field label={t("market.item")} value={typed} set={type} />
          <Button act={submit}>{t("market.search")}</Button>
        </Form>
      )}
      <Pager page={search.page} more={!!answer?.more} turn={(page) => setSearch({ ...search, page })} />
      {answer ? (
        <Offers key={`${answer.search?.page} ${answer.search?.text}`} {...context} listings={answer.listings} />
      ) : (
        <p class="dim">{t("page.loading")}</p>
      )}
    </>
  );
}

function Pricing({ item, done, ...context }: Context & { item: Item; done: () => void }): VNode {
  const { game, scene } = context;
  const { fee = 0, lastsMs = 0n } = scene.services.get(Service_Sort.MARKET) ?? {};
  const [amount, box] = useAmount(item.name, item.count, item.count);
  const [typed, type] = useState("");
  const price = parseAmount(typed, 1n, MAX_PRICE);
  const sell = async (): Promise<void> => {
    if (!amount || !price) return;
    type(""); // so that a second click lists nothing
    const value = { goods: goodsOf(item, amount), price };
    const { refusal } = await game.pilot.order({ case: "market", value: { what: { case: "sell", value } } });
    if (refusal === Reason.NONE) done();
    else type(typed);
  };
  return (
    <>
      <ItemRow {...context} item={item}>
        {box}
      </ItemRow>
      <div class="row line">
        <input
          class="grow"
          inputMode="numeric"
          value={typed}
          placeholder={t("market.price")}
          aria-label={t("market.price")}
          aria-invalid={!!typed && !price}
          onInput={({ currentTarget }) => type(currentTarget.value)}
        />
        <Button class="main" off={!amount || !price} act={sell}>
          {t("market.list")}
        </Button>
        <Button act={done}>{t("cancel")}</Button>
      </div>
      <small class="dim">
        {facts(
          !!price && t("market.proceeds", { gold: price - feeOf(price, fee) }),
          fee > 0 && t("market.fee", { percent: rounded(100 * fee) }),
          t("market.lasts", { time: duration(Number(lastsMs)) }),
        )}
      </small>
    </>
  );
}

function Selling(context: Context): VNode {
  const rows = useUnboundRows(context.scene);
  const [chosen, choose] = useState<string>();
  const item = rows.find(({ key, gone }) => key === chosen && !gone)?.value;
  if (item) return <Pricing key={chosen} {...context} item={item} done={() => choose(undefined)} />;
  return (
    <>
      {rows.length === 0 && <p class="dim">{t("market.nothing_to_sell")}</p>}
      {rows.map(({ key, value, gone }) => (
        <ItemRow key={key} {...context} item={value} gone={gone}>
          <Button off={gone} act={() => choose(key)}>
            {t("market.set_price")}
          </Button>
        </ItemRow>
      ))}
    </>
  );
}

function Body(context: Context): VNode {
  const [tab, choose] = useState<"browse" | "sell" | "mine">("browse");
  return (
    <>
      <Tabs
        value={tab}
        choose={choose}
        tabs={[
          ["browse", t("market.browse")],
          ["sell", t("market.sell")],
          ["mine", t("market.mine")],
        ]}
      />
      {tab === "sell" ? <Selling {...context} /> : <Browsing key={tab} {...context} mine={tab === "mine"} />}
    </>
  );
}

export const market = servicePanels(Service_Sort.MARKET, {
  id: "market",
  title: ({ scene }) => t("market.title", { gold: scene.bag?.gold }),
  menu: { label: () => t("menu.market"), key: "O" },
  Body,
  listen: (game) => announceReceipts(game, "market", [Deed.LIST, Deed.BUY, Deed.CANCEL]),
});
