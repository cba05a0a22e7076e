const PING_PAUSE = 2000;
/** A link that has not answered a ping for this long is lost, whatever its socket says. */
const PING_TIMEOUT = 10_000;

/** Says when a link needs a ping, and when it has been silent for too long. Times are in milliseconds. */
export class Pulse {
  #pingedAt = 0;
  #heardAt = 0;
  #pingIsOut = false;
  #overdue = false;

  pinged(): void {
    [this.#pingedAt, this.#pingIsOut] = [performance.now(), true];
  }

  /** Notes any message from the server. */
  heard(): void {
    this.#heardAt = performance.now();
  }

  /** Notes the answer to a ping, and returns the round trip. */
  answered(): number {
    this.#pingIsOut = false;
    return performance.now() - this.#pingedAt;
  }

  /** Takes how long the server may be silent, and how long it lets a client be. */
  check(silence: number, idleTimeout: number): "well" | "ping" | "lost" {
    const now = performance.now();
    const since = now - this.#pingedAt;
    // It looks twice, as an answer may be waiting for a page that has stood still.
    const wasOverdue = this.#overdue;
    this.#overdue = this.#pingIsOut && Math.min(since, now - this.#heardAt) > (2 * silence) / 3;
    if (this.#pingIsOut) return (wasOverdue && this.#overdue) || since > PING_TIMEOUT ? "lost" : "well";
    return since >= Math.min(PING_PAUSE, silence / 3, idleTimeout / 3) ? "ping" : "well";
  }
}
