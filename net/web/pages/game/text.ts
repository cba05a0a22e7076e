// Turns the table of words into text.
import { type Action, label, Reason, type Rebuff, Refusal, UNITS_PER_CELL } from "@tickhold/client";
import { settings } from "./settings.js";
import { type Word, WORDS } from "./words.js";

type Values = Record<string, string | number | bigint | undefined>;

/** The longest wait that an answer can give, which a mute with no end has. */
const LONGEST_WAIT = 2 ** 32 - 1;

const TABLES = settings.languages.map(({ language, words }) => ({
  plurals: new Intl.PluralRules(language),
  words: new Map(Object.entries(words ?? {})),
}));

const isOwnWord = (key: string): key is Word => Object.hasOwn(WORDS, key);
const split = (text: string): string[] => text.split(/\{(\w+)\}/);

/** Returns the value that chooses a plural form: the count, or else the first number that a text has. */
function countIn(text: string, values: Values): number {
  const names = ["count", ...split(text).filter((_, i) => i % 2)];
  return Number(names.map((name) => values[name]).find((value) => value !== undefined && typeof value !== "string"));
}

/** Splits a text of the world's tables, or else of the page's own, so that each odd part is the name of a value. */
export function partsOf(key: string, values: Values): string[] {
  const own = isOwnWord(key) ? WORDS[key] : undefined;
  for (const { plurals, words } of TABLES) {
    const forms = words.get(key);
    if (forms) return split(forms[plurals.select(countIn(own ?? forms.other, values))] ?? forms.other);
  }
  return split(own ?? key);
}

/** Returns a text with each {name} replaced by its value. A key that no table has is its own text. */
export function textOf(key: string, values: Values = {}): string {
  return partsOf(key, values)
    .map((part, i) => (i % 2 ? String(values[part] ?? "") : part))
    .join("");
}

/** It is {@link textOf} for the keys that the page's own table has. */
export const t: (word: Word, values?: Values) => string = textOf;

/** Returns the first of some keys that the world's best table for them has. */
function findWorldWord(...keys: string[]): string | undefined {
  return TABLES.flatMap(({ words }) => keys.filter((key) => words.has(key)))[0];
}

/** A general text in the player's language is better than a special one in English. */
export function findWord(...keys: string[]): string | undefined {
  return findWorldWord(...keys) ?? keys.find(isOwnWord);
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

/** Returns the name of something that the protocol knows only by its kind. */
export function nameFor(group: "choice" | "faction" | "slot", kind: string): string {
  const word = findWorldWord(`${group}.${kind}`);
  const named = group === "faction" && Object.hasOwn(settings.factions, kind) && settings.factions[kind];
  return word ? textOf(word) : fromKind(named || kind);
}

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
  const text = textOf(word ?? "refused.unknown", { reason: fromKind(name) });
  return timed ? t("refused.wait", { text, time: duration(waitMs) }) : text;
}

/** In English the server's own words are used, as they name names. A world's table takes their place. */
function explainDetail(key: string, reason: Reason, message: string): string {
  const detail = message && `${message.charAt(0).toUpperCase()}${message.slice(1).replace(/\.$/, "")}.`;
  const word = findWorldWord(key, `reason.${label(reason)}`);
  if (word) return textOf(word, { detail });
  return isOwnWord(key) ? detail || t(key) : explain(reason);
}

/** Says why a line of chat or a petition came to nothing. */
export const explainRebuff = ({ reason, detail }: Rebuff): string =>
  explainDetail(`rebuff.${label(reason)}`, reason, detail);

/** A refusal whose reason alone would mislead. */
export class Trouble extends Refusal {
  constructor(
    readonly word: Word,
    { reason, message }: Refusal,
  ) {
    super(reason, message);
  }
}

/** Says why a request failed or a connection ended. */
export function explainTrouble(why: unknown): string {
  if (!(why instanceof Refusal)) return t("refused.unknown", { reason: String(why) });
  if (why.reason === Reason.SESSION_OVER) return t("trouble.session_over");
  const key = why instanceof Trouble ? why.word : `trouble.${label(why.reason)}`;
  return explainDetail(key, why.reason, why.message);
}
