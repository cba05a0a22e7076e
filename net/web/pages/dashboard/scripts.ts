import { byId, h, refresh } from "../shared/dom.js";
import { call, type ScriptError } from "./api.js";
import { dateAndTime } from "./log.js";

type Row = ReturnType<typeof newRow>;

/** By place. A row changes in place, so that its traceback stays open while the line goes on failing. */
let rows = new Map<string, Row>();

function newRow(place: string): { element: HTMLElement; show: (error: ScriptError) => void } {
  const [text, detail, calls] = [h("span"), h("span", { className: "dim" }), h("pre")];
  const element = h("details", {}, h("summary", {}, h("code", {}, place), " ", text, " ", detail), calls);
  const show = ({ message, count, time, map, traceback }: ScriptError): void => {
    refresh(text, message, () => [message]);
    refresh(calls, traceback, () => [traceback ?? "It has no traceback."]);
    detail.textContent = `· ${count === 1 ? "once" : `${count} times`}, last on ${map} at ${dateAndTime(time)}`;
  };
  return { element, show };
}

/** Shows each line of the game's code that has failed, in the order of the files. */
export async function updateScriptErrors(): Promise<void> {
  let gaps = "";
  const warn = (text: string): string => (gaps = `This is not the whole realm: ${text}`);
  const errors = await call<ScriptError[]>("GET", "script-errors", undefined, warn);
  const fresh = new Map<string, Row>();
  for (const error of errors.toSorted((a, b) => a.file.localeCompare(b.file) || a.line - b.line)) {
    const place = error.line > 0 ? `${error.file}:${error.line}` : error.file;
    const row = rows.get(place) ?? newRow(place);
    row.show(error);
    fresh.set(place, row);
  }
  rows = fresh;
  byId("script-gaps").textContent = gaps;
  refresh(byId("script-errors"), [...rows.keys()], () =>
    rows.size > 0
      ? [...rows.values()].map(({ element }) => element)
      : [h("p", { className: "dim" }, "None since the start.")],
  );
}
