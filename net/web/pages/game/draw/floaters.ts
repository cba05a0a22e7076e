import type { Point } from "@tickhold/client";
import type { Game } from "../game.js";
import { write } from "./lettering.js";

/** Text that rises from a figure for a moment. */
interface Floater {
  text: string;
  colour: string;
  over: bigint;
  since: number;
  lasts: number;
}

const MAX_FLOATERS = 60;
/** In CSS pixels. */
const LINE = 15;

/** Shows damage, healing and speech. */
export class Floaters {
  #floaters: Floater[] = [];

  constructor(game: Game) {
    game.on("arrival", () => (this.#floaters = []));
    game.on("event", ({ what }) => {
      if (what.case === "hit") {
        const { damage, target } = what.value;
        this.#add(`−${damage}`, target === game.client.scene?.arrival.self ? "#ff7369" : "#fff", target, 900);
      }
      if (what.case === "heal") this.#add(`+${what.value.amount}`, "#8df09c", what.value.target, 1100);
      if (what.case === "speech") this.#add([...what.value.text].slice(0, 60).join(""), "#fff", what.value.speaker, 4000);
    });
  }

  #add(text: string, colour: string, over: bigint, lasts: number): void {
    const since = performance.now();
    this.#floaters = [...this.#floaters.slice(-MAX_FLOATERS), { text, colour, over, lasts, since }];
  }

  /** @param headOf returns the point of the screen just above a figure, if that is in sight */
  draw(context: CanvasRenderingContext2D, cell: number, headOf: (id: bigint) => Point | undefined): void {
    // A newer text pushes up the older ones over its figure.
    const newer = new Map<bigint, number>();
    for (const { text, colour, over, since, lasts } of [...this.#floaters].reverse()) {
      const age = (performance.now() - since) / lasts;
      const head = age <= 1 && headOf(over);
      if (!head) continue;
      context.globalAlpha = Math.min(1, 3 * (1 - age));
      const y = Math.min(head.y - 18 - (cell * age) / 2, (newer.get(over) ?? Infinity) - LINE);
      newer.set(over, y);
      write(context, text, colour, head.x, y, 14);
    }
    context.globalAlpha = 1;
  }
}
