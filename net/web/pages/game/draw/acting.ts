import { Activity_Sort, type Figure, type Point, type Scene, State } from "@tickhold/client";
import type { Game } from "../game.js";
import { isAlive } from "../play/standing.js";
import { watchChanges } from "./changes.js";
import type { Action, Pose, Sprite } from "./sprite.js";

/** What a figure has lately done. Times are in realm time. */
interface Memory {
  /** The latest blow or cast, and whom it was for. */
  deed?: { action: "strike" | "cast"; since: number; target: bigint };
  hurtAt: number;
  /** When it was slain, or for an object when it came into its state. */
  changedAt: number;
  /** 1 if it last faced right, and -1 if left. */
  side: number;
  /** It keeps a crowd out of step. */
  offset: number;
}

/** How a figure is to be drawn now. */
export interface Moment {
  pose: Pose;
  /** How many frames of the pose have gone by. */
  step: number;
  flashing: boolean;
  /** How far it leans from its place, in cells, for want of an animation. */
  lunge?: Point;
}

/** In milliseconds. */
const FLASH = 110;
const LUNGE = 180;
const SETTLING = 250;
const LUNGE_CELLS = 0.25;

/** Chooses each figure's animation from what it does. */
export class Acting {
  readonly #memories = new WeakMap<Figure, Memory>();

  constructor(game: Game) {
    game.on("event", ({ what }) => {
      const { scene } = game.client;
      if (!scene) return;
      const note = (id: bigint, news: Partial<Memory>): void => {
        const figure = scene.figures.get(id);
        if (figure) Object.assign(this.#memoryOf(figure), news);
      };
      const since = scene.now();
      if (what.case === "cast") note(what.value.caster, { deed: { action: "cast", since, target: what.value.target } });
      if (what.case !== "hit") return;
      const { attacker, target, skill, damage } = what.value;
      if (!skill) note(attacker, { deed: { action: "strike", since, target } });
      if (damage) note(target, { hurtAt: since });
    });
    watchChanges(game, (change, figure) => {
      if (change === "die" || change === "state") this.#memoryOf(figure).changedAt = game.client.scene?.now() ?? 0;
    });
  }

  #memoryOf(figure: Figure): Memory {
    let memory = this.#memories.get(figure);
    if (!memory) {
      memory = { hurtAt: 0, changedAt: 0, side: 1, offset: Number(figure.id % 997n) * 131 };
      this.#memories.set(figure, memory);
    }
    return memory;
  }

  /**
   * Returns the time in the animation of an object, loot or a corpse. One that plays once is over, unless it was seen
   * to start.
   */
  age(figure: Figure, now: number): number {
    const { changedAt, offset } = this.#memoryOf(figure);
    return changedAt ? Math.max(0, now - changedAt) : now + offset;
  }

  /** Returns how a character, a mob or an NPC at a place looks now. */
  moment(scene: Scene, figure: Figure, sprite: Sprite, place: Point, now: number): Moment | undefined {
    const memory = this.#memoryOf(figure);
    const course = courseOf(scene, figure, place, now);
    const { deed } = memory;
    const heading = headingOf(memory, course ?? facingOf(figure));
    const flashing = now - memory.hurtAt < FLASH;
    const play = (pose: Pose | undefined, ms: number, loops: boolean): Moment | undefined =>
      pose && { pose, step: pose.animation.step(ms, loops), flashing };
    const rest = (): Moment | undefined =>
      play((course && sprite.pose("walk", heading)) ?? sprite.pose("stand", heading), now + memory.offset, true);
    const poseFor = (action: Action, target: bigint): [Pose | undefined, Point] => {
      const other = target === figure.id ? undefined : scene.figures.get(target);
      const there = other && scene.position(other, now);
      const way = there ? headingOf(memory, { x: there.x - place.x, y: there.y - place.y }) : heading;
      return [sprite.pose(action, way) ?? sprite.pose("strike", way), way];
    };

    if (figure.status.state === State.SLAIN)
      return (
        play(sprite.pose("die", heading), now - memory.changedAt, false) ??
        play(sprite.pose("stand", heading), 0, false)
      );
    if (!isAlive(figure)) return rest();
    if (deed) {
      const [[pose, way], ms] = [poseFor(deed.action, deed.target), Math.max(0, now - deed.since)];
      if (pose && ms < pose.animation.lasts) return play(pose, ms, false);
      const moment = !pose && ms < LUNGE && rest();
      const reach = LUNGE_CELLS * Math.sin((Math.PI * ms) / LUNGE);
      if (moment) return { ...moment, lunge: { x: way.x * reach, y: way.y * reach } };
      memory.deed = undefined;
    }
    const activity = scene.activity(figure, now);
    const [busy] = activity ? poseFor(activity.sort === Activity_Sort.CASTING ? "cast" : "work", activity.target) : [];
    if (activity && busy) return play(busy, Math.max(0, now - Number(activity.began)), true);
    const hurt = !course && sprite.pose("hurt", heading);
    return hurt && now - memory.hurtAt < hurt.animation.lasts ? play(hurt, now - memory.hurtAt, false) : rest();
  }
}

/** Returns which way a figure moves, if it does. The character itself sets off before the server has said so. */
function courseOf(scene: Scene, figure: Figure, place: Point, now: number): Point | undefined {
  const { velocity, origin, since } = figure;
  if (velocity.x !== 0 || velocity.y !== 0) return now <= scene.knownUntil ? velocity : undefined;
  if (figure.id !== scene.arrival.self || now - since < SETTLING + scene.lead) return undefined;
  const moved = { x: place.x - origin.x, y: place.y - origin.y };
  return Math.hypot(moved.x, moved.y) > 0.02 ? moved : undefined;
}

function facingOf({ status }: Figure): Point {
  const angle = (status.facing * Math.PI) / 4;
  return { x: Math.cos(angle), y: Math.sin(angle) };
}

/** Returns a way with the length 1. Straight up or down it leans to the last side, for a sprite that has only sides. */
function headingOf(memory: Memory, { x, y }: Point): Point {
  const length = Math.hypot(x, y) || 1;
  if (Math.abs(x / length) < 0.05) return { x: memory.side * 0.01, y: y / length };
  memory.side = Math.sign(x);
  return { x: x / length, y: y / length };
}
