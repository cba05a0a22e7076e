import { type Bag, type Event, type Figure, type Journal, type Point, Reason, type Scene } from "@tickhold/client";
import { UNITS_PER_CELL, type View } from "@tickhold/client";
import { type Art, type Index, keyOf } from "../draw/art.js";
import { watchChanges } from "../draw/changes.js";
import type { Game } from "../game.js";
import { distance, isAlive } from "../play/standing.js";
import { Speaker } from "./speaker.js";

/** A sound is at its loudest within so many cells, and is not heard from beyond the second. */
const NEAR = 2;
const EARSHOT = 16;
/** The milliseconds between two footsteps. */
const STRIDE = 300;

/** Lists the files of all sounds other than music. */
function soundsOf(index: Index): number[] {
  const kinds = [index.classes, index.mobs, index.npcs, index.looks, index.objects, index.skills];
  const owners = [
    index,
    ...index.characters,
    ...kinds.flatMap((table) => Object.values<{ sounds: Index["sounds"] } | undefined>(table)),
  ];
  const tables = [index.moduleSounds, ...owners.map((owner) => owner?.sounds ?? {})];
  return tables.flatMap((table) => Object.values(table).flatMap((file) => file || []));
}

/** Plays the world's sounds for what happens around the character, and the music of its map. */
export class Sound {
  readonly speaker: Speaker;
  /** Whether the world has any sound or music. */
  present = false;

  #bag?: Bag;
  #journal?: Journal;

  constructor(
    private readonly game: Game,
    private readonly art: Art,
  ) {
    this.speaker = new Speaker(game.signal);
    art.onChange = () => this.#prepare();
    game.on("arrival", () => this.#prepare());
    game.on("event", (event) => game.client.scene && art.index && this.#hear(game.client.scene, art.index, event));
    game.on("view", (view) => this.#compare(view));
    watchChanges(game, (change, figure) => {
      const state = game.client.scene?.stateOf(figure)?.name ?? "";
      if (change === "state") this.#from(figure, art.index?.objects[figure.object?.kind ?? ""]?.sounds[state]);
      else this.#voice(figure, change);
    });
    const timer = setInterval(() => this.#step(), STRIDE);
    game.signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** Plays one of the module's sounds, from a place or else from the character's own. */
  playNamed(name: string, at?: Point): void {
    this.#play(this.art.index?.moduleSounds[keyOf(name)], at);
  }

  #prepare(): void {
    const { art } = this;
    const sounds = art.index ? soundsOf(art.index) : [];
    const music = art.index?.music[this.game.client.scene?.arrival.map ?? ""];
    this.present = sounds.length > 0 || Object.values(art.index?.music ?? {}).some(Boolean);
    this.speaker.prepare(
      sounds.map((file) => art.address(file)),
      music ? art.address(music) : "",
    );
  }

  #play(file?: number, at?: Point): void {
    const { scene } = this.game.client;
    if (!file || !scene?.me) return;
    const here = scene.position(scene.me);
    const nearness = Math.min(1, (EARSHOT - distance(here, at ?? here)) / (EARSHOT - NEAR));
    if (nearness > 0) this.speaker.play(this.art.address(file), nearness ** 2, ((at ?? here).x - here.x) / EARSHOT);
  }

  #usual(event: string): void {
    this.#play(this.art.index?.sounds[event]);
  }

  #from(figure?: Figure, file?: number): void {
    if (figure && file) this.#play(file, this.game.client.scene?.position(figure));
  }

  /** Plays a figure's own sound for an event, or else the usual one. */
  #voice(figure: Figure | undefined, event: string): void {
    const own = figure && this.art.choicesFor(figure).find(({ sounds }) => event in sounds);
    this.#from(figure, (own ?? this.art.index)?.sounds[event]);
  }

  #hear({ figures }: Scene, { skills, sounds }: Index, { what }: Event): void {
    switch (what.case) {
      case "hit": {
        const { attacker, target, skill, damage, fatal } = what.value;
        if (!skill) this.#voice(figures.get(attacker), "strike");
        if (!skill) this.#voice(figures.get(target), "hit");
        if (damage && !fatal) this.#voice(figures.get(target), "hurt");
        break;
      }
      case "cast": {
        const art = skills[what.value.skill];
        this.#from(figures.get(what.value.caster), art?.sounds.cast ?? sounds.cast);
        if (!art?.flies) this.#from(figures.get(what.value.target), art?.sounds.impact);
        break;
      }
      case "projectile": {
        const { ended, skill, x, y } = what.value;
        if (ended) this.#play(skills[skill]?.sounds.impact, { x: x / UNITS_PER_CELL, y: y / UNITS_PER_CELL });
        break;
      }
      case "heal":
        return this.#voice(figures.get(what.value.target), "heal");
      case "crafted":
        return this.#usual("craft");
      case "dialogue":
        return what.value.npc ? this.#usual("talk") : undefined;
      case "notice":
        return this.#usual("notice");
    }
  }

  /** Plays the sounds of the character's own affairs. */
  #compare({ bag, journal, answers }: View): void {
    if (answers.some(({ refusal }) => refusal !== Reason.NONE && refusal !== Reason.STALE_EPOCH))
      this.#usual("refused");
    if (bag && this.#bag) {
      const was = this.#bag;
      const count = ({ stacks }: Bag, item: string, worn?: boolean): number =>
        stacks.reduce((sum, one) => sum + (one.item === item && (!worn || one.worn) ? one.count : 0), 0);
      const gained = (worn?: boolean): boolean =>
        bag.stacks.some(({ item }) => count(bag, item, worn) > count(was, item, worn));
      if (bag.gold !== was.gold) this.#usual("coins");
      if (gained()) this.#usual("pickup");
      else if (gained(true)) this.#usual("equip");
    }
    const steps = ({ tasks, finished }: Journal): string => JSON.stringify([finished, tasks.map(({ text }) => text)]);
    if (journal && this.#journal && steps(journal) !== steps(this.#journal)) this.#usual("quest");
    [this.#bag, this.#journal] = [bag ?? this.#bag, journal ?? this.#journal];
  }

  #step(): void {
    const me = this.game.client.scene?.me;
    if (me && isAlive(me) && !this.game.lost && (me.velocity.x !== 0 || me.velocity.y !== 0)) this.#usual("step");
  }
}
