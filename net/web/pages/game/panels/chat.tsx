import { Chat_Channel as Channel } from "@tickhold/client";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Context } from "../game.js";
import type { Line } from "../play/chatlog.js";
import { t } from "../text.js";
import { Button, Chooser } from "../ui/widgets.js";

/** In the order of the chooser. Each name is a word of the table, and the class that colours the channel. */
const CHANNELS = new Map([
  [Channel.LOCAL, "say"],
  [Channel.PARTY, "party"],
  [Channel.GUILD, "guild"],
  [Channel.MAP, "map"],
  [Channel.REALM, "realm"],
  [Channel.WHISPER, "whisper"],
] as const);

function renderLine(line: Line, { game, me }: Context): VNode {
  if (!("chat" in line))
    return (
      <p key={line.id} class={line.style}>
        {line.text}
      </p>
    );
  const { channel, from, to, text } = line.chat;
  const [style, own, whisper] = [CHANNELS.get(channel) ?? "say", from === me.name, channel === Channel.WHISPER];
  const name = whisper && own ? to : from;
  const tag = whisper ? t(own ? "chat.to" : "chat.from") : channel !== Channel.LOCAL && `[${t(`channel.${style}`)}]`;
  const speaker =
    own && !whisper ? (
      <b>
        <bdi>{name}</bdi>
      </b>
    ) : (
      <button
        type="button"
        tabIndex={-1}
        aria-label={t("chat.whisper_to", { name })}
        onClick={() => game.chat.whisperTo(name)}
      >
        <bdi>{name}</bdi>
      </button>
    );
  return (
    <p key={line.id} class={style}>
      {tag && `${tag} `}
      {speaker}: <bdi>{text}</bdi>
    </p>
  );
}

/** The lines that were heard, and the form in which the player writes one. */
export function ChatBox(context: Context): VNode {
  const { chat } = context.game;
  const lines = useMemo(() => chat.lines.map((line) => renderLine(line, context)), [chat.lines]);
  const onKeyDown = ({ key, isComposing }: KeyboardEvent): unknown => key === "Enter" && !isComposing && chat.send();
  const choose = (channel: Channel): void => {
    chat.channel = channel;
    chat.focus();
  };
  return (
    <div id="chat" class={chat.unfolded ? "unfolded" : ""}>
      <div id="scroll" key={chat.unfolded}>
        <div id="lines" role="log">
          {lines}
        </div>
      </div>
      <div id="writing" class="row line">
        <Chooser
          id="channel"
          class={CHANNELS.get(chat.channel)}
          label={t("chat.channel")}
          value={chat.channel}
          choose={choose}
          options={[...CHANNELS].map(([channel, name]) => [channel, t(`channel.${name}`)])}
        />
        <input
          id="to"
          autocomplete="off"
          placeholder={t("chat.to")}
          aria-label={t("chat.recipient")}
          hidden={chat.channel !== Channel.WHISPER}
          value={chat.to}
          onInput={({ currentTarget }) => (chat.to = currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <input
          id="speech"
          autocomplete="off"
          enterkeyhint="send"
          placeholder={t("chat.hint")}
          aria-label={t("chat.line")}
          value={chat.draft}
          onInput={({ currentTarget }) => (chat.draft = currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <Button
          label={t("chat.earlier")}
          title={t("chat.earlier")}
          pressed={chat.unfolded}
          act={() => (chat.unfolded = !chat.unfolded)}
        >
          {chat.unfolded ? "▾" : "▴"}
        </Button>
      </div>
    </div>
  );
}
