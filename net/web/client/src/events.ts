import type { Queued } from "./gen/session_pb.js";
import type { Chat, Invitation, Rebuff, Roll } from "./gen/social_pb.js";
import type { Event, View } from "./gen/view_pb.js";
import type { Refusal } from "./refusal.js";
import type { Scene } from "./scene.js";

/** What a client tells its listeners. */
export interface Events {
  /** A fresh scene: after entering, a handoff or a resume. */
  arrival: Scene;
  /** The scene has changed. */
  view: View;
  event: Event;
  /** What a script has sent with game.send. */
  message: { name: string; data: unknown };
  /** A line on any channel, the character's own too. One on LOCAL also comes as a speech event. */
  chat: Chat;
  /** A line or a petition that was accepted has come to nothing. */
  rebuff: Rebuff;
  /** One of the circles has changed. */
  roll: Roll;
  invitation: Invitation;
  queued: Queued;
  /** Keep this to resume from another page load. */
  token: string;
  /** The link is lost, and the client is trying to get it back. An arrival or a close follows. */
  lost: Refusal;
  /** It is over. */
  close: Refusal;
}

/** Keeps the listeners of a client. */
export class Emitter {
  readonly #listeners = new Map<keyof Events, Set<(value: never) => void>>();

  /** Calls listener at each event of a type, until the function that it returns is called. */
  on<T extends keyof Events>(type: T, listener: (value: Events[T]) => void): () => void {
    const all = this.#listeners.get(type) ?? new Set();
    this.#listeners.set(type, all.add(listener));
    return () => all.delete(listener);
  }

  protected emit<T extends keyof Events>(type: T, value: Events[T]): void {
    for (const listener of this.#listeners.get(type) ?? []) listener(value as never);
  }
}
