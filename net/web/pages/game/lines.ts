import { type Chat, Chat_Channel, type Client, Trade_Stage } from "@tickhold/client";
import { byId, h } from "../shared/dom.js";
import { explain } from "./words.js";

const MAX_LINES = 200;

/** The name of each channel, in the order of the chooser. In lower case it is the class that colours it. */
export const CHANNELS = new Map([
  [Chat_Channel.LOCAL, "Say"], [Chat_Channel.PARTY, "Party"], [Chat_Channel.GUILD, "Guild"],
  [Chat_Channel.MAP, "Map"], [Chat_Channel.REALM, "Realm"], [Chat_Channel.WHISPER, "Whisper"],
]);

export function addLine(className: string, ...parts: (Node | string | false)[]): void {
  const lines = byId("lines");
  lines.append(h("p", { className }, ...parts));
  if (lines.children.length > MAX_LINES) lines.firstElementChild?.remove();
}

/** Writes down all that the character hears. A click on a name calls whisperTo. */
export function showLines(client: Client, whisperTo: (name: string) => void): void {
  const addChat = ({ channel, from, to, text }: Chat): void => {
    const [title, own] = [CHANNELS.get(channel) ?? "Say", from === client.scene?.me?.name];
    const whisper = channel === Chat_Channel.WHISPER;
    const name = whisper && own ? to : from;
    const tag = whisper ? (own ? "To " : "From ") : channel !== Chat_Channel.LOCAL && `[${title}] `;
    const speaker = own && !whisper ? h("b") : h("button", { type: "button", tabIndex: -1, ariaLabel: `Whisper to ${name}`, onclick: () => whisperTo(name) });
    speaker.append(h("bdi", {}, name));
    addLine(title.toLowerCase(), tag, speaker, ": ", h("bdi", {}, text));
  };
  client.on("chat", addChat);
  client.on("rebuff", ({ reason, detail }) => addLine("bad", detail || explain(reason)));
  client.on("event", ({ what }) => {
    if (what.case === "notice") addLine("notice", what.value);
    if (what.case === "announcement") addLine("bad", what.value);
    if (what.case === "trade" && what.value.stage === Trade_Stage.DONE) addLine("dim", "The trade is done.");
    if (what.case === "trade" && what.value.stage === Trade_Stage.CALLED_OFF) addLine("dim", "The trade is off.");
  });
}
