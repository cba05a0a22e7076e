import { type Figure, Kind } from "@tickhold/client";
import type { Game } from "../game.js";
import { isCharacter } from "../play/standing.js";
import { hueOf } from "./figures.js";
import { Sheet, type SheetData } from "./sheet.js";
import { type AnimationData, Sprite } from "./sprite.js";
import { Stamps } from "./stamps.js";

type Table<T> = Record<string, T | undefined>;

// Sprites and files are numbered from 1, and 0 is none.

export interface FigureArt {
  sprite: number;
  sounds: Table<number>;
}

export interface SkillArt {
  icon: number;
  cast: number;
  projectile: number;
  impact: number;
  sounds: Table<number>;
  /** In cells. */
  radius: number;
  flies: boolean;
}

/** A world's art.toml, as the server's art.json has it. */
export interface Index {
  version: string;
  smooth: boolean;
  pixelsPerCell: number;
  files: { hash: string }[] | null;
  sheets: SheetData[] | null;
  sprites: { sheet: number; animations: Table<AnimationData> }[] | null;
  characters: FigureArt[];
  classes: Table<FigureArt>;
  mobs: Table<FigureArt>;
  npcs: Table<FigureArt>;
  looks: Table<FigureArt>;
  objects: Table<{ states: Table<number>; sounds: Table<number>; flat: boolean }>;
  items: Table<{ icon: number; loot: number; worn: number }>;
  skills: Table<SkillArt>;
  loot: number;
  corpse: number;
  effects: Table<number>;
  sounds: Table<number>;
  music: Table<number>;
  moduleSprites: Table<number>;
  moduleSounds: Table<number>;
}

/** Returns a name as the server compares it. */
export const keyOf = (name: string): string => name.trim().toLowerCase().normalize();

/** In a table with no prototype, a kind such as "constructor" is one like any other. */
function withoutPrototype(_: string, value: unknown): unknown {
  return value && typeof value === "object" && !Array.isArray(value) ? Object.setPrototypeOf(value, null) : value;
}

const addressOf = ({ files }: Index, file: number): string => `media/${files?.[file - 1]?.hash}`;

/** In milliseconds. The pause before another try doubles each time. */
const PATIENCE = 15_000;
const FIRST_PAUSE = 1000;
const LONGEST_PAUSE = 60_000;
/** For so long, figures wait for their sprites and are not drawn as shapes. */
const GRACE = 1500;

/** The world's sprites, and the list of its sounds. It follows each reload. */
export class Art {
  /** It is missing in a world with no art, and until that has come. */
  index?: Index;
  /** It is called when the index has changed. */
  onChange?: () => void;

  #sprites: (Sprite | undefined)[] = [];
  #wanted = "";
  #wantedSince = 0;
  #loading?: AbortController;

  constructor(private readonly game: Game) {
    let arrived = false;
    game.on("arrival", () => (arrived = true));
    game.on("view", ({ art }) => {
      if (art !== undefined || arrived) this.#want(art ?? "");
      arrived = false;
    });
    game.signal.addEventListener("abort", () => this.#loading?.abort());
  }

  /** Whether the first art is about to come. */
  get isDue(): boolean {
    return !this.index && this.#wanted !== "" && performance.now() < this.#wantedSince + GRACE;
  }

  sprite(number = 0): Sprite | undefined {
    return this.#sprites[number - 1];
  }

  /** Returns one of the sprites that art.toml has for the world's module. */
  namedSprite(name: string): Sprite | undefined {
    return this.sprite(this.index?.moduleSprites[keyOf(name)]);
  }

  address(file: number): string {
    return this.index ? addressOf(this.index, file) : "";
  }

  /** Lists the art that suits a character, a mob or an NPC. The first that has a sprite, or some sound, counts. */
  choicesFor(figure: Figure): FigureArt[] {
    const { index } = this;
    if (!index) return [];
    const table = isCharacter(figure) ? index.classes : figure.kind === Kind.NPC ? index.npcs : index.mobs;
    const usual = isCharacter(figure) ? index.characters[hueOf(figure.name) % index.characters.length] : undefined;
    return [index.looks[keyOf(figure.look)], table[figure.appearance?.art ?? ""], usual].filter((art) => !!art);
  }

  #want(version: string): void {
    if (version === this.#wanted) return;
    [this.#wanted, this.#wantedSince] = [version, performance.now()];
    this.#loading?.abort();
    this.#loading = new AbortController();
    if (version) void this.#follow(this.#loading.signal);
    else this.#show(undefined, []);
  }

  /** Tries until all has come. The node that serves the page may reload later than the one that has the character. */
  async #follow(signal: AbortSignal): Promise<void> {
    for (let pause = FIRST_PAUSE; !signal.aborted; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
      try {
        if (await this.#load(signal)) return;
      } catch (error) {
        if (!signal.aborted) console.warn("The world's art has not come yet.", error);
      }
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }

  /** Shows what comes, and reports whether that was all of the version that is wanted. */
  async #load(signal: AbortSignal): Promise<boolean> {
    const response = await fetch("art.json", { signal: AbortSignal.timeout(PATIENCE) });
    const index = JSON.parse(await response.text(), withoutPrototype) as Index;
    const stamps = new Stamps<number>();
    const sheets = await Promise.all(
      (index.sheets ?? []).map(async (data) => {
        const image = new Image();
        const loaded = await new Promise((resolve) =>
          Object.assign(image, {
            onload: () => resolve(true),
            onerror: () => resolve(false),
            src: addressOf(index, data.image),
          }),
        );
        return loaded ? new Sheet(data, image, index.smooth, stamps) : undefined;
      }),
    );
    const sprites = (index.sprites ?? []).map(
      ({ sheet, animations }) => sheets[sheet] && new Sprite(sheets[sheet], animations),
    );
    if (!signal.aborted) this.#show(index, sprites);
    return index.version === this.#wanted && !sheets.includes(undefined);
  }

  #show(index: Index | undefined, sprites: (Sprite | undefined)[]): void {
    [this.index, this.#sprites] = [index, sprites];
    this.onChange?.();
    this.game.refresh();
  }
}
