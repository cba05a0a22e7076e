import { type Figure, Kind } from "@tickhold/client";
import { byId } from "../../shared/dom.js";
import { isUsable } from "../draw/objects.js";
import type { Context, Game } from "../game.js";
import { triggerSlot } from "../panels/quickbar.js";
import { SLOT_KEYS } from "../panels/skills.js";

// By position on the keyboard, whatever its layout.
// prettier-ignore
const DIRECTIONS: Record<string, [number, number] | undefined> = {
  KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0],
  ArrowUp: [0, -1], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowRight: [1, 0],
};

/** Reports whether a world's module may not take a key. */
export const isReserved = (code: string): boolean => !!DIRECTIONS[code] || ["Escape", "Enter", "Tab"].includes(code);

/** Escape undoes one thing at a time. */
function escape(context: Context): void {
  const { game, scene, me } = context;
  if (game.pilot.aiming) game.pilot.aiming = undefined;
  else if (game.chat.unfolded) game.chat.unfolded = false;
  else if (scene.activity(me)) void game.pilot.order({ case: "cancel", value: {} });
  else if (!game.windows.closeLatest(context)) game.pilot.deselect();
}

/** Returns what the key with a code does. */
function shortcutOf(code: string, context: Context): (() => unknown) | undefined {
  const { pilot, chat, windows, panels, module } = context.game;
  const added = module.keys.get(code);
  if (added) return () => added(context);
  const visit = (suits: (figure: Figure) => boolean): void =>
    pilot
      .nearest(suits)
      .slice(0, 1)
      .forEach((figure) => pilot.approach(figure));
  const panel = panels.find(({ menu }) => menu && `Key${menu.key}` === code);
  const slot = SLOT_KEYS.findIndex((key) => `Digit${key}` === code);
  if (panel) return () => windows.toggle(panel, context);
  if (slot >= 0) return () => triggerSlot(context, slot);
  return {
    Space: () => pilot.fight(),
    KeyE: () => pilot.gather(),
    KeyF: () => visit((figure) => isUsable(context.scene, figure)),
    KeyT: () => visit((figure) => figure.kind === Kind.NPC),
    KeyR: () => chat.reply(),
    Enter: () => chat.focus(),
    Escape: () => escape(context),
  }[code];
}

function bindKeys(game: Game): void {
  const { client, pilot, signal } = game;
  const held = new Set<string>();
  const steer = (): void => {
    const sum = (axis: 0 | 1): number =>
      Math.sign([...held].reduce((total, key) => total + (DIRECTIONS[key]?.[axis] ?? 0), 0));
    pilot.steer({ x: sum(0), y: sum(1) });
  };
  // An arrival, a push and a hold each stop the character. With a key still held, it walks on.
  let stopped = false;
  game.on("arrival", () => (stopped = true));
  game.on(
    "event",
    ({ what }) => (stopped ||= what.case === "push" && what.value.target === client.scene?.arrival.self),
  );
  game.on("view", () => {
    const { stunned, rooted } = client.scene?.me?.appearance ?? {};
    if (stopped && !stunned && !rooted && held.size > 0) steer();
    stopped = !!(stunned || rooted);
  });

  addEventListener(
    "keydown",
    (event) => {
      const { target, code } = event;
      const { context } = game;
      if (!context || !(target instanceof HTMLElement) || event.isComposing || document.querySelector("dialog")) return;
      if (target.matches("input, select, textarea") && (code !== "Escape" || target.closest("#chat"))) {
        if (code === "Escape") target.blur();
        return;
      }
      const pressing = target.matches("button, summary") && (code === "Space" || code === "Enter");
      const shortcut = shortcutOf(code, context);
      if (pressing || event.ctrlKey || event.metaKey || event.altKey || !(DIRECTIONS[code] ?? shortcut)) return;
      event.preventDefault();
      if (event.repeat) return;
      shortcut?.();
      if (DIRECTIONS[code] && held.add(code)) steer();
      game.refresh();
    },
    { signal },
  );
  addEventListener("keyup", (event) => held.delete(event.code) && steer(), { signal });
  addEventListener(
    "blur",
    () => {
      if (held.size === 0) return;
      held.clear(); // their keyup goes elsewhere
      steer();
    },
    { signal },
  );
}

function bindPointer(game: Game): void {
  const { pilot, stage, signal } = game;
  const world = byId("world");
  const pointOf = ({ offsetX: x, offsetY: y }: PointerEvent): { x: number; y: number } => ({ x, y });
  world.addEventListener(
    "pointerdown",
    (event) => {
      if (event.button !== 0) return;
      const at = stage.toWorld(pointOf(event));
      pilot.click(at, stage.figureAt(at));
    },
    { signal },
  );
  world.addEventListener(
    "pointermove",
    (event) => (pilot.mouse = event.pointerType === "mouse" ? pointOf(event) : undefined),
    { signal },
  );
  world.addEventListener("pointerleave", () => (pilot.mouse = undefined), { signal });
  addEventListener("pointerdown", ({ target }) => game.tip?.anchor.contains(target as Node) || (game.tip = undefined), {
    signal,
  });
  addEventListener("click", () => game.refresh(), { signal });
}

export function bindControls(game: Game): void {
  bindKeys(game);
  bindPointer(game);
}
