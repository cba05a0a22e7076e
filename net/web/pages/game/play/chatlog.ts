import { type Action, type Chat, Chat_Channel, Reason, Trade_Stage } from "@tickhold/client";
import { byId } from "../../shared/dom.js";
import type { Game } from "../game.js";
import { explain, explainRebuff, t } from "../text.js";

const MAX_LINES = 200;
/** As many characters as the server takes in a line. */
const MAX_LENGTH = 256;

/** Something that was said, or a note in the style of a class. */
export type Line = { id: number } & ({ chat: Chat } | { style: string; text: string });

/** What the character has heard, and the line that the player is writing. */
export class ChatLog {
  lines: Line[] = [];
  channel = Chat_Channel.LOCAL;
  to = "";
  draft = "";
  /** Whether the lines have room to be read and scrolled. */
  unfolded = false;

  #count = 0;
  #whisperer = "";
  #sending = false;
  /** The line that was last accepted, which may yet be rebuffed. */
  #sent = { seq: 0, text: "" };
  /** A rebuff may come before the answer that accepts its line. */
  #rebuffed = 0;

  constructor(private readonly game: Game) {
    game.on("chat", (chat) => {
      if (chat.channel === Chat_Channel.WHISPER && chat.from !== game.client.scene?.me?.name)
        this.#whisperer = chat.from;
      this.#add({ id: this.#count++, chat });
    });
    game.on("token", () => (this.#sent.seq = this.#rebuffed = 0));
    game.on("rebuff", (rebuff) => {
      const { seq } = rebuff;
      this.#rebuffed = seq;
      if (seq && seq === this.#sent.seq) this.draft ||= this.#sent.text;
      this.note("bad", explainRebuff(rebuff));
    });
    game.on("event", ({ what }) => {
      if (what.case === "notice") this.note("notice", what.value);
      if (what.case === "announcement") this.note("bad", what.value);
      if (what.case === "trade" && what.value.stage === Trade_Stage.DONE) this.note("dim", t("trade.done"));
      if (what.case === "trade" && what.value.stage === Trade_Stage.CALLED_OFF) this.note("dim", t("trade.off"));
    });
  }

  get lacksRecipient(): boolean {
    return this.channel === Chat_Channel.WHISPER && !this.to.trim();
  }

  note(style: string, text: string): void {
    this.#add({ id: this.#count++, style, text });
  }

  /** Puts the caret in the first box that needs filling. */
  focus(): void {
    byId("to").hidden = this.channel !== Chat_Channel.WHISPER;
    byId(this.lacksRecipient ? "to" : "speech").focus();
    this.game.refresh();
  }

  whisperTo(name: string): void {
    [this.channel, this.to] = [Chat_Channel.WHISPER, name];
    this.focus();
  }

  /** Begins a whisper to whoever sent the last one. */
  reply(): void {
    this.whisperTo(this.#whisperer);
  }

  /** Sends the draft, which stays if it is refused. */
  async send(): Promise<void> {
    const { draft, channel } = this;
    const text = draft.trim();
    const [isCommand, length] = [text.startsWith("/"), [...text].length];
    if (length > MAX_LENGTH) return this.note("bad", t("chat.too_long", { length, most: MAX_LENGTH }));
    if (text ? !isCommand && this.lacksRecipient : document.activeElement === byId("to")) return this.focus();
    for (const id of ["to", "speech"]) byId(id).blur();
    if (!text || this.#sending) return;
    const to = channel === Chat_Channel.WHISPER ? this.to.trim() : "";
    const action: Action = isCommand ? { case: "say", value: text } : { case: "chat", value: { channel, text, to } };
    this.#sending = true;
    const { seq, refusal, waitMs } = await this.game.client.command(action);
    this.#sending = false;
    if (refusal !== Reason.NONE) return this.note("bad", explain(refusal, waitMs, action.case));
    this.#sent = { seq, text: draft };
    if (this.draft === draft && this.#rebuffed !== seq) this.draft = "";
    if (/^\/(help|who)\b/i.test(text)) this.unfolded = true;
    this.game.refresh();
  }

  #add(line: Line): void {
    this.lines = [...this.lines.slice(1 - MAX_LINES), line];
    this.game.refresh();
  }
}
