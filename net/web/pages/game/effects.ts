import { type Cast, type Client, type Figure, type Hit, type Point, type Scene, UNITS_PER_CELL, type View } from "@tickhold/client";
import { disc } from "../shared/dom.js";
import { distance } from "./pilot.js";
import { colourOf } from "./skills.js";

type Context = CanvasRenderingContext2D;

/** Something that is seen for a moment. It paints in cells, as done goes from 0 to 1. */
interface Effect {
  since: number;
  lasts: number;
  paint: (context: Context, done: number) => void;
}

const MAX_EFFECTS = 80;
/** A blow from further than so many cells is a shot. */
const MELEE = 2.6;
const FLIGHT_A_CELL = 35;

const between = (from: Point, to: Point, done: number): Point => ({ x: from.x + (to.x - from.x) * done, y: from.y + (to.y - from.y) * done - 0.15 });

function bolt(context: Context, colour: string, from: Point, to: Point, done: number): void {
  for (let i = 6; i >= 0; i--) {
    const { x, y } = between(from, to, Math.max(0, done - (i * 0.16) / (distance(from, to) || 1)));
    context.globalAlpha = 1 - i / 7;
    disc(context, colour, x, y, 0.22 - i * 0.022);
    if (i === 0) disc(context, "#fff", x, y, 0.1);
  }
}

function arrow(context: Context, from: Point, to: Point, done: number): void {
  const { x, y } = between(from, to, done);
  context.translate(x, y);
  context.rotate(Math.atan2(to.y - from.y, to.x - from.x));
  const shape = new Path2D("M-.6 0 H.1 M-.05 -.09 L.12 0 L-.05 .09 M-.7 -.09 L-.55 0 L-.7 .09");
  for (const [strokeStyle, lineWidth] of [["#1a1720", 0.11], ["#f3e2bd", 0.05]] as const) Object.assign(context, { strokeStyle, lineWidth, lineCap: "round" }).stroke(shape);
}

function ring(context: Context, colour: string, { x, y }: Point, radius: number, done: number): void {
  context.globalAlpha = Math.min(1, 2 * (1 - done));
  disc(context, `${colour}38`, x, y, radius * (1 - (1 - done) ** 4));
  Object.assign(context, { strokeStyle: colour, lineWidth: 0.09 }).stroke();
}

function sparkle(context: Context, colour: string, { x, y }: Point, done: number): void {
  context.globalAlpha = Math.min(1, 2 * (1 - done));
  for (let i = 0; i < 8; i++) disc(context, colour, x + 0.42 * Math.cos(i * 2.4 + done * 3), y + 0.25 - i * 0.07 - done * 0.7, 0.06);
}

/** Draws casts, heals and shots. */
export class Effects {
  #effects: Effect[] = [];

  constructor(client: Client) {
    client.on("arrival", () => (this.#effects = []));
    client.on("view", (view) => client.scene && this.#see(client.scene, view));
  }

  /** The context must be in cells, from the map's corner. */
  draw(context: Context): void {
    const now = performance.now();
    this.#effects = this.#effects.filter(({ since, lasts }) => now < since + lasts);
    for (const { since, lasts, paint } of this.#effects.filter(({ since }) => since <= now)) {
      context.save();
      paint(context, (now - since) / lasts);
      context.restore();
    }
  }

  #add(delay: number, lasts: number, paint: Effect["paint"]): void {
    this.#effects = [...this.#effects.slice(-MAX_EFFECTS), { since: performance.now() + delay, lasts, paint }];
  }

  #see(scene: Scene, { events }: View): void {
    for (const { what } of events) {
      if (what.case === "cast") this.#cast(scene, what.value);
      if (what.case === "hit" && !what.value.skill) this.#shoot(scene, what.value);
      const healed = what.case === "heal" && scene.figures.get(what.value.target);
      if (healed) this.#add(0, 800, (context, done) => sparkle(context, "#7be08c", scene.position(healed), done));
    }
  }

  /** Sends something from one figure to another, and returns how long it takes. */
  #fly(scene: Scene, from: Figure, to: Figure, paint: (context: Context, from: Point, to: Point, done: number) => void): number {
    const start = scene.position(from);
    const lasts = 80 + FLIGHT_A_CELL * distance(start, scene.position(to));
    this.#add(0, lasts, (context, done) => paint(context, start, scene.position(to), done));
    return lasts;
  }

  #shoot(scene: Scene, hit: Hit): void {
    const [attacker, target] = [scene.figures.get(hit.attacker), scene.figures.get(hit.target)];
    if (attacker && target && distance(scene.position(attacker), scene.position(target)) > MELEE) this.#fly(scene, attacker, target, arrow);
  }

  #cast(scene: Scene, cast: Cast): void {
    const [skill, caster, target] = [scene.skill(cast.skill), scene.figures.get(cast.caster), scene.figures.get(cast.target)];
    if (!skill || !target) return;
    const [colour, centre] = [colourOf(skill), scene.position(target)];
    const flight = caster && caster !== target ? this.#fly(scene, caster, target, (context, ...way) => bolt(context, colour, ...way)) : 0;
    if (skill.radius) this.#add(flight, 800, (context, done) => ring(context, colour, centre, skill.radius / UNITS_PER_CELL, done));
    else this.#add(flight, 450, (context, done) => ring(context, colour, scene.position(target), 0.7, done));
  }
}
