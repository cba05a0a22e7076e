import { Body, type FreeCell, SLICE } from "./body.js";
import { type Point, UNITS_PER_CELL } from "./map.js";

/** Something was at origin at the realm time since, and keeps this velocity. */
export interface Course {
  origin: Point;
  velocity: Point;
  since: number;
}

/** A steer that no view has shown yet, and the realm time at which it should take effect. */
interface Guess {
  seq: number;
  direction: Point;
  at: number;
}

/** A guess that no view confirms for this many milliseconds is not followed further. */
const MAX_GUESS = 1000;

const units = ({ x, y }: Point): Point => ({ x: x * UNITS_PER_CELL, y: y * UNITS_PER_CELL });

/** Works out where the client's own character is, from the server's last word and the steers sent since. */
export class Prediction {
  #guesses: Guess[] = [];
  /** How far the confirmed course has been followed, so that a frame need not start from its origin. */
  #followed?: { origin: Point; body: Body; time: number };

  constructor(private readonly free: FreeCell) {}

  add(seq: number, direction: Point, at: number): void {
    this.#guesses.push({ seq, direction, at });
  }

  /** Drops the steers that a view shows or has refused. */
  settle(ack: number, refused: number[]): void {
    this.#guesses = this.#guesses.filter(({ seq }) => seq > ack && !refused.includes(seq));
  }

  clear(): void {
    this.#guesses = [];
  }

  /** Returns the position in cells at a realm time. The speed is in units, and is the latest that is known. */
  position(course: Course, speed: number, until: number): Point {
    const guesses = this.#guesses.filter(({ at }) => at <= until);
    const followed = this.#follow(course, guesses[0]?.at ?? until);
    const body = followed.body.copy();
    let time = followed.time;
    for (const { direction, at } of guesses) {
      body.advance(Math.min(at - time, MAX_GUESS));
      body.steer(direction, speed);
      time = Math.max(time, at);
    }
    // Within a slice it is drawn between that slice's ends, so it never goes nearer to a wall than it will stop.
    const left = Math.max(0, Math.min(until, (guesses.at(-1)?.at ?? until) + MAX_GUESS) - time);
    body.advance(left - (left % SLICE));
    const from = body.position;
    body.advance(SLICE);
    const between = (a: number, b: number): number => (a + ((b - a) * (left % SLICE)) / SLICE) / UNITS_PER_CELL;
    return { x: between(from.x, body.position.x), y: between(from.y, body.position.y) };
  }

  /** Follows the confirmed course for the whole slices before a time. */
  #follow({ origin, velocity, since }: Course, until: number): { body: Body; time: number } {
    if (this.#followed?.origin !== origin || this.#followed.time > until) {
      this.#followed = { origin, body: new Body(this.free, units(origin), units(velocity)), time: since };
    }
    const slices = Math.max(0, Math.floor((until - this.#followed.time) / SLICE) * SLICE);
    this.#followed.body.advance(slices);
    this.#followed.time += slices;
    return this.#followed;
  }
}
