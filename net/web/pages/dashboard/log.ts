import { byId, h, refresh } from "../shared/dom.js";
import type { Deed } from "./api.js";

function row({ time, actor, via, request, body, outcome }: Deed): HTMLElement {
  return h(
    "tr",
    {},
    h("td", { className: "dim" }, new Date(time).toLocaleString(undefined, { dateStyle: "short", timeStyle: "medium" })),
    h("td", {}, actor, h("span", { className: "dim" }, ` by ${via}`)),
    h("td", {}, request, " ", h("span", { className: "dim" }, body)),
    h("td", { className: outcome === "ok" ? "" : "bad" }, outcome),
  );
}

/** Shows what operators and game masters have done, the latest first. */
export function showLog(deeds: Deed[]): void {
  refresh(byId("log"), deeds, () => [deeds.length > 0 ? h("table", {}, ...deeds.toReversed().map(row)) : h("p", { className: "dim" }, "Nothing yet.")]);
}
