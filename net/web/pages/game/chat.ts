import { type Client, Reason, Trade_Stage } from "@tickhold/client";
import { byId, h } from "../shared/dom.js";
import type { Pilot } from "./pilot.js";

const MAX_LINES = 40;

function addLine(className: string, ...parts: (Node | string)[]): void {
  const lines = byId("lines");
  lines.append(h("p", { className }, ...parts));
  if (lines.children.length > MAX_LINES) lines.firstElementChild?.remove();
}

export function showChat(client: Client, pilot: Pilot): void {
  client.on("event", ({ what }) => {
    if (what.case === "speech") addLine("", h("b", {}, h("bdi", {}, what.value.name)), ": ", h("bdi", {}, what.value.text));
    if (what.case === "notice") addLine("notice", what.value);
    if (what.case === "announcement") addLine("bad", what.value);
    if (what.case === "trade" && what.value.stage === Trade_Stage.DONE) addLine("dim", "The trade is done.");
    if (what.case === "trade" && what.value.stage === Trade_Stage.CALLED_OFF) addLine("dim", "The trade is off.");
  });
  const input = byId<HTMLInputElement>("speech");
  input.onkeydown = (event) => void (event.key === "Escape" && input.blur());
  byId("chat").onsubmit = (event) => {
    event.preventDefault();
    input.blur();
    if (!input.value.trim()) return;
    void pilot.order({ case: "say", value: input.value }).then(({ refusal }) => refusal === Reason.NONE && (input.value = ""));
  };
}
