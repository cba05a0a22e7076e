import { byId } from "../shared/dom.js";

const PANELS = ["nearby", "bag", "skills", "people"] as const;
export type Panel = (typeof PANELS)[number];

const isShort = (panel: Panel): boolean => panel === "nearby" || panel === "bag";

/** Shows a panel on the right, and hides those that it leaves no room for. */
export function openPanel(panel: Panel): void {
  for (const other of PANELS) if (innerWidth <= 600 || !isShort(panel) || !isShort(other)) byId(other).hidden = true;
  byId(panel).hidden = false;
}

export function togglePanel(panel: Panel): void {
  if (byId(panel).hidden) openPanel(panel);
  else byId(panel).hidden = true;
}
