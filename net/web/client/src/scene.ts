import type { Sheet } from "./gen/character_pb.js";
import type { Container, Recipe } from "./gen/craft_pb.js";
import type { Bag, Instance, ItemKind, Loot, Trade } from "./gen/item_pb.js";
import { Trade_Stage } from "./gen/item_pb.js";
import type { Leaderboard } from "./gen/leaderboard_pb.js";
import type { Service, Service_Sort } from "./gen/mail_pb.js";
import type { Object$, ObjectState } from "./gen/object_pb.js";
import type { Projectile, Skill, Skillbook, Vigour } from "./gen/skill_pb.js";
import type { Dialogue, Journal } from "./gen/story_pb.js";
import {
  type Activity,
  type Appearance,
  type Arrival,
  type Event,
  type Kind,
  type Self,
  State,
  type Status,
  type View,
} from "./gen/view_pb.js";
import { type GameMap, type Point, UNITS_PER_CELL } from "./map.js";
import { Prediction } from "./prediction.js";

/** A character, a mob, an NPC, an object, a corpse or loot in sight. */
export interface Figure {
  readonly id: bigint;
  readonly kind: Kind;
  readonly name: string;
  look: string;
  readonly loot?: Loot;
  readonly object?: Object$;
  /** Its faction, its owner, what holds it and what scripts show of it, if it has any of those. */
  appearance?: Appearance;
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

/** A slip fades within this many milliseconds, unless it is so many cells that it was a jump. */
const BLEND = 150;
const JUMP = 3;

/** With more instances than this, those that are nowhere any more are forgotten. */
const MAX_INSTANCES = 2048;

const cells = (x = 0, y = 0): Point => ({ x: x / UNITS_PER_CELL, y: y / UNITS_PER_CELL });

function advance(from: Point, velocity: Point, ms: number): Point {
  const seconds = Math.max(0, ms) / 1000;
  return { x: from.x + velocity.x * seconds, y: from.y + velocity.y * seconds };
}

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
  /** Its stats, its classes and its enemies, in a world that has any. */
  sheet?: Sheet;
  /** The recipes that it knows. */
  recipes: Recipe[] = [];
  /** The containers that are open, other than the bag, by their kinds. */
  readonly containers = new Map<string, Container>();
  /** The mailbox and the market, while they are open. */
  readonly services = new Map<Service_Sort, Service>();
  /** The leaderboards that it may read. */
  leaderboards: Leaderboard[] = [];
  /** What is known of the items that the bag, the containers, a trade, a shop and the recipes name. */
  readonly itemKinds = new Map<string, ItemKind>();
  readonly instances = new Map<string, Instance>();
  /** The cells that objects block, as {@link GameMap.indexOf} numbers them. */
  readonly barriers = new Set<number>();
  /** Nothing is drawn as it would be after this realm time, because the link is lost or silent. */
  knownUntil = Infinity;
  /** How far ahead of the others the character itself is drawn: a round trip. */
  lead = 0;

  readonly #slips = new WeakMap<Figure, Slip>();
  readonly #prediction = new Prediction((x, y) => this.isFree(x, y));
  #vigourAt = 0;
  readonly #activities = new WeakMap<Figure, Activity>();
  readonly #projectiles = new Map<bigint, Projectile>();
  /** The index of the state that each personal object is in for this character. */
  #ownStates = new Map<bigint, number>();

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

  /** The milliseconds between the character's blows. */
  get blowCooldown(): number {
    return this.self?.cooldownMs || this.arrival.cooldownMs;
  }

  /** The character's pets that are in sight. */
  get pets(): Figure[] {
    return [...this.figures.values()].filter((figure) => figure.appearance?.owner === this.arrival.self);
  }

  /** Returns the cast, the use of an object or the crafting that a figure is in the middle of. */
  activity(figure: Figure, now = this.now()): Activity | undefined {
    const activity = this.#activities.get(figure);
    return activity && now < Number(activity.ends) ? activity : undefined;
  }

  /** Returns the state that an object is in for this character. */
  stateOf({ id, object, appearance }: Figure): ObjectState | undefined {
    return object?.states[
      this.#ownStates.get(id) ??
        Math.max(
          0,
          object.states.findIndex(({ name }) => name === appearance?.state),
        )
    ];
  }

  /** Lists the projectiles that are in flight, and where each is. */
  projectiles(now = this.now()): { projectile: Projectile; at: Point }[] {
    return [...this.#projectiles.values()]
      .filter(({ expires }) => now < Number(expires))
      .map((projectile) => {
        const seconds = Math.max(0, now - Number(projectile.time)) / 1000;
        return {
          projectile,
          at: cells(projectile.x + projectile.vx * seconds, projectile.y + projectile.vy * seconds),
        };
      });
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
    now = Math.min(now, this.knownUntil);
    if (figure !== this.me) return advance(figure.origin, figure.velocity, now - figure.since);
    if (!this.map) return advance(figure.origin, figure.velocity, now + this.lead - figure.since);
    const held = figure.appearance?.stunned || figure.appearance?.rooted;
    return this.#prediction.position(figure, held ? 0 : (this.self?.speed ?? 0), now + this.lead);
  }

  /** Reports whether the character may enter a cell. A ghost passes barriers. */
  isFree(x: number, y: number): boolean {
    if (!this.map?.free(x, y)) return false;
    return !this.barriers.has(this.map.indexOf(x, y)) || this.me?.status.state === State.GHOST;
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
    this.#prediction.add(seq, direction, this.now() + this.lead);
  }

  apply(view: View): void {
    const since = Number(view.time);
    for (const id of view.leaves) this.figures.delete(id);
    for (const { status, kind, name, look, loot, object, appearance, x, y, vx, vy } of view.enters) {
      const course = { origin: cells(x, y), velocity: cells(vx, vy), since };
      if (status)
        this.figures.set(status.id, { id: status.id, kind, name, look, loot, object, appearance, status, ...course });
    }
    for (const cell of view.barriers?.freed ?? []) this.barriers.delete(cell);
    for (const cell of view.barriers?.blocked ?? []) this.barriers.add(cell);
    const refused = view.answers.filter((answer) => answer.refusal).map((answer) => answer.seq);
    this.#blend(this.me, () => {
      this.self = view.self ?? this.self;
      this.#prediction.settle(view.ack, refused);
      for (const [i, id] of view.moved.entries()) {
        const figure = this.figures.get(id);
        const [x, y, vx, vy] = view.motions.slice(4 * i, 4 * i + 4);
        this.#blend(figure === this.me ? undefined : figure, () =>
          Object.assign(figure ?? {}, { origin: cells(x, y), velocity: cells(vx, vy), since }),
        );
      }
    });
    for (const status of view.statuses) Object.assign(this.figures.get(status.id) ?? {}, { status });
    for (const appearance of view.appearances ?? [])
      Object.assign(this.figures.get(appearance.id) ?? {}, { appearance, look: appearance.look });
    if (view.objectStates)
      this.#ownStates = new Map(view.objectStates.states.map(({ object, state }) => [object, state]));
    if (view.recipes) this.recipes = [...(view.recipes.first ? [] : this.recipes), ...view.recipes.recipes];
    for (const kind of view.itemKinds ?? []) this.itemKinds.set(kind.item, kind);
    if (this.instances.size > MAX_INSTANCES && view.instances.length === 0) this.#forgetInstances();
    for (const instance of view.instances ?? []) this.instances.set(instance.id, instance);
    this.sheet = view.sheet ?? this.sheet;
    this.bag = view.bag ?? this.bag;
    this.journal = view.journal ?? this.journal;
    this.skillbook = view.skillbook ?? this.skillbook;
    if (view.vigour) [this.vigour, this.#vigourAt] = [view.vigour, since];
    for (const [id, { expires }] of this.#projectiles) if (expires < view.time) this.#projectiles.delete(id);
    for (const event of view.events) this.#applyEvent(event);
  }

  #applyEvent({ what }: Event): void {
    switch (what.case) {
      case "trade":
        if (what.value.stage <= Trade_Stage.OPEN) this.trade = what.value;
        else if (what.value.partner === this.trade?.partner) this.trade = undefined;
        break;
      case "container":
        if (what.value.closed) this.containers.delete(what.value.kind);
        else this.containers.set(what.value.kind, what.value);
        break;
      case "service":
        if (what.value.closed) this.services.delete(what.value.sort);
        else this.services.set(what.value.sort, what.value);
        break;
      case "leaderboards":
        this.leaderboards = what.value.boards;
        break;
      case "dialogue":
        this.dialogue = what.value.npc ? what.value : undefined;
        break;
      case "push":
        if (what.value.target === this.arrival.self) this.#prediction.clear();
        break;
      case "activity":
        this.#applyActivity(what.value);
        break;
      case "projectile":
        if (what.value.ended) this.#projectiles.delete(what.value.id);
        else this.#projectiles.set(what.value.id, what.value);
    }
  }

  #forgetInstances(): void {
    const stacks = [this.bag, ...this.containers.values()].flatMap((holder) => holder?.stacks ?? []);
    const named = new Set([...stacks, ...(this.trade?.theirs ?? [])].map(({ instance }) => instance));
    for (const id of this.instances.keys()) if (!named.has(id)) this.instances.delete(id);
  }

  /** The end of one activity may come after the start of the next, in the same view. */
  #applyActivity(activity: Activity): void {
    const actor = this.figures.get(activity.actor);
    if (!actor) return;
    if (!activity.interrupted) this.#activities.set(actor, activity);
    else if (this.#activities.get(actor)?.began === activity.began) this.#activities.delete(actor);
  }
}
