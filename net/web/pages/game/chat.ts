import { type Action, Chat_Channel, type Client, Reason } from "@tickhold/client";
import { byId, fill, h } from "../shared/dom.js";
import { addLine, CHANNELS } from "./lines.js";
import { explain } from "./words.js";

/** The form in which the player writes a line, and chooses who hears it. */
export class ChatBox {
  readonly #channel = byId<HTMLSelectElement>("channel");
  readonly #to = byId<HTMLInputElement>("to");
  readonly #text = byId<HTMLInputElement>("speech");
  #whisperer = "";

  constructor(private readonly client: Client) {
    fill(this.#channel, ...[...CHANNELS].map(([channel, name]) => h("option", { value: String(channel) }, name)));
    this.#channel.onchange = () => this.#choose(Number(this.#channel.value));
    client.on("chat", ({ channel, from }) => {
      if (channel === Chat_Channel.WHISPER && from !== client.scene?.me?.name) this.#whisperer = from;
    });
    for (const input of [this.#to, this.#text]) {
      input.onkeydown = ({ key, isComposing }) => {
        if (key === "Enter" && !isComposing) void this.#send();
      };
    }
    byId("unfold").onclick = () => this.unfold(!this.unfolded);
  }

  get unfolded(): boolean {
    return byId("chat").classList.contains("unfolded");
  }

  focus(): void {
    this.#text.focus();
  }

  whisperTo(name: string): void {
    this.#to.value = name;
    this.#choose(Chat_Channel.WHISPER);
  }

  /** Begins a whisper to whoever sent the last one. */
  reply(): void {
    this.whisperTo(this.#whisperer);
  }

  /** Makes room to read and scroll the lines, or gives it back. */
  unfold(open: boolean): void {
    byId("unfold").ariaExpanded = String(open);
    byId("chat").classList.toggle("unfolded", open);
    byId("scroll").scrollTop = 0; // the latest line
  }

  #choose(channel: Chat_Channel): void {
    this.#channel.value = String(channel);
    this.#channel.className = CHANNELS.get(channel)?.toLowerCase() ?? "";
    this.#to.hidden = channel !== Chat_Channel.WHISPER;
    this.#firstBlank().focus();
  }

  #firstBlank(): HTMLInputElement {
    return this.#to.hidden || this.#to.value.trim() ? this.#text : this.#to;
  }

  /** A line that is refused stays in the form. */
  async #send(): Promise<void> {
    const [text, to, channel] = [this.#text.value, this.#to.value.trim(), Number(this.#channel.value)];
    const isCommand = text.startsWith("/");
    if (!text.trim()) return document.activeElement === this.#to ? this.focus() : this.#text.blur();
    if (!isCommand && this.#firstBlank() === this.#to) return this.#to.focus();
    for (const input of [this.#to, this.#text]) input.blur();
    const action: Action = isCommand ? { case: "say", value: text } : { case: "chat", value: { channel, text, to: this.#to.hidden ? "" : to } };
    const { refusal, waitMs } = await this.client.command(action);
    if (refusal !== Reason.NONE) return addLine("bad", explain(refusal, waitMs, action.case));
    if (this.#text.value === text) this.#text.value = "";
    if (/^\/(help|who)\b/i.test(text)) this.unfold(true);
  }
}
