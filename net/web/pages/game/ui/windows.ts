import type { Context } from "../game.js";
import { isClosable, isManual, type Panel } from "./panel.js";

/** The same query chooses the layout in layout.css. */
export const smallScreen = matchMedia("(max-width: 899px), (max-height: 519px)");

/** Which windows are open. The dock shows the latest two, or on a small screen the latest. */
export class Windows {
  /** The latest is last. */
  #open: Panel[] = [];

  constructor(private readonly panels: Panel[]) {}

  get shown(): Panel[] {
    return this.#open.slice(smallScreen.matches ? -1 : -2);
  }

  /** A window opened by hand that it pushes out of sight is closed, and any other waits behind it. */
  open(wanted: Panel): void {
    const panel = this.panels.find(({ id }) => id === wanted.id) ?? wanted; // a module may have replaced it
    if (this.shown.includes(panel)) return;
    this.#open = [...this.#open.filter((other) => other !== panel), panel];
    if (isManual(panel)) this.#open = this.#open.filter((other) => !isManual(other) || this.shown.includes(other));
  }

  close(panel: Panel, context: Context): void {
    if (isManual(panel)) this.#open = this.#open.filter((other) => other !== panel);
    else panel.dismiss?.(context);
  }

  toggle(panel: Panel, context: Context): void {
    if (this.shown.includes(panel)) this.close(panel, context);
    else if (panel.present?.(context) ?? true) this.open(panel);
  }

  /** Closes the latest window that can be closed, and reports whether there was one. */
  closeLatest(context: Context): boolean {
    const panel = this.shown.findLast(isClosable);
    if (panel) this.close(panel, context);
    return !!panel;
  }

  /** Opens and closes the windows that follow the world, such as a dialogue. */
  follow(context: Context): void {
    for (const panel of this.panels.filter(({ place, menu }) => place === "window" && !menu)) {
      if (!panel.present?.(context)) this.#open = this.#open.filter((other) => other !== panel);
      else if (!panel.manual && !this.#open.includes(panel)) this.open(panel);
    }
  }
}
