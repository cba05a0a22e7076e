import { begin, byId, h } from "../shared/dom.js";
import type { Sample } from "./api.js";

/** How many samples the server keeps: five minutes. */
const SPAN = 150;

const charts = (
  [
    ["online", "Online", 0, "", "#64aef2"],
    ["cores", "CPU", 2, " cores", "#c58bf2"],
    ["tick_p99_ms", "Tick p99", 2, " ms", "#63c174"],
    ["tick_worst_ms", "Worst tick", 2, " ms", "#5fc9c0"],
    ["late_ticks_per_s", "Late ticks", 1, " a second", "#ef6b62"],
    ["handoffs_per_s", "Handoffs", 1, " a second", "#e8b84a"],
    ["save_lag_ms", "Save lag", 0, " ms", "#ef8f62"],
  ] as const
).map(([key, title, digits, unit, colour]) => {
  const [value, canvas] = [h("b"), h("canvas", { ariaLabel: `${title}, over five minutes` })];
  byId("charts").append(
    h(
      "div",
      { className: "card" },
      h("h2", {}, title),
      h("div", {}, value, h("span", { className: "dim" }, unit)),
      canvas,
    ),
  );
  return { key, digits, colour, value, canvas };
});

export function showCharts(samples: Sample[], budget: number): void {
  const limits: Partial<Sample> = { tick_p99_ms: budget, tick_worst_ms: budget, late_ticks_per_s: 0 };
  for (const { key, digits, colour, value, canvas } of charts) {
    const values = samples.map((sample) => sample[key]);
    const most = Math.max(...values, 10 ** -digits);
    value.textContent = values.at(-1)?.toFixed(digits) ?? "–";
    value.className = (values.at(-1) ?? 0) > (limits[key] ?? Infinity) ? "bad" : "";

    const { context, width, height } = begin(canvas);
    const span = Math.min(SPAN, Math.max(values.length, 30));
    const xOf = (i: number): number => width - ((values.length - 1 - i) * width) / (span - 1);
    const line = new Path2D();
    for (const [i, v] of values.entries()) line.lineTo(xOf(i), height - 1 - (v / most) * (height - 16));
    Object.assign(context, {
      strokeStyle: colour,
      fillStyle: `${colour}30`,
      lineWidth: 1.5,
      font: "10px system-ui, sans-serif",
    });
    context.stroke(line);
    line.lineTo(width, height);
    line.lineTo(xOf(0), height);
    context.fill(line);
    context.fillStyle = "#9aa5b8";
    context.fillText(`peak ${Math.max(...values, 0).toFixed(digits)} in ${Math.round(span / 30)} min`, 0, 10);
  }
}
