import {
  type Client,
  type Member,
  Member_Rank as Rank,
  Petition_Verb as Verb,
  Reason,
  Roll_Circle as Circle,
} from "@tickhold/client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Context, Game } from "../game.js";
import { t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { ask } from "../ui/question.js";
import { Button, Field, Form, Phrase, useRows } from "../ui/widgets.js";

const TABS = {
  party: { circle: Circle.PARTY, add: "target.invite" },
  guild: { circle: Circle.GUILD, add: "target.invite" },
  friends: { circle: Circle.FRIENDS, add: "people.befriend" },
  ignored: { circle: Circle.IGNORED, add: "people.ignore" },
} as const;
type Tab = keyof typeof TABS;

interface Props {
  game: Game;
  tab: Tab;
  /** The character itself, in a party or a guild. */
  self?: Member;
}

/** Reports whether the character's rank lets it invite to its party or guild. */
export function mayInvite({ circles, scene }: Client, circle: Circle): boolean {
  const me = circles.find(circle, scene?.me?.name ?? "");
  return me ? me.rank > Rank.ORDINARY : circle === Circle.PARTY;
}

/** A button for a petition that cannot be undone. */
function Grave({
  game,
  tab,
  deed,
  verb,
  name,
}: Props & { deed: "leave" | "disband" | "appoint" | "remove"; verb: Verb; name?: string }): VNode {
  const values = { name, group: t(tab === "guild" ? "people.the_guild" : "people.the_party") };
  const act = async (): Promise<unknown> =>
    (await ask(t(`people.${deed}_question`, values), t(`people.${deed}_yes`))) &&
    game.pilot.petition(TABS[tab].circle, verb, name);
  return <Button act={act}>{t(`people.${deed}`, values)}</Button>;
}

/** A button for each thing that the character may do to a member. */
function Deeds({ member: { name, rank, online }, ...props }: Props & { member: Member }): VNode {
  const {
    game: { client, pilot, chat },
    tab,
    self,
  } = props;
  const petition = (verb: Verb) => (): unknown => pilot.petition(TABS[tab].circle, verb, name);
  const [leads, officer] = [self?.rank === Rank.LEADER, rank === Rank.OFFICER];
  const invitable = online && mayInvite(client, Circle.PARTY) && !client.circles.find(Circle.PARTY, name);
  return (
    <div class="row deeds">
      {online && <Button act={() => chat.whisperTo(name)}>{t("channel.whisper")}</Button>}
      {invitable && (
        <Button act={() => pilot.petition(Circle.PARTY, Verb.ADD, name)}>{t("people.invite_party")}</Button>
      )}
      {leads && tab === "guild" && (
        <Button act={petition(officer ? Verb.DEMOTE : Verb.PROMOTE)}>
          {t(officer ? "people.demote" : "people.promote")}
        </Button>
      )}
      {leads && <Grave {...props} deed="appoint" verb={Verb.APPOINT} name={name} />}
      {self ? (
        self.rank > rank && <Grave {...props} deed="remove" verb={Verb.REMOVE} name={name} />
      ) : (
        <Button act={petition(Verb.REMOVE)}>{t("people.remove")}</Button>
      )}
    </div>
  );
}

function Members(props: Props): VNode {
  const { game, tab, self } = props;
  const [chosen, setChosen] = useState("");
  const { circles } = game.client;
  const members = circles
    .of(TABS[tab].circle)
    .sort((a, b) => b.rank - a.rank || Number(b.online) - Number(a.online) || a.key.localeCompare(b.key));
  const rows = useRows(members, ({ key }) => key);
  return (
    <>
      {members.length === 0 && <p class="dim">{t(`people.no_${tab}`)}</p>}
      {self && tab === "guild" && (
        <h2>
          <Phrase
            word="people.guild_online"
            name={circles.guildName}
            online={members.filter(({ online }) => online).length}
            count={members.length}
          />
        </h2>
      )}
      {rows.map(({ key, value: member, gone }) => {
        const { name, rank, online, level, place } = member;
        const open = key === chosen && !gone;
        return (
          <div key={key} class={gone ? "gone" : ""}>
            <Button
              class={online ? "member online" : "member"}
              off={gone || member === self}
              pressed={open}
              means={key}
              act={() => setChosen(open ? "" : key)}
            >
              <span class="grow">
                <bdi>{name}</bdi>
                {rank > Rank.ORDINARY && (
                  <small class="star"> {t(rank === Rank.LEADER ? "rank.leader" : "rank.officer")}</small>
                )}
              </span>
              {tab !== "ignored" && (
                <small class="dim">{online ? `${t("level", { level })} · ${place?.map}` : t("people.offline")}</small>
              )}
            </Button>
            {open && <Deeds {...props} member={member} />}
          </div>
        );
      })}
    </>
  );
}

function NameForm({ game, tab, founds }: Props & { founds: boolean }): VNode {
  const [name, setName] = useState("");
  const submit = async (): Promise<void> => {
    if (!name.trim()) return;
    document.getElementById("people")?.focus(); // so that the keys play again
    const { refusal } = await game.pilot.petition(TABS[tab].circle, founds ? Verb.FOUND : Verb.ADD, name.trim());
    if (refusal === Reason.NONE && !founds) setName("");
  };
  return (
    <Form class="row line" act={submit}>
      <Field label={t(founds ? "people.guild_name" : "people.name")} value={name} set={setName} />
      <button>{t(founds ? "door.create" : TABS[tab].add)}</button>
    </Form>
  );
}

function Body({ game, me }: Context): VNode {
  const [tab, setTab] = useState<Tab>("party");
  const self = game.client.circles.find(TABS[tab].circle, me.name);
  const [props, founds] = [{ game, tab, self }, tab === "guild" && !self];
  return (
    <>
      <div class="row line even tabs">
        {(Object.keys(TABS) as Tab[]).map((to) => (
          <Button key={to} pressed={to === tab} act={() => setTab(to)}>
            {t(`people.${to}`)}
          </Button>
        ))}
      </div>
      {self?.rank !== Rank.ORDINARY && <NameForm key={`${tab} ${founds}`} {...props} founds={founds} />}
      <Members key={tab} {...props} />
      {self && (
        <div class="row">
          <Grave {...props} deed="leave" verb={Verb.LEAVE} />
          {self.rank === Rank.LEADER && <Grave {...props} deed="disband" verb={Verb.DISBAND} />}
        </div>
      )}
    </>
  );
}

/** The party, the guild, friends and the ignored. */
export const people: Panel = {
  id: "people",
  place: "window",
  title: () => t("menu.people"),
  menu: { label: () => t("menu.people"), key: "P" },
  Body,
};
