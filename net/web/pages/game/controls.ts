import { type Client, Kind } from "@tickhold/client";
import { byId } from "../shared/dom.js";
import type { ChatBox } from "./chat.js";
import { type Panel, togglePanel } from "./panels.js";
import type { Pilot } from "./pilot.js";
import { useSlot } from "./quickbar.js";
import { KEYS } from "./skills.js";
import type { Stage } from "./stage.js";

// By position on the keyboard, whatever its layout.
const DIRECTIONS: Record<string, [number, number] | undefined> = {
  KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0],
  ArrowUp: [0, -1], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowRight: [1, 0],
};

export function bindControls(client: Client, pilot: Pilot, stage: Stage, chat: ChatBox): void {
  const held = new Set<string>();
  const steer = (): void => {
    const sum = (axis: 0 | 1): number => Math.sign([...held].reduce((total, key) => total + (DIRECTIONS[key]?.[axis] ?? 0), 0));
    pilot.steer({ x: sum(0), y: sum(1) });
  };
  // Everyone arrives standing. One who has crossed an edge with a key held walks on.
  let left = client.scene;
  client.on("arrival", () => {
    const crossed = left?.map?.data.edges.some((edge) => edge.to?.map === client.scene?.arrival.map);
    left = client.scene;
    if (crossed && held.size > 0) steer();
  });
  const talk = (): void => {
    const [npc] = pilot.nearest((figure) => figure.kind === Kind.NPC);
    if (npc) pilot.approach(npc);
  };
  const toggler = (panel: Panel): (() => void) => (byId(`show-${panel}`).onclick = () => togglePanel(panel));
  const shortcuts: Record<string, (() => unknown) | undefined> = {
    Space: () => pilot.fight(),
    KeyE: () => pilot.gather(),
    KeyT: talk,
    KeyB: toggler("bag"),
    KeyN: toggler("nearby"),
    KeyK: toggler("skills"),
    KeyP: toggler("people"),
    KeyR: () => chat.reply(),
    Enter: () => chat.focus(),
    Escape: () => (chat.unfolded ? chat.unfold(false) : pilot.deselect()),
    ...Object.fromEntries(KEYS.map((key, slot) => [`Digit${key}`, () => useSlot(client, slot, pilot)])),
  };

  addEventListener("keydown", (event) => {
    const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    if (typing && event.code === "Escape") event.target.blur();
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
  addEventListener("click", (event) => event.detail > 0 && event.target instanceof Element && event.target.closest("button")?.blur());

  byId("world").onpointerdown = (event) => {
    const at = stage.toWorld(event.offsetX, event.offsetY);
    const figure = stage.figureAt(at);
    if (figure) pilot.approach(figure);
    else pilot.walk(at);
  };
}
