// What a figure is to the player's character.
import { type Client, type Figure, Kind, Roll_Circle, type Scene, State } from "@tickhold/client";

export const isAlive = (figure: Figure): boolean => figure.status.state <= State.FIGHTING;
export const isCharacter = (figure: Figure): boolean => figure.kind <= Kind.BOT;

export function isMate({ scene, circles }: Client, figure: Figure): boolean {
  return isCharacter(figure) && figure !== scene?.me && !!circles.find(Roll_Circle.PARTY, figure.name);
}

export function isFoe(client: Client, figure: Figure): boolean {
  const { scene } = client;
  return isAlive(figure) && (figure.kind === Kind.MOB || (!!scene?.arrival.pvp && isCharacter(figure) && figure !== scene.me && !isMate(client, figure)));
}

/** Reports whether a figure is loot that the character may pick up now. */
export function mayTake(scene: Scene, { loot }: Figure): boolean {
  return !!loot && (!loot.reservedFor || Number(loot.reservedUntil) <= scene.now() || [loot.reservedFor, ...loot.sharedWith].includes(scene.me?.name ?? ""));
}

/** Returns the character with a name, if it is in sight. */
export function figureOf(scene: Scene, name: string): Figure | undefined {
  return [...scene.figures.values()].find((figure) => isCharacter(figure) && figure.name === name);
}
