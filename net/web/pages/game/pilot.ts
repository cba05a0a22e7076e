import {
  type Action, type Answer, type Client, type Figure, Kind, Petition_Verb, type Place, type Point, Reason, Roll_Circle, type Scene, type Skill, State,
} from "@tickhold/client";
import { addLine } from "./lines.js";
import { isAlive, isFoe, mayTake } from "./standing.js";
import { explain } from "./words.js";

/** A little less than the server allows for picking up and for talking, in cells. */
const ARMS_LENGTH = 2;
const WAY_PAUSE = 1500;
/** How long to walk on before another try at a blow that a wall was in the way of. */
const BLOW_PAUSE = 200;

export const middleOf = (cell: Point): Point => ({ x: cell.x + 0.5, y: cell.y + 0.5 });
export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

/** Turns what the player wants, such as to fight a mob, into commands. */
export class Pilot {
  /** Where the player clicked. */
  goal?: Point;
  /** The next place on a ghost's way back, or on the way to a quest's place. */
  waypoint?: Point;

  #quarry?: bigint;
  #chasedTo = "";
  #runsBack = false;
  #bound?: Place;
  #readyAt = 0;
  #askedAt = 0;

  constructor(
    private readonly client: Client,
    readonly notify: (text: string) => void,
  ) {
    client.on("arrival", () => {
      this.#quarry = this.goal = this.waypoint = undefined;
      this.#askedAt = 0;
    });
    client.on("event", ({ what }) => {
      if (what.case === "failure") this.#explain(what.value.reason);
      if (what.case === "failure") this.#bound = undefined;
      if (what.case === "revived") this.#drop();
      if (what.case !== "waypoint" || !what.value.cell) return;
      this.waypoint = middleOf(what.value.cell);
      if (this.#runsBack || this.#bound) void client.walk(this.waypoint.x, this.waypoint.y);
    });
  }

  /** Sends a command, and says why if it is refused. */
  async order(action: Action): Promise<Answer> {
    const answer = await this.client.command(action);
    this.#explain(answer.refusal, answer.waitMs, action.case);
    return answer;
  }

  petition(circle: Roll_Circle, verb: Petition_Verb, name = ""): Promise<Answer> {
    // An invitation changes nothing that the page shows until it is answered.
    if (verb === Petition_Verb.ADD && circle <= Roll_Circle.GUILD) addLine("dim", `Inviting ${name} to your ${Roll_Circle[circle].toLowerCase()}…`);
    return this.order({ case: "petition", value: { circle, verb, name } });
  }

  /** Casts at what is selected. If that is no enemy and the skill needs one, it selects the nearest mob. */
  cast(skill: Skill): void {
    if ((this.client.scene?.me?.status.level ?? 0) < skill.level) return this.notify(`${skill.name} needs level ${skill.level}.`);
    const foe = skill.range > 0 && !skill.friendly ? (this.#selectedFoe() ?? this.#nearestMob()) : undefined;
    if (foe && foe !== this.#selectedFoe()) void this.client.command({ case: "target", value: foe.id });
    void this.order({ case: "cast", value: { skill: skill.kind, target: foe?.id } });
  }

  /** Fights the character that is selected, if it is an enemy, or else the nearest mob. */
  fight(): void {
    const [selected, mob] = [this.#selectedFoe(), this.#nearestMob()];
    if (selected && selected.kind !== Kind.MOB) this.pursue(selected);
    else if (mob) this.approach(mob);
  }

  /** Fetches the nearest loot, and first any that is not kept for others. */
  gather(): void {
    const { scene } = this.client;
    const all = this.nearest((figure) => !!figure.loot);
    const loot = all.find((figure) => scene && mayTake(scene, figure)) ?? all[0];
    if (loot) this.pursue(loot);
  }

  deselect(): void {
    this.#quarry = undefined;
    if (this.client.scene?.me?.status.target) void this.client.command({ case: "target", value: 0n });
  }

  #selectedFoe(): Figure | undefined {
    const { scene } = this.client;
    const selected = scene?.figures.get(scene.me?.status.target ?? 0n);
    return selected && isFoe(this.client, selected) ? selected : undefined;
  }

  #nearestMob(): Figure | undefined {
    return this.nearest((figure) => figure.kind === Kind.MOB && isAlive(figure))[0];
  }

  #explain(reason: Reason, waitMs = 0, command?: Action["case"]): void {
    if (reason !== Reason.NONE && reason !== Reason.STALE_EPOCH) this.notify(explain(reason, waitMs, command));
  }

  #drop(): void {
    this.#quarry = this.goal = this.#bound = undefined;
    this.#runsBack = false;
  }

  steer(direction: Point): void {
    this.#drop();
    void this.client.steer(direction.x, direction.y);
  }

  walk(to: Point): void {
    this.#drop();
    const cell = { x: Math.floor(to.x), y: Math.floor(to.y) };
    this.goal = middleOf(cell);
    void this.order({ case: "walk", value: cell });
  }

  /** Walks over the nearest edge that leads onto a map. */
  crossTo(name?: string): void {
    const { scene } = this.client;
    if (!scene?.me || !scene.map) return;
    const { map } = scene;
    const here = scene.position(scene.me);
    const cells = map.data.edges.filter((edge) => edge.to?.map === name).flatMap((edge) => map.cellsBeyond(edge));
    const [nearest] = cells.map(middleOf).sort((a, b) => distance(a, here) - distance(b, here));
    if (nearest) this.walk(nearest);
  }

  /** Fights a mob, fetches loot, talks to an NPC, or selects anyone else. */
  approach(figure: Figure): void {
    if (figure.kind <= Kind.MOB) void this.order({ case: "target", value: figure.id });
    if (figure.kind >= Kind.MOB) this.pursue(figure);
    else this.#quarry = undefined; // or the next blow would take the selection back
  }

  pursue(figure: Figure): void {
    this.#drop();
    [this.#quarry, this.#chasedTo] = [figure.id, ""];
    this.act();
  }

  /** Returns the figures in sight that suit, the nearest first. */
  nearest(suits: (figure: Figure) => boolean): Figure[] {
    const { scene } = this.client;
    if (!scene?.me) return [];
    const here = scene.position(scene.me);
    const away = (figure: Figure): number => distance(here, scene.position(figure));
    return [...scene.figures.values()].filter((figure) => figure !== scene.me && suits(figure)).sort((a, b) => away(a) - away(b));
  }

  runBack(): void {
    this.#drop();
    [this.#runsBack, this.#askedAt] = [true, 0];
  }

  /** Walks to a place on any map. */
  travel(place: Place): void {
    this.#drop();
    [this.#bound, this.#askedAt] = [place, 0];
  }

  /** Takes the next step. Call it several times a second. */
  act(): void {
    const { scene } = this.client;
    if (!scene?.me) return;
    const arrived = this.#bound?.map === scene.arrival.map && distance(scene.position(scene.me), middleOf(this.#bound)) <= ARMS_LENGTH;
    if (arrived && isAlive(scene.me)) this.steer({ x: 0, y: 0 });
    if (!isAlive(scene.me)) this.#bound = undefined;
    const place = scene.me.status.state === State.GHOST ? scene.self?.death?.place : this.#bound;
    const quarry = scene.figures.get(this.#quarry ?? 0n);
    if (!place) {
      this.waypoint = undefined;
    } else if (scene.now() > this.#askedAt + WAY_PAUSE) {
      this.#askedAt = scene.now();
      void this.client.command({ case: "askWay", value: place });
    }
    if (quarry && isAlive(quarry) && isAlive(scene.me)) this.#chase(scene, scene.me, quarry);
    else this.#quarry = undefined;
  }

  #chase(scene: Scene, me: Figure, quarry: Figure): void {
    const there = scene.position(quarry);
    if (quarry.kind === Kind.NPC) return this.#accost(scene, me, quarry);
    const reach = quarry.loot ? ARMS_LENGTH : scene.reach;
    if (distance(scene.position(me), there) > reach) return this.#closeIn(there);
    if (scene.now() < this.#readyAt) return;
    this.#readyAt = scene.now() + (quarry.loot ? 200 : scene.arrival.cooldownMs);
    void this.client.command({ case: quarry.loot ? "pickUp" : "attack", value: quarry.id }).then(({ refusal, waitMs }) => {
      if (refusal === Reason.NONE) {
        this.#chasedTo = "";
        void this.client.steer(0, 0);
      } else if (refusal === Reason.COOLDOWN || refusal === Reason.OUT_OF_RANGE) {
        this.#readyAt = scene.now() + (waitMs || BLOW_PAUSE);
        if (refusal === Reason.OUT_OF_RANGE) this.#closeIn(there); // a wall may be between
      } else {
        this.#quarry = undefined;
        this.#explain(refusal, waitMs);
      }
    });
  }

  /** Talks to an NPC, which may stand in a wall or behind one, from the free cell that is best placed. */
  #accost(scene: Scene, me: Figure, npc: Figure): void {
    const [here, there] = [scene.position(me), scene.position(npc)];
    if (distance(here, there) <= ARMS_LENGTH + 0.3) {
      this.#quarry = undefined;
      return void this.order({ case: "talk", value: npc.id });
    }
    const around = Array.from({ length: 25 }, (_, i) => ({ x: there.x + (i % 5) - 2, y: there.y + Math.floor(i / 5) - 2 }));
    const [best] = around.filter((at) => distance(at, there) <= ARMS_LENGTH && scene.map?.free(at.x, at.y)).sort((a, b) => distance(a, here) - distance(b, here));
    if (!this.#chasedTo) this.#closeIn(best ?? there);
  }

  #closeIn(there: Point): void {
    const cell = { x: Math.floor(there.x), y: Math.floor(there.y) };
    if (this.#chasedTo === `${cell.x},${cell.y}`) return;
    this.#chasedTo = `${cell.x},${cell.y}`;
    void this.order({ case: "walk", value: cell });
  }
}
