import { byId, fill, h } from "../shared/dom.js";
import type { Shard } from "./api.js";

/** The phases of a tick, in order. */
const COLOURS = {
  move: "#64aef2",
  input: "#e8b84a",
  timers: "#c58bf2",
  search: "#ef8f62",
  views: "#63c174",
  send: "#5fc9c0",
};

export function describeTicks({ recent, stalled, inbox, degradation }: Shard, budget: number): string {
  if (stalled) return "It is stalled: its tick has run for over 2 s.";
  if (!recent) return "It is asleep, with no tick in the last 10 s.";
  const times = `p99 ${recent.p99_ms.toFixed(2)} ms, worst ${recent.worst_ms.toFixed(2)} ms`;
  const counts = `${recent.ticks} ticks, ${recent.late} late`;
  const level = degradation ? ` It is overloaded, and has lowered its view rate to level ${degradation} of 4.` : "";
  return `Last 10 s: ${counts}; ${times}, of ${Number(budget.toFixed(1))} ms. Inbox ${inbox}.${level}`;
}

/** Shows how long the watched shard's ticks take, and which phases the time goes to. */
export function showTicks(shard: Shard | undefined, budget: number): void {
  byId("ticks").hidden = !shard;
  if (!shard) return;
  byId("tick-times").textContent = describeTicks(shard, budget);
  const times = shard.recent?.phase_ms ?? {};
  const total = Object.values(times).reduce((sum, ms) => sum + ms, 0);
  const phases = (total > 0 ? Object.entries(COLOURS) : []).map(([name, colour]) => {
    const percent = (100 * (times[name] ?? 0)) / total;
    const [part, dot] = [h("div", { title: `${name}: ${(times[name] ?? 0).toFixed(3)} ms a tick` }), h("i")];
    part.style.width = `${percent}%`;
    part.style.background = dot.style.background = colour;
    return { part, label: h("span", {}, dot, `${name} ${percent.toFixed(0)}%`) };
  });
  fill(byId("phase-bar"), ...phases.map(({ part }) => part));
  fill(byId("phases"), total > 0 && `Mean ${total.toFixed(2)} ms:`, ...phases.map(({ label }) => label));
}
