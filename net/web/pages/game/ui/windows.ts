import type { Context } from "../game.js";
import type { Panel } from "./panel.js";

/** The same query chooses the layout in style.css. */
export const smallScreen = matchMedia("(max-width: 899px), (max-height: 519px)");

/** Which windows are open. The dock shows the latest two, or on a small screen the latest. */
export class Windows {
  /** The latest is last. */
  #open: Panel[] = [];

  get shown(): Panel[] {
    return this.#open.slice(smallScreen.matches ? -1 : -2);
  }

  /** A window from the menu that it pushes out of sight is closed, and any other waits behind it. */
  open(panel: Panel): void {
    if (this.shown.includes(panel)) return;
    this.#open = [...this.#open.filter((other) => other !== panel), panel];
    if (panel.menu) this.#open = this.#open.filter((other) => !other.menu || this.shown.includes(other));
  }

  close(panel: Panel, context: Context): void {
    if (panel.menu) this.#open = this.#open.filter((other) => other !== panel);
    else panel.dismiss?.(context);
  }

  toggle(panel: Panel, context: Context): void {
    if (this.shown.includes(panel)) this.close(panel, context);
    else if (panel.present?.(context) ?? true) this.open(panel);
  }

  /** Closes the latest window that can be closed, and reports whether there was one. */
  closeLatest(context: Context): boolean {
    const panel = this.shown.findLast(({ menu, dismiss }) => menu ?? dismiss);
    if (panel) this.close(panel, context);
    return !!panel;
  }

  /** Opens and closes the windows that follow the world, such as a dialogue. */
  follow(context: Context): void {
    for (const panel of context.game.panels.filter(({ place, menu }) => place === "window" && !menu)) {
      if (!panel.present?.(context)) this.#open = this.#open.filter((other) => other !== panel);
      else if (!this.#open.includes(panel)) this.open(panel);
    }
  }
}
