// The API of a world's page module. docs/page.md in Tickhold's manual explains it.
// "worldserver annotations page" prints this file.

/**
 * What the module's default export is called with, once, when the page starts.
 * Panels, keys and drawings that it adds last until the page is closed.
 */
export interface Page {
  /** Adds a panel. Call it before the default export returns. */
  panel(panel: Panel): PanelHandle;
  /** Changes one of the page's own panels. What is left out stays, as do the events that open it. */
  replace(id: OwnPanel, changes: Partial<Pick<Panel, "title" | "body" | "present">>): PanelHandle;
  /**
   * Gives a key an action, in place of any that the page has for it. The key is a letter, a digit or a
   * `KeyboardEvent.code`. Escape, Enter, Tab and the keys that move cannot be taken.
   */
  key(key: string, act: (world: World) => unknown): void;
  /** Draws in each frame: on the ground under all figures, or on top of everything. */
  draw(layer: "ground" | "top", draw: (canvas: Canvas, world: World) => unknown): void;
  /** Listens to the game. */
  on<T extends keyof Events>(type: T, listener: (event: Events[T], world: World) => unknown): void;
  /** Listens to what the scripts send with `game.send(id, name, data)`. */
  onMessage<Data = unknown>(name: string, listener: (data: Data, world: World) => unknown): void;
  /** Returns a text of the table of words, in the player's language, with each {name} replaced by its value. */
  t(key: string, values?: Record<string, string | number>): string;
  readonly ui: UI;
}

export type OwnPanel =
  | "bag"
  | "container"
  | "crafting"
  | "death"
  | "dialogue"
  | "guest"
  | "invitation"
  | "journal"
  | "leaderboards"
  | "nearby"
  | "party"
  | "people"
  | "pets"
  | "request"
  | "sheet"
  | "skills"
  | "sound"
  | "target"
  | "trade";

export interface Panel {
  /** Small letters, digits, - and _. Its element has the id `module-ID`. */
  id: string;
  /**
   * A window, which is the default, is shown once it is opened. An alert is beside the character's own frame and a
   * tracker is under it, and both are shown while they are present.
   */
  place?: "window" | "alert" | "tracker";
  title: string | ((world: World) => string);
  /** Returns what the panel shows now. It is called ten times a second, and after each click, key and message. */
  body(world: World): Content;
  /** Whether it has anything to show, and whether its button is in the menu. The default is always. */
  present?(world: World): boolean;
  /** A window's button in the menu, and the key that opens and closes it. */
  menu?: { label: string; key?: string };
}

/** Opens and closes a window. Outside the world it does nothing. */
export interface PanelHandle {
  open(): void;
  close(): void;
}

export interface Events {
  /** The character has come into a map, or the page has got its link back. Ask the scripts for their state here. */
  arrival: { map: string };
  /** The character has begun to use an object. */
  use: Figure;
  crafted: { recipe: string; made: Item[] };
  /** A line that the character has heard or said. The channel is such as "local" or "party". */
  chat: { channel: string; from: string; text: string };
}

/** What the character sees and can do. Use it in the call that it was given to, or in an action made there. */
export interface World {
  readonly map: string;
  readonly me: Figure;
  /** All that is in sight, the character too. */
  readonly figures: Figure[];
  readonly target: Figure | undefined;
  /** What the character carries and wears, other than gold. */
  readonly bag: Item[];
  /** The recipes that the character knows. */
  readonly recipes: Recipe[];
  /** Whether the character is casting, crafting or using an object. */
  readonly busy: boolean;
  /** Returns how many of a kind of item the character has. Gold is "gold". */
  count(item: string): number;
  /** Sends a message to the scripts' `game.on("message", name, …)`. The data is anything that JSON can hold. */
  send(name: string, data?: unknown): Promise<Answer>;
  /** Sends any command of command.proto, in protobuf's JSON: `{ craft: { recipe: "bread", count: 2 } }`. */
  command(command: Record<string, unknown>): Promise<Answer>;
  /** Does what a click on a figure does. */
  approach(figure: Figure): void;
  /** Shows a line over the world for a moment. */
  notify(text: string): void;
  /** Plays one of the sounds under `[module]` in art.toml. From a place, it is fainter with distance. */
  play(sound: string, place?: { x: number; y: number }): void;
  /** Asks before something that cannot be undone. The button that agrees has the label yes. */
  ask(question: string, yes: string): Promise<boolean>;
}

/** The page tells the player why a command was refused. */
export interface Answer {
  ok: boolean;
  /** A reason of reason.proto in small letters, such as "out_of_range", or "" if it was accepted. */
  refusal: string;
}

export interface Figure {
  /** The id that the scripts know it by. */
  readonly id: number;
  readonly type: "player" | "mob" | "npc" | "object" | "loot" | "corpse";
  readonly name: string;
  /** An object's kind, and the name of its state. They are empty for other figures. */
  readonly kind: string;
  readonly state: string;
  /** Its middle, in cells from the map's top left corner. */
  readonly x: number;
  readonly y: number;
  /** How many cells it is from the character. For an object, its nearest cell counts. */
  readonly distance: number;
  readonly level: number;
  readonly health: number;
  readonly maxHealth: number;
  /** What the scripts have given it with `game.show`. */
  readonly shown: unknown;
}

export interface Item {
  /** Its kind. */
  readonly item: string;
  readonly name: string;
  readonly count: number;
  /** The id of an item that has data of its own, such as a quality. */
  readonly instance?: string;
  readonly worn?: boolean;
}

export interface Recipe {
  readonly kind: string;
  readonly name: string;
  readonly description: string;
  readonly takes: Item[];
  readonly makes: Item[];
  /** What must be in the bag, and is not used up. */
  readonly tool?: Item;
  /** The object that it is made at, and whether one is within reach. */
  readonly station?: { kind: string; name: string; near: boolean };
  readonly seconds: number;
  /** In words such as "Level 3". */
  readonly requirements: string[];
}

export interface Canvas {
  /** It draws in CSS pixels. Its state is restored after each call. */
  readonly context: CanvasRenderingContext2D;
  /** The size of a cell, in pixels. */
  readonly cell: number;
  /** Returns the point of the screen for a place in cells, such as a figure. */
  toScreen(place: { x: number; y: number }): { x: number; y: number };
  /** Draws one of the sprites under `[module]` in art.toml, standing on a place in cells. */
  sprite(name: string, place: { x: number; y: number }): void;
}

declare const element: unique symbol;

/** What a function of {@link UI} makes. */
export interface Element {
  readonly [element]: true;
}

/** A string is always shown as text, and never read as markup. False, null and undefined show nothing. */
export type Content = Element | string | number | false | null | undefined | readonly Content[];

// prettier-ignore
export type Tag =
  | "div" | "span" | "p" | "h2" | "h3" | "b" | "i" | "small" | "bdi" | "hr" | "ul" | "ol" | "li" | "dl" | "dt" | "dd"
  | "table" | "thead" | "tbody" | "tr" | "th" | "td";

export interface Looks {
  class?: string;
  title?: string;
  /** What a screen reader says, if the text is not enough. */
  label?: string;
  /** When it changes, the element starts afresh, with all that is in it. */
  key?: string | number;
  /** CSS properties and variables. */
  style?: Record<string, string | number>;
}

/** The parts that panels are made of. None of them needs `this`. */
export interface UI {
  h(tag: Tag, looks: Looks, ...content: Content[]): Element;
  /** One that is off does nothing, but keeps its place and the focus. */
  button(
    options: Pick<Looks, "class" | "title" | "label"> & { act(): unknown; off?: boolean; pressed?: boolean },
    ...content: Content[]
  ): Element;
  /** A box for a line of text. Enter calls act. */
  field(options: { label: string; value: string; set(value: string): unknown; act?(): unknown }): Element;
  /** A box for a whole number from 1 to most. While it holds anything else, the value is 0. */
  amount(options: { name: string; most: number; value: number; set(value: number): unknown }): Element;
  /** A row with an item's name and tooltip, and then the content. */
  item(item: Item, ...content: Content[]): Element;
  /** A bar that is filled to a share from 0 to 1. */
  bar(share: number, looks?: Pick<Looks, "class" | "title">): Element;
  /** One of the sprites under `[module]` in art.toml, as an icon. */
  icon(sprite: string): Element;
  /** A picture from the world's folder: `new URL("./map.png", import.meta.url)`. */
  image(address: URL, looks?: Looks): Element;
  /**
   * A row for each value. While the pointer is in the panel no row moves, and one whose value has gone stays, faint
   * and dead, so that a click does what was under the pointer. The key tells one value from another.
   */
  list<T>(values: readonly T[], key: (value: T) => string | number, row: (value: T) => Content): Element;
}
