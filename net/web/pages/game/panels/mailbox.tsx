import { type Letter, type Letters, Reason, Receipt_Deed as Deed, type Scene, Service_Sort } from "@tickhold/client";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Context } from "../game.js";
import { duration, facts, t } from "../text.js";
import { Pager, Tabs, useEvents } from "../ui/pages.js";
import { ask } from "../ui/question.js";
import { Button, Phrase, useRows } from "../ui/widgets.js";
import { amountOf, ItemRow, lookUp } from "./items.js";
import { deskOf, Writing } from "./letter.js";
import { announceReceipts, servicePanels, useReceipts } from "./services.js";

const subjectOf = ({ subject }: Letter): string => subject || t("mail.no_subject");

function Sender({ letter: { from, returned } }: { letter: Letter }): VNode {
  return <Phrase word={returned ? "mail.returned" : "mail.from"} name={from || t("mail.nobody")} />;
}

function timeLeft(scene: Scene, { expires, goods }: Letter): string | false {
  const time = duration(Math.max(0, Number(expires) - scene.now()));
  return expires > 0n && t(goods.length > 0 ? "mail.goes_back" : "mail.expires", { time });
}

type Props = Context & { reply: (letter: Letter) => void };

function Reading({ letter, close, reply, ...context }: Props & { letter: Letter; close: () => void }): VNode {
  const { game, scene } = context;
  const { id, goods, text, fromCharacter, expires } = letter;
  const request = (deed: "take" | "sendBack" | "delete"): unknown =>
    game.pilot.order({ case: "mail", value: { what: { case: deed, value: id } } });
  const sendBack = async (): Promise<unknown> =>
    (await ask(t("mail.send_back_question", { name: letter.from }), t("mail.send_back_yes"))) && request("sendBack");
  const remove = async (): Promise<unknown> =>
    (await ask(t("mail.delete_question"), t("mail.delete_yes"))) && request("delete");
  return (
    <>
      <div class="row line">
        <Button label={t("mail.back")} act={close}>
          ‹
        </Button>
        <span class="grow">
          <b>
            <bdi>{subjectOf(letter)}</bdi>
          </b>
          <small class={fromCharacter ? "dim" : "star"}>
            <Sender letter={letter} />
          </small>
        </span>
      </div>
      <p class="words" dir="auto">
        {text}
      </p>
      {goods.map((one) => (
        <ItemRow {...context} item={lookUp(scene, one)} />
      ))}
      <small class="dim">{timeLeft(scene, letter)}</small>
      <div class="row">
        {goods.length > 0 && (
          <Button class="main" act={() => request("take")}>
            {t("mail.take")}
          </Button>
        )}
        {fromCharacter && <Button act={() => reply(letter)}>{t("mail.reply")}</Button>}
        {expires > 0n && goods.length > 0 && <Button act={sendBack}>{t("mail.send_back")}</Button>}
        {goods.length === 0 && <Button act={remove}>{t("mail.delete")}</Button>}
      </div>
    </>
  );
}

function LetterList({ scene, letters, open }: { scene: Scene; letters: Letter[]; open: (id: bigint) => void }): VNode {
  const rows = useRows(letters, ({ id }) => String(id));
  return (
    <>
      {rows.length === 0 && <p class="dim">{t("mail.empty")}</p>}
      {rows.map(({ key, value, gone }) => (
        <Button key={key} class={`wide ${gone ? "gone" : ""}`} off={gone} means={key} act={() => open(value.id)}>
          <bdi>{subjectOf(value)}</bdi>
          <small class={value.fromCharacter ? "dim" : "star"}>
            <Sender letter={value} />
          </small>
          <small class="good">{facts(...value.goods.map((one) => amountOf(lookUp(scene, one))))}</small>
        </Button>
      ))}
    </>
  );
}

function Inbox(props: Props): VNode {
  const { game, scene } = props;
  const [page, turn] = useState(0);
  const [answer, setAnswer] = useState<Letters>();
  const [opened, open] = useState<bigint>();
  const list = (): void => void game.pilot.order({ case: "mail", value: { what: { case: "list", value: page } } });
  useEvents(game, (what) => {
    if (what.case !== "letters" || what.value.page !== page) return;
    setAnswer(what.value);
    if (what.value.letters.length === 0) turn(Math.max(0, page - 1));
  });
  useEffect(list, [page, scene, useReceipts(game)]);
  if (!answer) return <p class="dim">{t("page.loading")}</p>;
  const letter = answer.letters.find(({ id }) => id === opened);
  if (letter) return <Reading {...props} letter={letter} close={() => open(undefined)} />;
  return (
    <>
      <Pager page={page} more={answer.more} turn={turn} />
      <LetterList key={answer.page} scene={scene} letters={answer.letters} open={open} />
    </>
  );
}

function Body(context: Context): VNode {
  const [tab, choose] = useState<"inbox" | "write">("inbox");
  const desk = deskOf(context.game);
  const reply = async ({ from, subject }: Letter): Promise<void> => {
    if (!desk.isBlank && !(await ask(t("mail.discard_question"), t("mail.discard_yes")))) return;
    desk.draft = { to: from, subject, text: "", items: [] };
    choose("write");
  };
  return (
    <>
      <Tabs
        value={tab}
        choose={choose}
        tabs={[
          ["inbox", t("mail.inbox")],
          ["write", t("mail.write")],
        ]}
      />
      {tab === "inbox" ? <Inbox {...context} reply={(letter) => void reply(letter)} /> : <Writing {...context} />}
    </>
  );
}

export const mailbox = servicePanels(Service_Sort.MAILBOX, {
  id: "mailbox",
  title: () => t("mail.title"),
  menu: { label: () => t("menu.mail"), key: "I" },
  Body,
  listen(game) {
    announceReceipts(game, "mail", [Deed.SEND, Deed.TAKE, Deed.SEND_BACK, Deed.DELETE]);
    game.on("event", ({ what }) => {
      if (what.case === "receipt" && what.value.deed === Deed.SEND)
        deskOf(game).settle(what.value.refusal === Reason.NONE);
    });
  },
});
