import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { t } from "../text.js";
import { ask } from "../ui/question.js";
import { Button, Field, Form, Phrase } from "../ui/widgets.js";
import type { Entrance } from "./entrance.js";

interface Props {
  entrance: Entrance;
}

function Register({ entrance }: Props): VNode {
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  return (
    <Form act={() => entrance.registerGuest(name.trim(), password)}>
      <p>{t("account.guest")}</p>
      <Field label={t("door.name")} value={name} set={setName} autocomplete="username" />
      <Field label={t("door.password")} value={password} set={setPassword} type="password" autocomplete="new-password" />
      <button class="main">{t("door.register")}</button>
    </Form>
  );
}

function Password({ entrance }: Props): VNode {
  const [present, setPresent] = useState("");
  const [next, setNext] = useState("");
  return (
    <Form act={() => entrance.changePassword(present, next)}>
      <Field label={t("account.present")} value={present} set={setPresent} type="password" autocomplete="current-password" />
      <Field label={t("account.next")} value={next} set={setNext} type="password" autocomplete="new-password" />
      <button>{t("account.change")}</button>
    </Form>
  );
}

/** What a player can do with its account. */
export function Account({ entrance }: Props): VNode {
  const { name, guest, hasPassword, loginKey } = entrance.account ?? {};
  return (
    <>
      <b>
        <Phrase word="account.name" name={name} />
      </b>
      {guest && <Register entrance={entrance} />}
      {/* A new password brings a new key, which empties the form. */}
      {hasPassword && <Password key={loginKey} entrance={entrance} />}
      <Button act={() => entrance.logOutEverywhere()}>{t("account.log_out")}</Button>
      <Button act={() => entrance.exportAccount()}>{t("account.export")}</Button>
      <div class="row even">
        <Button act={() => entrance.show("deletion")}>{t("account.delete")}</Button>
        <Button act={() => entrance.closeAccount()}>{t("back")}</Button>
      </div>
    </>
  );
}

export function Deletion({ entrance }: Props): VNode {
  const { name, hasPassword } = entrance.account ?? {};
  const [password, setPassword] = useState("");
  const remove = async (): Promise<void> => {
    if (await ask(t("account.delete_question", { name }), t("door.delete_yes"))) await entrance.deleteAccount(password);
  };
  return (
    <Form act={remove}>
      <p>{t("account.delete_warning")}</p>
      {hasPassword && (
        <Field label={t("door.password")} value={password} set={setPassword} type="password" autocomplete="current-password" />
      )}
      <div class="row even">
        <Button act={() => entrance.show("account")}>{t("back")}</Button>
        <button class="danger">{t("door.delete")}</button>
      </div>
    </Form>
  );
}
