// The names and bars of figures.
import { type Client, type Figure, Kind, type Point, type Scene, State } from "@tickhold/client";
import {
  distance,
  isAlive,
  isCharacter,
  isFoe,
  isMate,
  isOwnPet,
  mayTake,
  nameOf,
  shownOf,
  signOver,
} from "../play/standing.js";
import { t } from "../text.js";
import { type Body, FEET } from "./bodies.js";
import { write } from "./lettering.js";
import { isUsable } from "./objects.js";

/** In a crowd, only so many of the nearest are named. */
const MAX_NAMES = 24;
/** So many objects are named, if they have a use and are within so many cells. */
const MAX_OBJECT_NAMES = 3;
const OBJECT_NAMES = 4;
const NAME_COLOURS: Partial<Record<Kind, string>> = {
  [Kind.PLAYER]: "#9fd3ff",
  [Kind.MOB]: "#ffd9a8",
  [Kind.LOOT]: "#ffe680",
  [Kind.NPC]: "#b6f2a0",
};
export const MATE = "#5ff0d8";
const FRIEND = "#b6f2a0";
const RIVAL = "#ff9a90";

/** Returns the point of the screen just above a figure. */
export function headOf({ figure, at, sprite }: Body, cell: number): Point {
  const { object, loot, kind } = figure;
  const plain = kind === Kind.CORPSE || loot ? 0.2 : object ? 0.5 : 0.75;
  const height = sprite ? 0.1 - sprite.box.top - (object ? 0.5 : FEET) : plain;
  return { x: at.x, y: at.y - Math.round(cell * height) };
}

/** Returns the nearest figures whose names do not cover each other. */
function chooseNamed(client: Client, scene: Scene, bodies: Body[], here: Point, cell: number): Body[] {
  const nearest = bodies
    .map((body) => ({ body, away: body.figure.id === scene.arrival.self ? -1 : distance(here, body.place) }))
    .filter(({ body, away }) => !body.figure.object || away < OBJECT_NAMES)
    .sort((a, b) => a.away - b.away)
    .map(({ body }) => body);
  const figures = nearest.filter(({ figure }) => !figure.object);
  const mates = client.circles.party.length > 0 ? figures.filter(({ figure }) => isMate(client, figure)) : [];
  const objects = nearest.filter(({ figure }) => isUsable(scene, figure)).slice(0, MAX_OBJECT_NAMES);
  const named: Body[] = [];
  for (const body of [...figures.slice(0, 1), ...mates, ...figures.slice(1, 1 + MAX_NAMES), ...objects]) {
    const covers = (other: Body): boolean =>
      Math.abs(headOf(body, cell).y - headOf(other, cell).y) < 20 &&
      Math.abs(body.at.x - other.at.x) < 3.6 * (nameOf(body.figure).length + nameOf(other.figure).length);
    if (!named.some(covers)) named.push(body);
  }
  return named;
}

function nameColour(client: Client, scene: Scene, figure: Figure): string {
  if (isMate(client, figure) || isOwnPet(scene, figure)) return MATE;
  if (figure.kind === Kind.MOB && isAlive(figure) && !isFoe(client, figure)) return FRIEND;
  if (isCharacter(figure) && isFoe(client, figure)) return RIVAL;
  return figure.loot && !mayTake(scene, figure) ? "#9aa5b8" : (NAME_COLOURS[figure.kind] ?? "#d5dae3");
}

function showsHealth(figure: Figure): boolean {
  const { health, maxHealth, state } = figure.status;
  return isAlive(figure) && maxHealth > 0 && (health < maxHealth || state === State.FIGHTING);
}

function bar(context: CanvasRenderingContext2D, colour: string, x: number, y: number, share: number): void {
  context.fillStyle = "#000a";
  context.fillRect(x - 17, y, 34, 5);
  context.fillStyle = colour;
  context.fillRect(x - 16, y + 1, Math.ceil(32 * Math.max(0, share)), 3);
}

/** Labels the bodies around the character, who is at a place. */
export function drawLabels(
  context: CanvasRenderingContext2D,
  client: Client,
  scene: Scene,
  bodies: Body[],
  here: Point,
  { cell, now }: { cell: number; now: number },
): void {
  for (const body of bodies) {
    const { figure, at } = body;
    const { health, maxHealth } = figure.status;
    const top = headOf(body, cell).y;
    if (showsHealth(figure))
      bar(context, isFoe(client, figure) ? "#ef6b62" : "#63c174", at.x, top - 5, health / maxHealth);
    const activity = scene.activity(figure, now);
    if (activity) {
      const share = (now - Number(activity.began)) / Number(activity.ends - activity.began);
      bar(context, "#ffd45e", at.x, at.y + cell / 2, share);
    }
    if (figure.kind === Kind.NPC) write(context, signOver(scene, figure), "#ffd45e", at.x, top - 15, 22);
  }
  for (const body of chooseNamed(client, scene, bodies, here, cell)) {
    const [{ figure }, { x, y }] = [body, headOf(body, cell)];
    const title = shownOf(figure).find(([key]) => key === "title")?.[1];
    const name = title ? t("figure.titled", { title, name: nameOf(figure) }) : nameOf(figure);
    write(context, name, nameColour(client, scene, figure), x, y - (showsHealth(figure) ? 8 : 1));
  }
}
