// What a figure is to the player's character.
import {
  type Client,
  type Figure,
  Kind,
  type Point,
  Roll_Circle,
  type Scene,
  State,
  type Task,
  Task_Goal,
} from "@tickhold/client";
import { t } from "../text.js";

export const middleOf = (cell: Point): Point => ({ x: cell.x + 0.5, y: cell.y + 0.5 });
export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

export const isAlive = (figure: Figure): boolean => figure.status.state <= State.FIGHTING;
export const isCharacter = (figure: Figure): boolean => figure.kind <= Kind.BOT;
export const isOwnPet = (scene: Scene, figure: Figure): boolean => figure.appearance?.owner === scene.arrival.self;

export function isMate({ scene, circles }: Client, figure: Figure): boolean {
  return isCharacter(figure) && figure !== scene?.me && !!circles.find(Roll_Circle.PARTY, figure.name);
}

/** Follows the server's rule of sides, in which a pet stands for its owner. */
export function isFoe(client: Client, figure: Figure): boolean {
  const { scene } = client;
  if (!scene || !isAlive(figure) || figure.kind > Kind.MOB) return false;
  const owner = figure.appearance?.owner;
  const master = (owner ? scene.figures.get(owner) : undefined) ?? figure;
  const faction = master.appearance?.faction;
  if (master === scene.me || (faction && scene.me?.appearance?.faction && !scene.sheet?.enemies.includes(faction)))
    return false;
  return owner || isCharacter(master) ? scene.arrival.pvp && !isMate(client, master) : true;
}

/** Reports whether a figure is loot that the character may pick up now. */
export function mayTake(scene: Scene, { loot }: Figure): boolean {
  return (
    !!loot &&
    (!loot.reservedFor ||
      Number(loot.reservedUntil) <= scene.now() ||
      [loot.reservedFor, ...loot.sharedWith].includes(scene.me?.name ?? ""))
  );
}

/** Returns the character with a name, if it is in sight. */
export function figureOf(scene: Scene, name: string): Figure | undefined {
  return [...scene.figures.values()].find((figure) => isCharacter(figure) && figure.name === name);
}

export function nameOf({ kind, name, loot }: Figure): string {
  const count = loot?.goods?.count ?? 1n;
  if (kind === Kind.CORPSE) return t("figure.corpse", { name });
  return count > 1n ? t("figure.pile", { count, name }) : name;
}

/** Returns where a figure is, or for an object the middle of its cell that is nearest to a point. */
export function nearestPoint(scene: Scene, figure: Figure, to: Point): Point {
  if (!figure.object) return scene.position(figure);
  const { x, y, width, height } = figure.object;
  const within = (at: number, from: number, cells: number): number =>
    Math.min(Math.max(Math.floor(at), from), from + cells - 1);
  return middleOf({ x: within(to.x, x, width), y: within(to.y, y, height) });
}

/** Lists what holds or shields a figure. */
export function conditionsOf({ appearance }: Figure): ("stunned" | "rooted" | "immune")[] {
  return (["stunned", "rooted", "immune"] as const).filter((condition) => appearance?.[condition]);
}

/** Lists the texts and numbers among what the scripts show of a figure. */
export function shownOf({ appearance }: Figure): [key: string, value: string][] {
  const data: unknown = appearance?.shown ? JSON.parse(appearance.shown) : undefined;
  if (typeof data !== "object" || !data) return [];
  return Object.entries(data).flatMap(([key, value]) => (typeof value === "object" ? [] : [[key, String(value)]]));
}

/** Returns what floats over an NPC that has a quest to finish or to give. */
export function signOver({ journal }: Scene, npc: Figure): string {
  const wants = (task: Task): boolean => task.goal === Task_Goal.TALK && task.target === npc.name;
  return journal?.tasks.some(wants) ? "?" : journal?.leads.some(wants) ? "!" : "";
}
