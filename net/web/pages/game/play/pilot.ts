import {
  type Action,
  type Answer,
  type Client,
  type Figure,
  Kind,
  Petition_Verb,
  type Point,
  Reason,
  Roll_Circle,
  type Scene,
  type Skill,
  State,
  type Task,
  type Waypoint,
} from "@tickhold/client";
import { isUsable } from "../draw/objects.js";
import type { Game } from "../game.js";
import { explain, t } from "../text.js";
import { distance, isAlive, isFoe, mayTake, middleOf, nearestPoint } from "./standing.js";

/** A little less than the server allows for picking up, talking and using, in cells. */
const ARMS_LENGTH = 2;
const NEXT_CELL = 1.45;
const LATE_END = 200;
const WAY_PAUSE = 1500;
/** How long to walk on before another try at a blow that a wall was in the way of. */
const BLOW_PAUSE = 200;

/** Turns what the player wants, such as to fight a mob, into commands. */
export class Pilot {
  /** Where the player clicked. */
  goal?: Point;
  /** The next place on a ghost's way back, or on the way to a quest's place. */
  waypoint?: Point;
  /** The point of the screen that the mouse is on, while it is over the world. */
  mouse?: Point;
  /** The skill that the next click on the world aims. */
  aiming?: Skill;

  readonly #client: Client;
  readonly #useListeners: ((object: Figure) => unknown)[] = [];
  #quarry?: bigint;
  /** Whether to stop beside the quarry, and start no fight. */
  #peaceful = false;
  #chasedTo = "";
  #runsBack = false;
  #task?: Task;
  #readyAt = 0;
  #askedAt = 0;

  constructor(private readonly game: Game) {
    this.#client = game.client;
    game.on("arrival", () => {
      this.#quarry = this.goal = this.waypoint = this.aiming = undefined;
      this.#askedAt = 0;
    });
    game.on("event", ({ what }) => {
      if (what.case === "failure") this.#fail(what.value.reason);
      if (what.case === "revived") this.#drop();
      if (what.case === "waypoint") this.#follow(what.value);
    });
  }

  /** Calls a listener whenever the character has begun to use an object. */
  onUse(listener: (object: Figure) => unknown): void {
    this.#useListeners.push(listener);
  }

  /** Sends a command, and says why if it is refused. */
  async order(action: Action): Promise<Answer> {
    return this.#report(await this.#client.command(action), action.case);
  }

  petition(circle: Roll_Circle, verb: Petition_Verb, name = ""): Promise<Answer> {
    // An invitation changes nothing that the page shows until it is answered.
    if (verb === Petition_Verb.ADD && circle <= Roll_Circle.GUILD) {
      this.game.chat.note(
        "dim",
        t(circle === Roll_Circle.GUILD ? "chat.inviting_guild" : "chat.inviting_party", { name }),
      );
    }
    return this.order({ case: "petition", value: { circle, verb, name } });
  }

  /**
   * Casts at the selected enemy. With none, a projectile flies towards the mouse, or waits for a click on the world,
   * and any other harmful skill goes to the nearest enemy mob.
   */
  cast(skill: Skill): void {
    if (skill.locked)
      return this.game.notify(t("skill.locked", { name: skill.name, requires: skill.requires.join(", ") }));
    const [selected, again] = [this.selectedFoe(), this.aiming?.kind === skill.kind];
    this.aiming = undefined;
    if (skill.projectileSpeed && !selected && !again) {
      this.aiming = skill;
      if (this.mouse) this.click(this.game.stage.toWorld(this.mouse));
      return;
    }
    const foe = skill.range > 0 && !skill.friendly ? (selected ?? this.#nearestMob()) : undefined;
    if (foe && foe !== selected) void this.#client.command({ case: "target", value: foe.id });
    if (skill.castMs) this.#drop(); // a blow or a step would interrupt it
    void this.order({ case: "cast", value: { skill: skill.kind, target: foe?.id } });
  }

  /** Does what a click on the world means. */
  click(at: Point, figure?: Figure): void {
    const [skill, context] = [this.aiming, this.game.context];
    if (!skill || !context) return figure ? this.approach(figure) : this.walk(at);
    this.aiming = undefined;
    if (skill.castMs) this.#drop();
    const [here, there] = [context.scene.position(context.me), figure ? context.scene.position(figure) : at];
    void this.#client
      .castTowards(skill.kind, there.x - here.x, there.y - here.y)
      .then((answer) => this.#report(answer, "cast"));
  }

  /** Fights the character that is selected, if it is an enemy, or else the nearest enemy mob. */
  fight(): void {
    const [selected, mob] = [this.selectedFoe(), this.#nearestMob()];
    if (selected && selected.kind !== Kind.MOB) this.pursue(selected);
    else if (mob) this.approach(mob);
  }

  /** Fetches the nearest loot, and first any that is not kept for others. */
  gather(): void {
    const { scene } = this.#client;
    const all = this.nearest((figure) => !!figure.loot);
    const loot = all.find((figure) => scene && mayTake(scene, figure)) ?? all[0];
    if (loot) this.pursue(loot);
  }

  deselect(): void {
    this.#quarry = undefined;
    if (this.#client.scene?.me?.status.target) void this.#client.command({ case: "target", value: 0n });
  }

  selectedFoe(): Figure | undefined {
    const { scene } = this.#client;
    const selected = scene?.figures.get(scene.me?.status.target ?? 0n);
    return selected && isFoe(this.#client, selected) ? selected : undefined;
  }

  steer(direction: Point): void {
    this.#drop();
    void this.#client.steer(direction.x, direction.y);
  }

  walk(to: Point): void {
    this.#drop();
    const cell = { x: Math.floor(to.x), y: Math.floor(to.y) };
    this.goal = middleOf(cell);
    void this.order({ case: "walk", value: cell });
  }

  /** Walks over the nearest edge that leads onto a map. */
  crossTo(name?: string): void {
    const { scene } = this.#client;
    if (!scene?.me || !scene.map) return;
    const { map } = scene;
    const here = scene.position(scene.me);
    const cells = map.data.edges.filter((edge) => edge.to?.map === name).flatMap((edge) => map.cellsBeyond(edge));
    const [nearest] = cells.map(middleOf).sort((a, b) => distance(a, here) - distance(b, here));
    if (nearest) this.walk(nearest);
  }

  /** Fights an enemy mob, fetches loot, talks to an NPC, uses an object, or selects anyone else. */
  approach(figure: Figure): void {
    if (figure.kind <= Kind.MOB) void this.order({ case: "target", value: figure.id });
    if (figure.kind > Kind.MOB || (figure.kind === Kind.MOB && isFoe(this.#client, figure))) this.pursue(figure);
    else this.#quarry = undefined; // or the next blow would take the selection back
  }

  pursue(figure: Figure, peaceful = false): void {
    // A second click on an object must not interrupt its use, which the server ends a little after the bar is full.
    const { scene } = this.#client;
    if (figure.object && scene?.me && scene.activity(scene.me, scene.now() - LATE_END)?.target === figure.id) return;
    this.#drop();
    [this.#quarry, this.#chasedTo, this.#peaceful] = [figure.id, "", peaceful];
    this.act();
  }

  /** Returns the figures in sight that suit, the nearest first. */
  nearest(suits: (figure: Figure) => boolean): Figure[] {
    const { scene } = this.#client;
    if (!scene?.me) return [];
    const { me } = scene;
    const here = scene.position(me);
    return [...scene.figures.values()]
      .filter((figure) => figure !== me && suits(figure))
      .map((figure) => ({ figure, away: distance(here, scene.position(figure)) }))
      .sort((a, b) => a.away - b.away)
      .map(({ figure }) => figure);
  }

  runBack(): void {
    this.#drop();
    [this.#runsBack, this.#askedAt] = [true, 0];
  }

  /** Walks towards a task's place, on any map, until what the task wants comes into sight, and then up to that. */
  travel(task: Task): void {
    this.#drop();
    [this.#task, this.#askedAt] = [task, 0];
  }

  /** Takes the next step. Call it several times a second. */
  act(): void {
    const { scene } = this.#client;
    const me = scene?.me;
    if (!scene || !me) return;
    if (!isAlive(me)) this.#task = undefined;
    if (this.#task) this.#lookAround(scene, me, this.#task);
    const place = me.status.state === State.GHOST ? scene.self?.death?.place : this.#task?.place;
    if (!place) {
      this.waypoint = undefined;
    } else if (scene.now() > this.#askedAt + WAY_PAUSE) {
      this.#askedAt = scene.now();
      void this.#client.command({ case: "askWay", value: place });
    }
    const quarry = scene.figures.get(this.#quarry ?? 0n);
    if (!quarry || !isAlive(quarry) || !isAlive(me)) this.#quarry = undefined;
    else if (me.appearance?.stunned || me.appearance?.rooted) this.#chasedTo = ""; // a hold ends the walk
    if (quarry && this.#quarry && !me.appearance?.stunned) this.#chase(scene, me, quarry);
  }

  #lookAround(scene: Scene, me: Figure, { target, place }: Task): void {
    const wanted = (figure: Figure): boolean =>
      figure.name === target &&
      isAlive(figure) &&
      (figure.kind === Kind.NPC ||
        isUsable(scene, figure) ||
        (figure.kind === Kind.MOB && isFoe(this.#client, figure)));
    const [found] = this.nearest(wanted);
    if (found?.kind === Kind.MOB) void this.order({ case: "target", value: found.id });
    if (found) this.pursue(found, true);
    else if (place?.map === scene.arrival.map && distance(scene.position(me), middleOf(place)) <= ARMS_LENGTH)
      this.steer({ x: 0, y: 0 });
  }

  #follow({ cell, barrier }: Waypoint): void {
    const { context } = this.game;
    if (!cell || !context) return;
    this.waypoint = middleOf(cell);
    if (barrier && this.#task && distance(context.scene.position(context.me), this.waypoint) < NEXT_CELL) {
      return this.game.notify(t("journal.barrier"));
    }
    if (this.#runsBack || this.#task) void this.#client.walk(cell.x, cell.y);
  }

  #fail(reason: Reason): void {
    this.#report({ refusal: reason, waitMs: 0 });
    this.#task = undefined;
    if (reason === Reason.NO_PATH) this.#quarry = undefined;
  }

  #nearestMob(): Figure | undefined {
    return this.nearest((figure) => figure.kind === Kind.MOB && isFoe(this.#client, figure))[0];
  }

  #report<T extends Pick<Answer, "refusal" | "waitMs">>(answer: T, command?: Action["case"]): T {
    const { refusal, waitMs } = answer;
    if (refusal !== Reason.NONE && refusal !== Reason.STALE_EPOCH) this.game.notify(explain(refusal, waitMs, command));
    this.game.refresh();
    return answer;
  }

  #drop(): void {
    this.#quarry = this.goal = this.#task = undefined;
    this.#runsBack = false;
  }

  #chase(scene: Scene, me: Figure, quarry: Figure): void {
    if (this.#peaceful || quarry.kind === Kind.NPC || quarry.object) return this.#walkUpTo(scene, me, quarry);
    const there = scene.position(quarry);
    const reach = quarry.loot ? ARMS_LENGTH : scene.reach;
    if (distance(scene.position(me), there) > reach) return this.#closeIn(me, there);
    if (scene.now() < this.#readyAt) return;
    this.#readyAt = scene.now() + (quarry.loot ? BLOW_PAUSE : scene.blowCooldown);
    const command = quarry.loot ? "pickUp" : "attack";
    void this.#client.command({ case: command, value: quarry.id }).then((answer) => {
      if (this.#quarry !== quarry.id) return;
      if (answer.refusal === Reason.NONE) {
        this.#chasedTo = "";
        void this.#client.steer(0, 0);
      } else if ([Reason.COOLDOWN, Reason.OUT_OF_RANGE, Reason.STUNNED, Reason.IMMUNE].includes(answer.refusal)) {
        if (answer.refusal === Reason.IMMUNE) this.#report(answer);
        this.#readyAt = scene.now() + (answer.waitMs || BLOW_PAUSE);
        if (answer.refusal === Reason.OUT_OF_RANGE) this.#closeIn(me, there); // a wall may be between
      } else {
        this.#quarry = undefined;
        this.#report(answer, command);
      }
    });
  }

  /** Talks to an NPC or uses an object, which may stand in a wall, from the free cell that is best placed. */
  #walkUpTo(scene: Scene, me: Figure, figure: Figure): void {
    const here = scene.position(me);
    const there = nearestPoint(scene, figure, here);
    const middle = middleOf({ x: Math.floor(there.x), y: Math.floor(there.y) });
    const isOpen = ({ x, y }: Point): boolean =>
      !!scene.map?.free(x, y) && !scene.barriers.has(scene.map.indexOf(x, y));
    const cost = (at: Point): number => distance(at, here) + 1.5 * distance(at, there);
    const [best] = Array.from({ length: 25 }, (_, i) => ({
      x: middle.x + (i % 5) - 2,
      y: middle.y + Math.floor(i / 5) - 2,
    }))
      .filter((at) => distance(at, there) <= ARMS_LENGTH && isOpen(at))
      .sort((a, b) => cost(a) - cost(b));
    // No wall may be between the character and an object, so it goes as near to one as it can.
    const reach = figure.object ? NEXT_CELL : ARMS_LENGTH + 0.3;
    if (distance(here, there) > reach && (!best || distance(here, best) > 0.4))
      return this.#closeIn(me, best ?? there, there);
    this.steer({ x: 0, y: 0 });
    if (this.#peaceful) return;
    void this.order({ case: figure.object ? "interact" : "talk", value: figure.id }).then(({ refusal }) => {
      if (figure.object && refusal === Reason.NONE) for (const listener of this.#useListeners) listener(figure);
    });
  }

  /** Walks to a point, and sets out anew only when the quarry has come to another cell. */
  #closeIn(me: Figure, to: Point, quarry = to): void {
    const cell = `${Math.floor(quarry.x)},${Math.floor(quarry.y)}`;
    if (this.#chasedTo === cell || me.appearance?.rooted) return;
    this.#chasedTo = cell;
    void this.order({ case: "walk", value: { x: Math.floor(to.x), y: Math.floor(to.y) } });
  }
}
