import type { CharacterSummary, Class } from "@tickhold/client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { faults } from "../module/faults.js";
import { settings } from "../settings.js";
import { nameFor, t } from "../text.js";
import { ask } from "../ui/question.js";
import { Button, Field, Form, Phrase } from "../ui/widgets.js";
import { Account, Deletion } from "./account.js";
import type { Entrance, Screen } from "./entrance.js";

interface Props {
  entrance: Entrance;
}

function Login({ entrance }: Props): VNode {
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const site = entrance.welcome?.loginUrl;
  return (
    <>
      {site && <a href={site}>{t("door.site", { site: new URL(site).host })}</a>}
      {(entrance.welcome?.guests ?? true) && (
        <Button class="main" act={() => entrance.playAsGuest()}>
          {t("door.guest")}
        </Button>
      )}
      <Form act={() => entrance.logIn(name.trim(), password)}>
        <Field label={t("door.name")} value={name} set={setName} autocomplete="username" />
        <Field
          label={t("door.password")}
          value={password}
          set={setPassword}
          type="password"
          autocomplete="current-password"
        />
        <div class="row even">
          <button>{t("door.log_in")}</button>
          <Button act={() => entrance.register(name.trim(), password)}>{t("door.register")}</Button>
        </div>
      </Form>
    </>
  );
}

function Characters({ entrance }: Props): VNode {
  const remove = async ({ id, name, level }: CharacterSummary): Promise<void> => {
    if (await ask(t("door.delete_question", { name, level }), t("door.delete_yes"))) await entrance.delete(id);
  };
  return (
    <>
      {entrance.account?.characters.map((character) => (
        <div class="row line" key={character.id}>
          <Button class="main grow" act={() => entrance.enter(character.id)}>
            <Phrase word="door.play" name={character.name} level={character.level} />
          </Button>
          <Button label={t("door.delete_one", { name: character.name })} act={() => remove(character)}>
            {t("door.delete")}
          </Button>
        </div>
      ))}
      <div class="row even">
        <Button act={() => entrance.show("create")}>{t("door.new")}</Button>
        <Button act={() => entrance.show("account")}>{t("account")}</Button>
        <Button act={() => entrance.logOut()}>{t("door.log_out")}</Button>
      </div>
    </>
  );
}

function Create({ entrance }: Props): VNode {
  const { account, welcome } = entrance;
  const [name, setName] = useState(account?.characters.length === 0 ? account.name : "");
  const [chosen, setChosen] = useState(new Map<string, string>());
  const classes = welcome?.classes ?? [];
  const option = ({ kind, name, description, choice }: Class): VNode => (
    <label class="option" key={kind}>
      <input type="radio" name={choice} required onChange={() => setChosen(new Map(chosen).set(choice, kind))} />
      <span>
        <b>{name}</b>
        <small class="dim">{description}</small>
      </span>
    </label>
  );
  return (
    <Form act={() => entrance.create(name.trim(), [...chosen.values()])}>
      <Field label={t("door.character_name")} value={name} set={setName} />
      <small class="dim">{t("door.name_rule")}</small>
      {[...new Set(classes.map(({ choice }) => choice))].map((choice) => (
        <fieldset key={choice}>
          <legend>{t("sheet.choose", { choice: nameFor("choice", choice) })}</legend>
          {classes.filter((one) => one.choice === choice).map(option)}
        </fieldset>
      ))}
      <div class="row even">
        <button class="main">{t("door.create")}</button>
        <Button act={() => entrance.show("characters")}>{t("back")}</Button>
      </div>
    </Form>
  );
}

function Queue({ entrance }: Props): VNode {
  return (
    <>
      <p role="status">{t("door.queue", { place: entrance.queued?.place, map: entrance.queued?.map })}</p>
      <Button act={() => entrance.leave()}>{t("back")}</Button>
    </>
  );
}

function Waiting({ entrance }: Props): VNode {
  return (
    <>
      <p role="status">{t("door.waiting")}</p>
      <Button act={() => entrance.logOut()}>{t("back")}</Button>
    </>
  );
}

const SCREENS: Record<Screen, (props: Props) => VNode> = {
  waiting: Waiting,
  login: Login,
  characters: Characters,
  create: Create,
  account: Account,
  deletion: Deletion,
  queue: Queue,
  world: Waiting,
};

/** All that is shown outside the world. */
export function Door({ entrance }: Props): VNode {
  const { title, logo, logoOnly } = settings;
  const Choices = SCREENS[entrance.screen];
  return (
    <div class="panel">
      <img id="logo" class={logo ? "own" : ""} src={logo || "icon.svg"} alt={logoOnly ? title : ""} />
      <h1 id="title" hidden={logoOnly}>
        {title}
      </h1>
      <div id="choices" aria-busy={entrance.busy}>
        <Choices entrance={entrance} />
      </div>
      <p id="news" role="status" hidden={!entrance.news}>
        {entrance.news}
      </p>
      <p id="trouble" class="bad" role="alert">
        {entrance.trouble || faults[0]}
      </p>
      <p class="dim">{t(matchMedia("(pointer: coarse)").matches ? "door.help_touch" : "door.help")}</p>
    </div>
  );
}
