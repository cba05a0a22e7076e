import type { Point } from "@tickhold/client";
import type { Sheet } from "./sheet.js";
import type { Box } from "./stamps.js";

/** An animation, as the server's art.json describes it. Its frames are indexes in those of a sheet. */
export interface AnimationData {
  frames: number[];
  milliseconds: number[];
  once: boolean;
}

export type Action = "stand" | "walk" | "strike" | "cast" | "work" | "hurt" | "die";

export class Animation {
  /** In milliseconds. */
  readonly lasts: number;

  constructor(readonly data: AnimationData) {
    this.lasts = data.milliseconds.reduce((sum, each) => sum + each, 0);
  }

  /** Returns how many frames have gone by, so long after the start. */
  step(ms: number, loops = !this.data.once): number {
    const { milliseconds } = this.data;
    let [step, left] = [0, loops ? ms % this.lasts : ms];
    for (; step < milliseconds.length - 1 && left >= (milliseconds[step] ?? 0); step++) left -= milliseconds[step] ?? 0;
    return step;
  }

  /** Returns the index in the sheet of the frame after so many. */
  frame(step: number): number {
    return this.data.frames[step % this.data.frames.length] ?? 0;
  }
}

/** An action in one direction. */
export interface Pose extends Point {
  action: Action;
  direction: string;
  animation: Animation;
  mirrored: boolean;
}

const D = Math.SQRT1_2;
const DIRECTIONS: [name: string, x: number, y: number][] = [
  ["right", 1, 0],
  ["left", -1, 0],
  ["down", 0, 1],
  ["up", 0, -1],
  ["down_right", D, D],
  ["down_left", -D, D],
  ["up_right", D, -D],
  ["up_left", -D, -D],
];

/** On a diagonal, a figure with four directions shows its side. */
const SIDE_BIAS = 1.02;

const opposite = (direction: string): string =>
  direction.replace(/left|right/, (side) => (side === "left" ? "right" : "left"));

/** Some animations of one sheet: those of a figure, or the one of anything else. */
export class Sprite {
  readonly #poses = new Map<Action, Pose[]>();
  #box?: Box;

  constructor(
    readonly sheet: Sheet,
    private readonly animations: Record<string, AnimationData | undefined>,
  ) {}

  /** Returns an action in each direction that the sheet has, or can mirror. */
  #posesOf(action: Action): Pose[] {
    const { animations } = this;
    const named = (direction: string): AnimationData | undefined => animations[`${action}_${direction}`];
    const plainWay = (named("right") ?? named("left")) ? "down" : "right";
    const drawn = (way: string): AnimationData | undefined =>
      named(way) ?? (way === plainWay ? animations[action] : undefined);
    const poses = DIRECTIONS.flatMap(([direction, x, y]): Pose[] => {
      const data = drawn(direction) ?? drawn(opposite(direction));
      return data ? [{ action, direction, x, y, animation: new Animation(data), mirrored: !drawn(direction) }] : [];
    });
    if (action !== "stand" || poses.length > 0) return poses;
    return this.#posesOf("walk").map((pose) => {
      const first = { frames: [pose.animation.frame(0)], milliseconds: [1], once: true };
      return { ...pose, action, animation: new Animation(first) };
    });
  }

  /** Returns an action in the direction that is nearest to a heading, if the sprite has that action. */
  pose(action: Action, heading: Point): Pose | undefined {
    let poses = this.#poses.get(action);
    if (!poses) this.#poses.set(action, (poses = this.#posesOf(action)));
    let [best, most] = [poses[0], -Infinity];
    for (const pose of poses) {
      const likeness = pose.x * heading.x * SIDE_BIAS + pose.y * heading.y;
      if (likeness > most) [best, most] = [pose, likeness];
    }
    return best;
  }

  /** The animation of anything but a figure. */
  get animation(): Animation {
    return (this.pose("stand", { x: 1, y: 0 }) as Pose).animation;
  }

  /** What it covers at rest. */
  get box(): Box {
    return (this.#box ??= this.sheet.box(this.pose("stand", { x: 0.01, y: 1 })?.animation.frame(0) ?? 0));
  }

  /** Returns the frame of anything but a figure, so long after its start. */
  frameAt(ms: number, loops?: boolean): number {
    const { animation } = this;
    return animation.frame(animation.step(ms, loops));
  }
}
