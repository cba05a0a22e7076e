import { byId, h, refresh } from "../shared/dom.js";
import { get, type LogEntry } from "./api.js";

const LINES = 50;

export const dateAndTime = (time: number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "short", timeStyle: "medium" });

function row({ time, actor, via, text, outcome }: LogEntry): HTMLElement {
  return h(
    "tr",
    {},
    h("td", { className: "dim" }, dateAndTime(time)),
    h("td", {}, actor, h("span", { className: "dim" }, ` by ${via}`)),
    h("td", { className: outcome === "ok" ? "" : "bad" }, text),
  );
}

/** Shows what operators and game masters have done, the latest first, as far as it matches the filter. */
export async function updateLog(): Promise<void> {
  const filter = byId<HTMLInputElement>("log-filter").value.trim();
  const entries = await get<LogEntry[]>(`log?count=${LINES}&filter=${encodeURIComponent(filter)}`);
  const none = filter ? "None of the latest 10,000 entries matches." : "Nothing yet.";
  refresh(byId("log"), [entries, none], () => [
    entries.length > 0 ? h("table", {}, ...entries.toReversed().map(row)) : h("p", { className: "dim" }, none),
  ]);
}
