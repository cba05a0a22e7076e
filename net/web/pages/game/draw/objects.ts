import type { Figure, ObjectState, Scene } from "@tickhold/client";
import { disc } from "../../shared/dom.js";
import { blob, hueOf, INK } from "./figures.js";

type Context = CanvasRenderingContext2D;
/** It draws around the middle of one cell, in cells. */
type Painter = (context: Context, colour: string, blocks: boolean, now: number) => void;

const WOOD = "#9a6a3a";

function box(context: Context, colour: string, x: number, y: number, width: number, height: number): void {
  context.fillStyle = colour;
  context.fillRect(x, y, width, height);
  context.strokeRect(x, y, width, height);
}

const soil: Painter = (context, colour) => {
  box(context, colour, -0.46, -0.46, 0.92, 0.92);
  context.fillStyle = "#0003";
  for (const y of [-0.26, 0, 0.26]) context.fillRect(-0.38, y, 0.76, 0.06);
};

/** Each shape, with its usual colour. */
const SHAPES: Record<string, [Painter, string] | undefined> = {
  rock: [
    (context, colour) => {
      blob(context, "#767c87", 0, 0.06, 0.44, 0.34);
      for (const [x, y] of [
        [-0.18, 0.04],
        [0.06, -0.12],
        [0.18, 0.14],
      ] as const)
        disc(context, colour, x, y, 0.09, 0.07);
    },
    "#9aa0aa",
  ],
  tree: [
    (context, colour) => {
      box(context, WOOD, -0.08, 0, 0.16, 0.44);
      blob(context, colour, 0, -0.26, 0.44, 0.42);
    },
    "#3f8a46",
  ],
  soil: [soil, "#6b4a2f"],
  plant: [
    (context, colour, ...rest) => {
      soil(context, "#6b4a2f", ...rest);
      for (const x of [-0.26, 0, 0.26]) blob(context, colour, x, -0.04, 0.08, 0.28);
    },
    "#6fbf4a",
  ],
  chest: [
    (context, colour) => {
      box(context, colour, -0.38, -0.26, 0.76, 0.6);
      box(context, "#0002", -0.38, -0.26, 0.76, 0.24);
      box(context, "#f5c94c", -0.06, -0.09, 0.12, 0.16);
    },
    WOOD,
  ],
  door: [
    (context, colour, blocks) => {
      for (const x of blocks ? [-0.5, -0.25, 0, 0.25] : [-0.5]) box(context, colour, x, -0.5, blocks ? 0.25 : 0.16, 1);
      if (blocks) blob(context, "#f5c94c", 0.3, 0.04, 0.07);
    },
    WOOD,
  ],
  anvil: [
    (context, colour) => {
      box(context, colour, -0.26, 0.22, 0.52, 0.14);
      box(context, colour, -0.12, 0, 0.24, 0.22);
      box(context, colour, -0.42, -0.2, 0.84, 0.22);
    },
    "#5b6370",
  ],
  fire: [
    (context, colour, _, now) => {
      blob(context, "#5b6370", 0, 0.16, 0.44, 0.26);
      disc(context, colour, 0, -0.06, 0.22, 0.3 + 0.04 * Math.sin(now / 90));
      disc(context, "#ffe680", 0, 0.06, 0.11, 0.15);
    },
    "#ff8a3d",
  ],
  lever: [
    (context, colour) => {
      box(context, "#5b6370", -0.24, 0.14, 0.48, 0.2);
      box(context, WOOD, -0.04, -0.26, 0.08, 0.4);
      blob(context, colour, 0, -0.3, 0.11);
    },
    "#ef6b62",
  ],
  sign: [
    (context, colour) => {
      box(context, WOOD, -0.05, 0, 0.1, 0.44);
      box(context, colour, -0.36, -0.36, 0.72, 0.42);
    },
    "#c9a46a",
  ],
};

const crate: Painter = (context, colour) => {
  box(context, colour, -0.36, -0.36, 0.72, 0.72);
  box(context, "#0002", -0.24, -0.24, 0.48, 0.48);
};

/** Reports whether a figure is an object that has a use now. */
export const isUsable = (scene: Scene, figure: Figure): boolean =>
  !figure.object?.scenery && !!scene.stateOf(figure)?.action;

/** The look of a personal object is that of the character's own state. A script may have changed any other's. */
export function lookOfObject({ object, look, appearance }: Figure, state: ObjectState | undefined): string {
  return (object?.personal && state?.name !== appearance?.state ? state?.look : look) || state?.look || "";
}

/** Draws an object on each of its cells. The context must be in cells, from the map's corner. */
export function drawObject(context: Context, figure: Figure, state: ObjectState | undefined, now: number): void {
  const [{ object }, look] = [figure, lookOfObject(figure, state)];
  if (!object) return;
  const [shape = "", colour] = look.trim().split(/\s+/);
  const isDoor = object.states.some(({ blocks }) => blocks) && object.states.some(({ blocks }) => !blocks);
  const known = Object.hasOwn(SHAPES, shape) ? shape : isDoor ? "door" : undefined;
  const [paint, usual] = (known && SHAPES[known]) || [
    crate,
    `hsl(${hueOf(look || object.kind + state?.name)} 35% 50%)`,
  ];
  Object.assign(context, { lineWidth: 0.035, strokeStyle: INK });
  for (let i = 0; i < object.width * object.height; i++) {
    context.save();
    context.translate(object.x + (i % object.width) + 0.5, object.y + Math.floor(i / object.width) + 0.5);
    paint(context, colour ?? usual, !isDoor || !!state?.blocks, now);
    context.restore();
  }
}
