// Turns the table of words into text.
import { type Action, label, Reason, Refusal, UNITS_PER_CELL } from "@tickhold/client";
import { type Word, WORDS } from "./words.js";

type Values = Record<string, string | number | bigint | undefined>;

/** The longest wait that an answer can give, which a mute with no end has. */
const LONGEST_WAIT = 2 ** 32 - 1;

/** Splits a text of the table so that each odd part is the name of a value. */
export const partsOf = (word: Word): string[] => WORDS[word].split(/\{(\w+)\}/);

/** Returns a text of the table, with each {name} replaced by its value. */
export function t(word: Word, values: Values = {}): string {
  return partsOf(word)
    .map((part, i) => (i % 2 ? String(values[part] ?? "") : part))
    .join("");
}

/** Returns the first of some keys that the table has. */
export function findWord(...keys: string[]): Word | undefined {
  return keys.find((key): key is Word => Object.hasOwn(WORDS, key));
}

/** Returns a time in the largest unit that suits it, rounded up. */
export function duration(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 100) return t("time.seconds", { count: seconds });
  if (seconds < 6000) return t("time.minutes", { count: Math.ceil(seconds / 60) });
  if (seconds < 48 * 3600) return t("time.hours", { count: Math.ceil(seconds / 3600) });
  return t("time.days", { count: Math.ceil(seconds / 86_400) });
}

export const rounded = (value: number): number => Math.round(100 * value) / 100;
export const signed = (value: number): string => `${value < 0 ? "−" : "+"}${rounded(Math.abs(value))}`;
export const inCells = (units: number): number => Math.round((10 * units) / UNITS_PER_CELL) / 10;

/** Makes readable the kind of something whose name is not known. */
export const fromKind = (kind: string): string => kind.replaceAll("_", " ");

/** Joins short facts so that a line breaks only between them. */
export function facts(...all: (string | false | 0 | undefined)[]): string {
  return all.flatMap((fact) => (fact ? [fact.replaceAll(" ", "\u00a0")] : [])).join("\u00a0· ");
}

/** Says why a command was refused, or came to nothing. */
export function explain(reason: Reason, waitMs = 0, command?: Action["case"]): string {
  const name = label(reason);
  const timed = waitMs > 0 && waitMs < LONGEST_WAIT;
  if (reason === Reason.MUTED && timed) return t("refused.muted_for", { time: duration(waitMs) });
  const word = findWord(`reason.${command === "say" ? "chat" : command}.${name}`, `reason.${name}`);
  const text = t(word ?? "refused.unknown", { reason: fromKind(name) });
  return timed ? t("refused.wait", { text, time: duration(waitMs) }) : text;
}

/** Says why a request failed or a connection ended. The server's words are used where they hold more than a reason. */
export function explainTrouble(why: unknown): string {
  if (!(why instanceof Refusal)) return t("refused.unknown", { reason: String(why) });
  const word = findWord(`trouble.${label(why.reason)}`);
  const detail = `${why.message.charAt(0).toUpperCase()}${why.message.slice(1).replace(/\.$/, "")}.`;
  return word ? t(word, { detail }) : explain(why.reason);
}
