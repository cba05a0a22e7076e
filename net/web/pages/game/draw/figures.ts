import { type Figure, Kind, State } from "@tickhold/client";
import { disc } from "../../shared/dom.js";
import type { Stamp, Stamps } from "./stamps.js";

// Each of these draws around (0, 0), the figure's feet, in cells.

type Context = CanvasRenderingContext2D;

export const INK = "#1a1720";

export function hueOf(name: string): number {
  let hash = 7;
  for (const letter of name) hash = (hash * 131 + (letter.codePointAt(0) ?? 0)) % 359;
  return hash;
}

export function blob(context: Context, colour: string, x: number, y: number, radius: number, height = radius): void {
  disc(context, colour, x, y, radius, height);
  context.stroke();
}

function person(context: Context, figure: Figure, look: number, stride: number, coat?: string): void {
  const hue = hueOf(figure.name);
  for (const side of [-1, 1]) disc(context, INK, side * 0.12, side * stride * 0.06, 0.09, 0.07);
  blob(context, coat ?? `hsl(${hue} ${figure.kind === Kind.BOT ? 25 : 70}% 52%)`, 0, -0.27, 0.24, 0.27);
  blob(context, "#f2cda4", 0, -0.67, 0.21);
  disc(context, `hsl(${20 + (hue % 30)} 50% ${18 + (hue % 35)}%)`, -look * 0.03, -0.79, 0.2, 0.11);
  for (const side of [-1, 1]) disc(context, INK, look * 0.07 + side * 0.07, -0.63, 0.03);
}

const eyesOf = (figure: Figure): string => (figure.status.state === State.FIGHTING ? "#d8231a" : INK);

function beast(context: Context, figure: Figure, look: number, stride: number, coat: string): void {
  for (const side of [-1, 1]) {
    disc(context, INK, side * 0.17, side * stride * 0.05, 0.09, 0.06);
    blob(context, coat, side * 0.19, -0.55, 0.08, 0.15);
  }
  blob(context, coat, 0, -0.28, 0.34, 0.29);
  disc(context, "#fff6", look * 0.09, -0.18, 0.15, 0.1);
  for (const side of [-1, 1]) disc(context, eyesOf(figure), look * 0.09 + side * 0.12, -0.34, 0.045);
}

function skeleton(context: Context, figure: Figure, look: number, stride: number, bone: string): void {
  for (const side of [-1, 1]) blob(context, bone, side * 0.08, side * stride * 0.05 - 0.06, 0.05, 0.1);
  for (const rib of [1, 2, 3]) blob(context, bone, 0, -0.08 - rib * 0.09, 0.08 + rib * 0.035, 0.05);
  blob(context, bone, 0, -0.56, 0.18, 0.17);
  for (const side of [-1, 1]) disc(context, eyesOf(figure), look * 0.05 + side * 0.07, -0.55, 0.045);
}

const sizeOf = ({ kind, status }: Figure): number => (kind === Kind.MOB ? Math.min(0.8 + status.level * 0.06, 1.6) : 1);

/** The look of a mob or an NPC is a shape and a colour, such as "skeleton #e6e1d3". */
function creature(context: Context, figure: Figure, look: number, stride: number): void {
  const npc = figure.kind === Kind.NPC;
  const size = sizeOf(figure);
  const [shape, colour = `hsl(${hueOf(figure.name)} 32% 60%)`] = figure.look.trim().split(/\s+/);
  context.scale(size, size);
  (shape === "skeleton" ? skeleton : shape === "person" || (npc && shape !== "beast") ? person : beast)(
    context,
    figure,
    look,
    stride,
    colour,
  );
}

/** A character's look is a mob's. One with no colour, such as "knight", gets a colour of its own. */
function character(context: Context, figure: Figure, look: number, stride: number): void {
  const [shape, colour = shape ? `hsl(${hueOf(shape)} 60% 50%)` : undefined] = figure.look.trim().split(/\s+/);
  if (colour && (shape === "beast" || shape === "skeleton"))
    (shape === "beast" ? beast : skeleton)(context, figure, look, stride, colour);
  else person(context, figure, look, stride, colour);
}

function loot(context: Context, figure: Figure): void {
  if (figure.loot?.goods?.item === "gold") {
    for (const [x, y] of [
      [-0.1, 0],
      [0.11, -0.02],
      [0, -0.12],
    ] as const)
      blob(context, "#f5c94c", x, y, 0.13, 0.09);
  } else {
    blob(context, "#b9854f", 0, -0.1, 0.2, 0.17);
    blob(context, `hsl(${hueOf(figure.name)} 70% 60%)`, 0, -0.28, 0.09, 0.06);
  }
}

function corpse(context: Context): void {
  blob(context, "#7d7468", 0, -0.02, 0.34, 0.14);
  blob(context, "#eee8da", 0, -0.2, 0.17, 0.15);
  for (const side of [-1, 1]) disc(context, INK, side * 0.065, -0.2, 0.04);
}

/** Returns how far to the right a figure looks, and how far its right foot is forward, each from -1 to 1. */
function bearingOf({ velocity: { x, y }, status }: Figure, now: number): [look: number, stride: number] {
  return x !== 0 || y !== 0 ? [x / Math.hypot(x, y), Math.sin(now / 60)] : [Math.cos((status.facing * Math.PI) / 4), 0];
}

/** Returns the shape of a living figure that nothing holds, in the nearest of a few poses. It is for a crowd. */
export function stampOfFigure(stamps: Stamps<string>, figure: Figure, now: number, cell: number): Stamp {
  const [look = 0, stride = 0] = bearingOf(figure, now).map(Math.round);
  const [{ kind, name, status }, size] = [figure, sizeOf(figure)];
  const glares = status.state === State.FIGHTING;
  const key = `${look} ${stride} ${kind} ${hueOf(name)} ${size} ${glares} ${figure.look}`;
  const box = { left: -0.4 * size, top: -0.95 * size, right: 0.4 * size, bottom: 0.16 * size };
  // The two kinds of context draw alike.
  const paint = (context: unknown): void => drawFigure(context as Context, figure, now, [look, stride]);
  return stamps.get(key, cell) ?? stamps.make(key, box, paint);
}

export function drawFigure(
  context: Context,
  figure: Figure,
  now: number,
  [look, stride] = bearingOf(figure, now),
): void {
  context.lineWidth = 0.035;
  context.strokeStyle = INK;
  disc(context, "#0004", 0, 0.03, figure.loot ? 0.22 : 0.33, 0.12);
  if (figure.loot) return loot(context, figure);
  if (figure.kind === Kind.CORPSE) return corpse(context);
  if (figure.status.state === State.SLAIN) context.transform(0, 0.8, -1, 0, -0.35, -0.1);
  if (figure.status.state >= State.SLAIN) context.globalAlpha *= 0.6;
  if (figure.status.state === State.GHOST) context.translate(0, 0.06 * Math.sin(now / 300) - 0.1);
  context.save();
  (figure.kind >= Kind.MOB ? creature : character)(context, figure, look, stride);
  context.restore();
  drawConditions(context, figure, 0.9 * sizeOf(figure), now);
}

/** Draws what holds or shields a figure that is so many cells high. */
export function drawConditions(context: Context, { appearance }: Figure, height: number, now: number): void {
  context.lineWidth = 0.035;
  context.strokeStyle = INK;
  if (appearance?.rooted) for (const side of [-1, 0, 1]) blob(context, "#5d8f3a", side * 0.22, -0.02, 0.07, 0.16);
  if (appearance?.stunned) {
    for (const star of [0, 2.1, 4.2])
      blob(context, "#ffe680", 0.26 * Math.cos(now / 160 + star), 0.07 * Math.sin(now / 160 + star) - height, 0.06);
  }
  if (appearance?.immune) {
    disc(context, "#bfe6ff30", 0, -0.43 * height, 0.53 * height, 0.66 * height);
    Object.assign(context, { strokeStyle: "#bfe6ffa0" }).stroke();
  }
}
