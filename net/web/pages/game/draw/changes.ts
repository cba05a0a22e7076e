import { type Figure, State } from "@tickhold/client";
import type { Game } from "../game.js";
import { isAlive } from "../play/standing.js";

/** What has become of a figure that was already in sight. "state" is that of an object. */
export type Change = "die" | "revive" | "level_up" | "state";

/** Tells of the changes for which the server has no event, by comparing each view with what was known before. */
export function watchChanges(game: Game, listener: (change: Change, figure: Figure) => void): void {
  const known = new WeakMap<Figure, { alive: boolean; level: number; state?: string }>();
  game.on("view", (view) => {
    const { scene } = game.client;
    if (!scene) return;
    const compare = (figure?: Figure): void => {
      if (!figure) return;
      const was = known.get(figure);
      const is = { alive: isAlive(figure), level: figure.status.level, state: scene.stateOf(figure)?.name };
      known.set(figure, is);
      if (!was) return;
      if (was.alive && figure.status.state === State.SLAIN) listener("die", figure);
      if (!was.alive && is.alive) listener("revive", figure);
      if (is.level > was.level) listener("level_up", figure);
      if (is.state !== was.state) listener("state", figure);
    };
    for (const { status } of view.enters) compare(scene.figures.get(status?.id ?? 0n));
    for (const { id } of [...view.statuses, ...view.appearances]) compare(scene.figures.get(id));
    if (view.objectStates) for (const figure of scene.figures.values()) if (figure.object?.personal) compare(figure);
  });
}
