import type { Point } from "./map.js";

/** The longest that the server moves anyone without looking for walls, in milliseconds. */
export const SLICE = 25;

/** Reports whether a cell is one that the body may enter. */
export type FreeCell = (x: number, y: number) => boolean;

const STILL: Point = { x: 0, y: 0 };
const same = (a: Point, b: Point): boolean => a.x === b.x && a.y === b.y;

function after(from: Point, velocity: Point, ms: number): Point {
  return { x: from.x + Math.trunc((velocity.x * ms) / 1000), y: from.y + Math.trunc((velocity.y * ms) / 1000) };
}

/**
 * Moves as the server moves a character that steers. As on the wire, its positions are whole 256ths of a cell.
 * docs/protocol.md has the rules.
 */
export class Body {
  #heading: Point;
  #origin: Point;
  /** The milliseconds since it was at the origin. */
  #elapsed = 0;

  /** It keeps the velocity until it is steered or meets a wall. */
  constructor(
    private readonly free: FreeCell,
    public position: Point,
    public velocity: Point = STILL,
  ) {
    [this.#heading, this.#origin] = [velocity, position];
  }

  copy(): Body {
    const copy = new Body(this.free, this.position, this.velocity);
    [copy.#heading, copy.#origin, copy.#elapsed] = [this.#heading, this.#origin, this.#elapsed];
    return copy;
  }

  /** Does what a steer command does to a character with a speed. */
  steer({ x, y }: Point, speed: number): void {
    const length = Math.sqrt(x * x + y * y) || 1;
    this.#heading = { x: ((x * speed) / length) | 0, y: ((y * speed) / length) | 0 };
    this.#chooseVelocity();
  }

  advance(ms: number): void {
    for (; ms > 0 && !same(this.velocity, STILL); ms -= SLICE) {
      this.#elapsed += Math.min(ms, SLICE);
      const next = after(this.#origin, this.velocity, this.#elapsed);
      const free = this.#canStepTo(next);
      if (free) this.position = next;
      if (!free || !same(this.velocity, this.#heading)) this.#chooseVelocity();
    }
  }

  #canStepTo(to: Point): boolean {
    const [x, y, toX, toY] = [this.position.x >> 8, this.position.y >> 8, to.x >> 8, to.y >> 8];
    if (x === toX && y === toY) return true;
    return this.free(toX, toY) && (x === toX || y === toY || (this.free(x, toY) && this.free(toX, y)));
  }

  /** Follows the heading, or slides along the wall that is in its way, or stops. */
  #chooseVelocity(): void {
    const heading = this.#heading;
    const slides = [
      { x: heading.x, y: 0 },
      { x: 0, y: heading.y },
    ];
    if (Math.abs(heading.y) > Math.abs(heading.x)) slides.reverse();
    const chosen = [heading, ...slides].find((v) => {
      const ahead = after(this.position, v, SLICE);
      return !same(v, STILL) && this.#canStepTo({ x: ahead.x + Math.sign(v.x), y: ahead.y + Math.sign(v.y) });
    });
    if (!chosen) {
      this.velocity = this.#heading = STILL;
    } else if (!same(chosen, this.velocity)) {
      [this.velocity, this.#origin, this.#elapsed] = [chosen, this.position, 0];
    }
  }
}
