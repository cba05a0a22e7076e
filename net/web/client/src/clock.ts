/** A view that is this late, in milliseconds, means that the clocks have parted. */
const STEP = 1000;

/** Realm time, as near as a client can tell it from the views that it gets. */
export class RealmClock {
  #offset?: number;

  now(): number {
    return performance.now() + (this.#offset ?? 0);
  }

  /** The fastest view says the most, so the clock jumps forward and only creeps back. */
  hear(time: number): void {
    const offset = time - performance.now();
    const was = this.#offset ?? -Infinity;
    this.#offset = offset > was || offset < was - STEP ? offset : was + (offset - was) / 100;
  }
}
