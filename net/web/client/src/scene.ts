import type { Bag, Loot, Trade } from "./gen/item_pb.js";
import { Trade_Stage } from "./gen/item_pb.js";
import type { Skill, Skillbook, Vigour } from "./gen/skill_pb.js";
import type { Dialogue, Journal } from "./gen/story_pb.js";
import type { Arrival, Kind, Self, Status, View } from "./gen/view_pb.js";
import { type GameMap, type Point, UNITS_PER_CELL } from "./map.js";

/** A character, a mob, an NPC, a corpse or loot in sight. */
export interface Figure {
  readonly id: bigint;
  readonly kind: Kind;
  readonly name: string;
  readonly look: string;
  readonly loot?: Loot;
  status: Status;
  /** It was at origin at the realm time since, and keeps this velocity. */
  origin: Point;
  velocity: Point;
  since: number;
}

/** How far from its course a figure was drawn when that course changed. */
interface Slip extends Point {
  at: number;
}

/** A steer that no view has shown yet, and the realm time at which it should take effect. */
interface Guess {
  seq: number;
  /** Of length 1 or 0. The speed may change before the steer is confirmed. */
  heading: Point;
  at: number;
}

/** A slip fades within this many milliseconds, unless it is so many cells that it was a jump. */
const BLEND = 150;
const JUMP = 3;
/** A guess that no view confirms for this long is not followed further. */
const MAX_GUESS = 1000;

const cells = (x = 0, y = 0): Point => ({ x: x / UNITS_PER_CELL, y: y / UNITS_PER_CELL });

/** What a character sees, from one arrival to the next. */
export class Scene {
  readonly figures = new Map<bigint, Figure>();
  /** The map, once it has been downloaded. */
  map?: GameMap;
  /** What only this client is told. */
  self?: Self;
  bag?: Bag;
  /** The open trade, or else the latest invitation. */
  trade?: Trade;
  /** Its quests, in a world that has any. */
  journal?: Journal;
  /** What an NPC last said to it, until that is over. */
  dialogue?: Dialogue;
  /** Its skills and quickbar, in a world that has any. */
  skillbook?: Skillbook;
  /** Its cooldowns and buffs, and its mana as it was when they last changed. */
  vigour?: Vigour;
  /** How far ahead of the others the character itself is drawn: a round trip. */
  lead = 0;

  readonly #slips = new WeakMap<Figure, Slip>();
  #guesses: Guess[] = [];
  #vigourAt = 0;

  /** @param now returns the realm time */
  constructor(
    readonly arrival: Arrival,
    readonly now: () => number,
  ) {}

  /** The client's own figure, which is missing just after an arrival. */
  get me(): Figure | undefined {
    return this.figures.get(this.arrival.self);
  }

  /** How far the character's blows reach with what it wears, in cells. */
  get reach(): number {
    return (this.self?.reach || this.arrival.reach) / UNITS_PER_CELL;
  }

  skill(kind: string): Skill | undefined {
    return this.skillbook?.skills.find((skill) => skill.kind === kind);
  }

  /** Returns the character's mana at a realm time. */
  mana(now = this.now()): number {
    const { mana = 0, maxMana = 0, manaPerSecond = 0 } = this.vigour ?? {};
    return Math.min(maxMana, Math.floor(mana + (Math.max(0, now - this.#vigourAt) * manaPerSecond) / 1000));
  }

  /** Returns how many milliseconds are left of a skill's cooldown. */
  cooldown(kind: string, now = this.now()): number {
    return Math.max(0, Number(this.vigour?.cooldowns.find(({ skill }) => skill === kind)?.until ?? 0) - now);
  }

  /** Returns where to draw a figure. Corrections are blended in, and one's own steering shows at once. */
  position(figure: Figure, now = this.now()): Point {
    const at = this.#course(figure, now);
    const slip = this.#slips.get(figure);
    const left = slip ? Math.min(1, Math.max(0, 1 - (now - slip.at) / BLEND)) : 0;
    return slip ? { x: at.x + slip.x * left, y: at.y + slip.y * left } : at;
  }

  #course(figure: Figure, now: number): Point {
    const own = figure === this.me;
    const until = own ? now + this.lead : now;
    const guesses = own ? this.#guesses : [];
    let since = Math.max(figure.since, Math.min(until, guesses[0]?.at ?? until));
    const seconds = (since - figure.since) / 1000;
    let at = { x: figure.origin.x + figure.velocity.x * seconds, y: figure.origin.y + figure.velocity.y * seconds };
    const speed = (this.self?.speed ?? 0) / UNITS_PER_CELL;
    for (const [i, guess] of guesses.entries()) {
      const end = Math.min(until, guess.at + MAX_GUESS, guesses[i + 1]?.at ?? until);
      at = this.map?.steer(at, { x: guess.heading.x * speed, y: guess.heading.y * speed }, end - since) ?? at;
      since = Math.max(since, end);
    }
    return at;
  }

  /** Changes a figure's course without a jolt. */
  #blend(figure: Figure | undefined, change: () => void): void {
    if (!figure) return change();
    const now = this.now();
    const was = this.position(figure, now);
    change();
    const is = this.#course(figure, now);
    const slip = { x: was.x - is.x, y: was.y - is.y, at: now };
    if (Math.hypot(slip.x, slip.y) < JUMP) this.#slips.set(figure, slip);
    else this.#slips.delete(figure);
  }

  /** Notes a steer that has just been sent. */
  predict(seq: number, direction: Point): void {
    const length = Math.hypot(direction.x, direction.y) || 1;
    this.#guesses.push({ seq, heading: { x: direction.x / length, y: direction.y / length }, at: this.now() + this.lead });
  }

  apply(view: View): void {
    const since = Number(view.time);
    for (const id of view.leaves) this.figures.delete(id);
    for (const { status, kind, name, look, loot, x, y, vx, vy } of view.enters) {
      if (status) this.figures.set(status.id, { id: status.id, kind, name, look, loot, status, origin: cells(x, y), velocity: cells(vx, vy), since });
    }
    const refused = view.answers.filter((answer) => answer.refusal).map((answer) => answer.seq);
    this.#blend(this.me, () => {
      this.self = view.self ?? this.self;
      this.#guesses = this.#guesses.filter(({ seq }) => seq > view.ack && !refused.includes(seq));
      for (const [i, id] of view.moved.entries()) {
        const figure = this.figures.get(id);
        const [x, y, vx, vy] = view.motions.slice(4 * i, 4 * i + 4);
        this.#blend(figure === this.me ? undefined : figure, () => Object.assign(figure ?? {}, { origin: cells(x, y), velocity: cells(vx, vy), since }));
      }
    });
    for (const status of view.statuses) Object.assign(this.figures.get(status.id) ?? {}, { status });
    this.bag = view.bag ?? this.bag;
    this.journal = view.journal ?? this.journal;
    this.skillbook = view.skillbook ?? this.skillbook;
    if (view.vigour) [this.vigour, this.#vigourAt] = [view.vigour, since];
    for (const { what } of view.events) {
      if (what.case === "trade") this.trade = what.value.stage <= Trade_Stage.OPEN ? what.value : undefined;
      if (what.case === "dialogue") this.dialogue = what.value.npc ? what.value : undefined;
    }
  }
}
