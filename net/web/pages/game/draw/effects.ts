import {
  type Cast,
  type Figure,
  type Hit,
  type Point,
  type Projectile,
  type Scene,
  type Skill,
  UNITS_PER_CELL,
  type View,
} from "@tickhold/client";
import { disc } from "../../shared/dom.js";
import type { Game } from "../game.js";
import { distance } from "../play/standing.js";
import type { Art } from "./art.js";
import { FEET } from "./bodies.js";
import { watchChanges } from "./changes.js";
import type { Sprite } from "./sprite.js";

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
/** Things fly so many cells above the places that they pass. */
const CHEST = 0.15;

/** The colour of a skill with no art goes by what it does. */
export function colourOf({ friendly, heals, radius }: Partial<Skill> = {}): string {
  return friendly ? (heals ? "#7be08c" : "#ffd45e") : radius ? "#8fdcff" : "#ff8a3d";
}

const between = (from: Point, to: Point, done: number): Point => ({
  x: from.x + (to.x - from.x) * done,
  y: from.y + (to.y - from.y) * done - CHEST,
});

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
  for (const [strokeStyle, lineWidth] of [
    ["#1a1720", 0.11],
    ["#f3e2bd", 0.05],
  ] as const)
    Object.assign(context, { strokeStyle, lineWidth, lineCap: "round" }).stroke(shape);
}

function ring(context: Context, colour: string, { x, y }: Point, radius: number, done: number): void {
  context.globalAlpha = Math.min(1, 2 * (1 - done));
  disc(context, `${colour}38`, x, y, radius * (1 - (1 - done) ** 4));
  Object.assign(context, { strokeStyle: colour, lineWidth: 0.09 }).stroke();
}

function sparkle(context: Context, colour: string, { x, y }: Point, done: number): void {
  context.globalAlpha = Math.min(1, 2 * (1 - done));
  for (let i = 0; i < 8; i++)
    disc(context, colour, x + 0.42 * Math.cos(i * 2.4 + done * 3), y + 0.25 - i * 0.07 - done * 0.7, 0.06);
}

/** A projectile's look is a shape and a colour. Any shape but these spins, as something thrown does. */
function missile(context: Context, scene: Scene, { look, skill, vx, vy }: Projectile, at: Point): void {
  const [shape = "", colour] = look.trim().split(/\s+/);
  const length = Math.hypot(vx, vy) || 1;
  const behind = { x: at.x - vx / length, y: at.y - vy / length };
  if (shape === "" || shape === "bolt") return bolt(context, colour ?? colourOf(scene.skill(skill)), behind, at, 1);
  if (shape === "arrow" || shape === "spear") return arrow(context, behind, at, 1);
  context.translate(at.x, at.y - CHEST);
  context.rotate(performance.now() / 45);
  Object.assign(context, { strokeStyle: "#1a1720", lineWidth: 0.04, fillStyle: "#a9743f" }).fillRect(
    -0.28,
    -0.04,
    0.56,
    0.08,
  );
  disc(context, colour ?? "#d5dae3", 0.2, 0.06, 0.11, 0.18);
  context.stroke();
}

/** Draws a sprite that flies to the right so that it flies along a heading. */
function flying(context: Context, sprite: Sprite, at: Point, heading: Point): void {
  context.translate(at.x, at.y);
  context.rotate(Math.atan2(heading.y, heading.x));
  if (heading.x < 0) context.scale(1, -1); // its top stays on top
  sprite.sheet.paint(context, sprite.frameAt(performance.now(), true), true);
}

type Flight = (context: Context, from: Point, to: Point, done: number) => void;

const flightOf = (sprite?: Sprite): Flight | undefined =>
  sprite &&
  ((context, from, to, done) =>
    flying(context, sprite, between(from, to, done), { x: to.x - from.x, y: to.y - from.y }));

/** Draws casts, heals, blows, shots and projectiles, from the world's sprites or else as shapes. */
export class Effects {
  #effects: Effect[] = [];

  constructor(
    game: Game,
    private readonly art: Art,
  ) {
    game.on("arrival", () => (this.#effects = []));
    game.on("view", (view) => game.client.scene && this.#see(game.client.scene, view));
    watchChanges(game, (change, figure) => {
      const { scene } = game.client;
      if (scene) this.#play(0, this.#usual(change), () => scene.position(figure));
    });
  }

  /** The context must be in cells, from the map's corner. */
  draw(context: Context, scene: Scene): void {
    for (const { projectile, at } of scene.projectiles()) {
      const sprite = this.art.sprite(this.art.index?.skills[projectile.skill]?.projectile);
      context.save();
      if (sprite) flying(context, sprite, { x: at.x, y: at.y - CHEST }, { x: projectile.vx, y: projectile.vy });
      else missile(context, scene, projectile, at);
      context.restore();
    }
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

  #usual(event: string): Sprite | undefined {
    return this.art.sprite(this.art.index?.effects[event]);
  }

  /** Plays a sprite once, stretched over a radius if that is set, and reports whether there was one. */
  #play(delay: number, sprite: Sprite | undefined, where: () => Point, radius = 0): boolean {
    if (!sprite) return false;
    const { lasts } = sprite.animation;
    this.#add(delay, lasts, (context, done) => {
      const [{ x, y }, frame] = [where(), sprite.frameAt(done * lasts, false)];
      const scale = radius ? (2 * radius) / sprite.sheet.size(frame).width : 1;
      context.transform(scale, 0, 0, scale, x, y + (radius ? 0 : sprite.sheet.data.anchor ? FEET : -CHEST));
      sprite.sheet.paint(context, frame, true);
    });
    return true;
  }

  #see(scene: Scene, { events }: View): void {
    for (const { what } of events) {
      if (what.case === "cast") this.#cast(scene, what.value);
      if (what.case === "projectile" && what.value.ended) this.#burst(scene, what.value);
      if (what.case === "hit" && !what.value.skill) this.#strike(scene, what.value);
      const healed = what.case === "heal" && scene.figures.get(what.value.target);
      if (healed && !this.#play(0, this.#usual("heal"), () => scene.position(healed)))
        this.#add(0, 800, (context, done) => sparkle(context, "#7be08c", scene.position(healed), done));
    }
  }

  /** Sends something from one figure to another, and returns how long it takes. */
  #fly(scene: Scene, from: Figure, to: Figure, paint: Flight): number {
    const start = scene.position(from);
    const lasts = 80 + FLIGHT_A_CELL * distance(start, scene.position(to));
    this.#add(0, lasts, (context, done) => paint(context, start, scene.position(to), done));
    return lasts;
  }

  #strike(scene: Scene, hit: Hit): void {
    const [attacker, target] = [scene.figures.get(hit.attacker), scene.figures.get(hit.target)];
    if (!target) return;
    const isShot = attacker && distance(scene.position(attacker), scene.position(target)) > MELEE;
    const flight = isShot ? this.#fly(scene, attacker, target, flightOf(this.#usual("shot")) ?? arrow) : 0;
    this.#play(flight, this.#usual("hit"), () => scene.position(target));
  }

  #burst(scene: Scene, { skill: kind, x, y, target }: Projectile): void {
    const [skill, at] = [scene.skill(kind), { x: x / UNITS_PER_CELL, y: y / UNITS_PER_CELL }];
    const art = this.art.index?.skills[kind];
    if (this.#play(0, this.art.sprite(art?.impact), () => at, art?.radius)) return;
    const radius = (skill?.radius ?? 0) / UNITS_PER_CELL || (target ? 0.7 : 0.3);
    this.#add(0, 450, (context, done) => ring(context, colourOf(skill), at, radius, done));
  }

  #cast(scene: Scene, cast: Cast): void {
    const [skill, art] = [scene.skill(cast.skill), this.art.index?.skills[cast.skill]];
    const [caster, target] = [scene.figures.get(cast.caster), scene.figures.get(cast.target)];
    const flared = !!caster && this.#play(0, this.art.sprite(art?.cast), () => scene.position(caster));
    const flies =
      art?.flies ??
      skill?.projectileSpeed ??
      scene.projectiles().some(({ projectile }) => projectile.skill === cast.skill);
    if (!target || flies) return;
    const [colour, centre] = [colourOf(skill), scene.position(target)];
    const paint: Flight =
      flightOf(this.art.sprite(art?.projectile)) ?? ((context, ...way) => bolt(context, colour, ...way));
    const flight = caster && caster !== target ? this.#fly(scene, caster, target, paint) : 0;
    const where = (): Point => (art?.radius ? centre : scene.position(target));
    if (this.#play(flight, this.art.sprite(art?.impact), where, art?.radius)) return;
    if (skill?.radius)
      this.#add(flight, 800, (context, done) => ring(context, colour, centre, skill.radius / UNITS_PER_CELL, done));
    else if (!flared || caster !== target)
      this.#add(flight, 450, (context, done) => ring(context, colour, scene.position(target), 0.7, done));
  }
}
