import { Kind } from "@tickhold/client";
import { byId } from "../shared/dom.js";
import { isAlive, type Pilot } from "./pilot.js";
import type { Stage } from "./stage.js";

// By position on the keyboard, whatever its layout.
const DIRECTIONS: Record<string, [number, number] | undefined> = {
  KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0],
  ArrowUp: [0, -1], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowRight: [1, 0],
};

function toggle(panel: string, other: string): void {
  byId(panel).hidden = !byId(panel).hidden;
  if (innerWidth <= 600) byId(other).hidden = true; // there is room for one
}

export function bindControls(pilot: Pilot, stage: Stage): void {
  const held = new Set<string>();
  const steer = (): void => {
    const sum = (axis: 0 | 1): number => Math.sign([...held].reduce((total, key) => total + (DIRECTIONS[key]?.[axis] ?? 0), 0));
    pilot.steer({ x: sum(0), y: sum(1) });
  };
  const approach = (kind: Kind): void => {
    const [nearest] = pilot.nearest((figure) => figure.kind === kind && isAlive(figure));
    if (nearest) pilot.approach(nearest);
  };
  const shortcuts: Record<string, (() => void) | undefined> = {
    Space: () => approach(Kind.MOB),
    KeyE: () => approach(Kind.LOOT),
    KeyT: () => approach(Kind.NPC),
    KeyB: (byId("show-bag").onclick = () => toggle("bag", "nearby")),
    KeyN: (byId("show-nearby").onclick = () => toggle("nearby", "bag")),
    Enter: () => byId("speech").focus(),
  };

  addEventListener("keydown", (event) => {
    const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    const pressing = event.target instanceof HTMLButtonElement && (event.code === "Space" || event.code === "Enter");
    if (typing || pressing || event.ctrlKey || event.metaKey || event.altKey || !(DIRECTIONS[event.code] ?? shortcuts[event.code])) return;
    event.preventDefault();
    if (event.repeat) return;
    shortcuts[event.code]?.();
    if (DIRECTIONS[event.code] && held.add(event.code)) steer();
  });
  addEventListener("keyup", (event) => held.delete(event.code) && steer());
  addEventListener("blur", () => {
    if (held.size === 0) return;
    held.clear(); // their keyup goes elsewhere
    steer();
  });
  // A button that was clicked must not keep the space bar.
  addEventListener("click", (event) => event.detail > 0 && event.target instanceof HTMLButtonElement && event.target.blur());

  byId("world").onpointerdown = (event) => {
    const at = stage.toWorld(event.offsetX, event.offsetY);
    const figure = stage.figureAt(at);
    if (figure) pilot.approach(figure);
    else pilot.walk(at);
  };
}
