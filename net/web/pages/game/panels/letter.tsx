// The writing of a letter.
import { Reason } from "@tickhold/client";
import type { VNode } from "preact";
import type { Context, Game } from "../game.js";
import { t } from "../text.js";
import { Button, Field, useAmount } from "../ui/widgets.js";
import { amountOf, goodsOf, type Item, ItemRow, keyOf } from "./items.js";
import { useUnboundRows } from "./services.js";

/** The most that the server takes. */
const LIMITS = { subject: 64, text: 500, items: 12 };

interface Draft {
  to: string;
  subject: string;
  text: string;
  items: Item[];
}

const BLANK: Draft = { to: "", subject: "", text: "", items: [] };

/** A character's draft, which outlasts the window, and its letters that the realm has yet to answer for. */
class Desk {
  draft = BLANK;
  #sent: Draft[] = [];

  /** Whether there is nothing to send. */
  get isBlank(): boolean {
    const { subject, text, items } = this.draft;
    return !subject.trim() && !text.trim() && items.length === 0;
  }

  /** Clears the draft at once, so that a second click cannot send it again. */
  async send({ pilot }: Game): Promise<void> {
    const { draft } = this;
    const { to, subject, text, items } = draft;
    const value = { to, subject, text, goods: items.map((item) => goodsOf(item, item.count)) };
    this.draft = BLANK;
    this.#sent.push(draft);
    const { refusal } = await pilot.order({ case: "mail", value: { what: { case: "send", value } } });
    if (refusal === Reason.NONE) return;
    this.#sent = this.#sent.filter((other) => other !== draft);
    if (this.isBlank) this.draft = draft;
  }

  /** Ends the wait for the oldest letter. One that has not arrived becomes the draft again. */
  settle(arrived: boolean): void {
    const draft = this.#sent.shift();
    if (draft && !arrived && this.isBlank) this.draft = draft;
  }
}

const desks = new WeakMap<Game, Desk>();

export function deskOf(game: Game): Desk {
  const desk = desks.get(game) ?? new Desk();
  desks.set(game, desk);
  return desk;
}

function faultOf({ subject, text, items }: Draft): string | undefined {
  const lengths = { subject: [...subject].length, text: [...text].length, items: items.length };
  const part = (["subject", "text", "items"] as const).find((part) => lengths[part] > LIMITS[part]);
  return part && t(`mail.too_long_${part}`, { length: lengths[part], most: LIMITS[part] });
}

interface AttachableProps extends Context {
  item: Item;
  gone: boolean;
  attach: (item: Item) => void;
}

function Attachable({ item, gone, attach, ...context }: AttachableProps): VNode {
  const [amount, box] = useAmount(item.name, item.count);
  return (
    <ItemRow {...context} item={item} gone={gone}>
      {box}
      <Button off={gone || !amount} act={() => amount && attach({ ...item, count: amount })}>
        {t("mail.attach")}
      </Button>
    </ItemRow>
  );
}

export function Writing(context: Context): VNode {
  const { game, scene } = context;
  const desk = deskOf(game);
  const { to, subject, text, items } = desk.draft;
  const change = (part: Partial<Draft>): void => {
    desk.draft = { ...desk.draft, ...part };
    game.refresh();
  };
  const without = (item: Item): Item[] => desk.draft.items.filter((other) => keyOf(other) !== keyOf(item));
  const send = (): void => {
    if (!desk.isBlank) void desk.send(game);
    game.refresh();
  };
  const [rows, fault] = [useUnboundRows(scene, scene.bag?.gold), faultOf(desk.draft)];
  return (
    <>
      <Field label={t("mail.to")} value={to} set={(to) => change({ to })} />
      <Field label={t("mail.subject")} value={subject} set={(subject) => change({ subject })} />
      <textarea
        rows={3}
        dir="auto"
        value={text}
        placeholder={t("mail.text")}
        aria-label={t("mail.text")}
        onInput={({ currentTarget }) => change({ text: currentTarget.value })}
      />
      {fault && <p class="bad">{fault}</p>}
      <div class="row line">
        <div class="grow attached">
          {items.length === 0 && <small class="dim">{t("mail.no_goods")}</small>}
          {items.map((item) => (
            <Button
              key={keyOf(item)}
              label={t("mail.detach", { name: amountOf(item) })}
              act={() => change({ items: without(item) })}
            >
              <bdi>{amountOf(item)}</bdi> ×
            </Button>
          ))}
        </div>
        <Button class="main" off={!to.trim() || desk.isBlank || !!fault} act={send}>
          {t("mail.send")}
        </Button>
      </div>
      <h2>{t("shop.yours")}</h2>
      {rows.map(({ key, value, gone }) => (
        <Attachable
          key={key}
          {...context}
          item={value}
          gone={gone}
          attach={(item) => change({ items: [...without(item), item] })}
        />
      ))}
    </>
  );
}
