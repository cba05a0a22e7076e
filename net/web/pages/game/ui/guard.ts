// A click must do what was under the pointer when the player aimed. These rules hold for every control of the page.

/** How many milliseconds it takes to notice that something else is under the pointer. */
const REACTION = 450;
const VISIT = 4000;
const CONTROLS = "button, select, input, textarea, label, #world";

const shield = Object.assign(document.createElement("div"), { id: "shield", hidden: true });
/** Where the mouse rests, or where a finger last was, and what it was aimed at. */
let aim: { x: number; y: number; until: number; control: Element | null; meaning: string } | undefined;
/** The same place, but a finger is remembered for longer, as it may come back for the next row. */
let visit = { x: 0, y: 0, time: -Infinity, stays: false };
let pressed: Element | null = null;
let shieldedUntil = 0;

const controlOf = (target: unknown): Element | null => (target instanceof Element ? target.closest(CONTROLS) : null);

/** A control's meaning is its data-means, or else its label without the numbers, which may be counting. */
function meaningOf(control: Element | null): string {
  if (!(control instanceof HTMLButtonElement)) return "";
  return control.dataset.means ?? (control.ariaLabel ?? control.textContent ?? "").replace(/\d+/g, "");
}

function controlAt(x: number, y: number): Element | null {
  return controlOf(document.elementsFromPoint(x, y).find((element) => element !== shield));
}

/** Call it after changing the page. If another control has come under the pointer, it takes no click for a moment. */
export function checkPointer(): void {
  if (performance.now() >= shieldedUntil) shield.hidden = true;
  if (!aim || performance.now() > aim.until) return;
  const control = controlAt(aim.x, aim.y);
  const meaning = meaningOf(control);
  if (control === aim.control && meaning === aim.meaning) return;
  Object.assign(aim, { control, meaning });
  pressed = null;
  if (!control) return;
  Object.assign(shield.style, { left: `${aim.x}px`, top: `${aim.y}px` });
  shield.hidden = false;
  shieldedUntil = performance.now() + REACTION;
  setTimeout(checkPointer, REACTION + 10);
}

function follow({ clientX: x, clientY: y, pointerType, type, target }: PointerEvent): void {
  const control = target === shield || type === "pointerup" ? controlAt(x, y) : controlOf(target);
  const lifted = type === "pointerup" && pointerType !== "mouse";
  aim = { x, y, until: lifted ? performance.now() + REACTION : Infinity, control, meaning: meaningOf(control) };
  visit = { x, y, time: performance.now(), stays: pointerType === "mouse" };
}

/** Reports whether the pointer has lately been over an element. With resting, a mouse that lies still there counts. */
export function isPointedAt(element: Element, resting: boolean): boolean {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const counts = (resting && visit.stays) || performance.now() < visit.time + VISIT;
  return counts && visit.x >= left && visit.x <= right && visit.y >= top && visit.y <= bottom;
}

export function guardClicks(): void {
  document.body.append(shield);
  shield.onmousedown = (event) => event.preventDefault(); // which would move the focus
  const first = { capture: true };
  for (const type of ["pointerdown", "pointermove", "pointerup"] as const) addEventListener(type, follow, first);
  for (const type of ["pointercancel", "wheel"]) addEventListener(type, () => (aim = undefined), first);
  addEventListener("pointerdown", ({ target }) => (pressed = controlOf(target)), first);
  addEventListener(
    "click",
    (event) => {
      const control = controlOf(event.target);
      if (event.detail === 0 || !(control instanceof HTMLButtonElement)) return; // it came from the keyboard
      // A browser gives a tap to whatever is there when the finger lifts.
      if (control !== pressed) {
        event.preventDefault();
        event.stopPropagation();
      }
      // A button that was clicked must not keep the space bar.
      if (!control.closest("dialog")) control.blur();
    },
    first,
  );
  // A key that is held must not press one button after another.
  addEventListener(
    "keydown",
    (event) => {
      if (event.repeat && event.key === "Enter" && event.target instanceof HTMLButtonElement) event.preventDefault();
    },
    first,
  );
}
