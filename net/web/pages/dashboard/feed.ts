import { h } from "../shared/dom.js";
import { hasSession, Refused } from "./api.js";

/** How late an answer may be. The server itself waits up to a second for a node that is silent. */
const PATIENCE = 1500;
/** The least time between an answer and the next question. */
const REST = 100;

/** A hidden page asks nothing, so the server is not to blame for the time before this. */
let visibleSince = 0;
document.addEventListener("visibilitychange", () => (visibleSince = performance.now()));

/** A question that is repeated while the page is visible and has a session, with never more than one under way. */
export class Feed {
  #answeredAt = performance.now();
  #failure?: Error;
  #timer?: ReturnType<typeof setTimeout>;
  #asking = false;
  #again = false;
  readonly #note = h("p", { className: "bad stale-note" });

  /** A panel, if there is one, is what shows the answers. */
  constructor(
    private readonly period: number,
    private readonly ask: () => Promise<void>,
    private readonly panel?: HTMLElement,
  ) {
    panel?.append(this.#note);
  }

  /** The whole seconds since the last answer. */
  get age(): number {
    return Math.floor((performance.now() - this.#answeredAt) / 1000);
  }

  get stale(): boolean {
    return performance.now() - Math.max(this.#answeredAt, visibleSince) > Math.max(this.period, 1000) + PATIENCE;
  }

  /** Why there has been no answer. */
  get cause(): string {
    return this.#failure instanceof Refused ? this.#failure.message : "the server does not answer";
  }

  /** Asks now, or as soon as the question under way has ended, and then once in each period. */
  async poll(): Promise<void> {
    this.#again = this.#asking;
    if (this.#asking || !hasSession()) return;
    clearTimeout(this.#timer);
    const began = performance.now();
    this.#asking = true;
    try {
      if (!document.hidden) {
        await this.ask();
        [this.#answeredAt, this.#failure] = [performance.now(), undefined];
      }
    } catch (error) {
      this.#failure = error as Error;
    }
    this.#asking = false;
    const pause = this.#again ? 0 : Math.max(REST, began + this.period - performance.now());
    this.#timer = setTimeout(() => void this.poll(), pause);
  }

  /** Greys the panel while what it shows is out of date, and says why. */
  markPanel(): void {
    this.panel?.classList.toggle("stale", this.stale);
    this.#note.textContent = this.stale ? `Not updated for ${this.age} s: ${this.cause}.` : "";
  }
}
