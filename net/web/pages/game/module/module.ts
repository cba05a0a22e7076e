// Loads a world's module, and joins what it adds to each stay in the world.
import { Chat_Channel } from "@tickhold/client";
import type * as Api from "../../../../../world/content/webpage/page.js";
import type { Context, Game } from "../game.js";
import { PANELS } from "../panels/all.js";
import { isReserved } from "../play/controls.js";
import { textOf } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { faultEvents, faults, guarded, report } from "./faults.js";
import { changePanel, makePanel } from "./panels.js";
import { makeUI } from "./ui.js";
import { canvasFor, figureFor, itemFor, worldFor } from "./world.js";

type Listener = (value: never, world: Api.World) => unknown;

/** How many milliseconds the page waits for a module before it starts without it. */
const LOAD_TIME = 20_000;
const EVENTS: (keyof Api.Events)[] = ["arrival", "use", "crafted", "chat"];

function codeOf(key: string): string {
  const code = /^[a-z]$/i.test(key) ? `Key${key.toUpperCase()}` : /^\d$/.test(key) ? `Digit${key}` : key;
  if (!/^[A-Z]\w+$/.test(code)) throw new TypeError(`"${key}" is no letter, digit or code of a key, such as "F2"`);
  if (isReserved(code)) throw new TypeError(`the page needs the key "${key}"; choose another`);
  return code;
}

/** A canvas does not say how many states it has saved, so the one to go back to is marked with this mitre limit. */
const MARK = 9.875;
const MAX_SAVES = 100;

/** Calls a drawing, and puts the canvas back as it was, even if the drawing has saved states and not restored them. */
function drawApart(context: CanvasRenderingContext2D, draw: () => unknown): void {
  const { miterLimit } = context;
  context.miterLimit = MARK;
  context.save();
  context.miterLimit = miterLimit;
  context.beginPath();
  guarded(draw);
  for (let saves = 0; context.miterLimit !== MARK && saves < MAX_SAVES; saves++) context.restore();
  context.miterLimit = miterLimit;
}

/** What a world's module has added. For a world without one, that is nothing. */
export class WorldModule {
  /** The page's own too. */
  readonly panels = [...PANELS];
  /** By the code of the key. */
  readonly keys = new Map<string, (context: Context) => unknown>();

  readonly #drawings: Parameters<Api.Page["draw"]>[] = [];
  readonly #listeners: [type: string, listener: Listener][] = [];
  #game?: Game;
  #loaded = false;

  /** A module that fails while it loads adds nothing, so that the page is as it would be without it. */
  static async load(address: string): Promise<WorldModule> {
    const module = new WorldModule();
    if (!address) return module;
    const tooLate = new Promise((_, reject) => setTimeout(reject, LOAD_TIME, new Error("it took too long to start")));
    try {
      await Promise.race([module.#start(new URL(address, location.href).href), tooLate]);
      return module;
    } catch (error) {
      report(error, "module.not_loaded");
      return new WorldModule();
    } finally {
      module.#loaded = true;
    }
  }

  /** Call it before the character enters. */
  join(game: Game): void {
    this.#game = game;
    game.signal.addEventListener("abort", () => this.#game === game && (this.#game = undefined));
    let [arrived, faultsShown] = [false, 0];
    const showFaults = (): void => {
      for (const fault of faults.slice(faultsShown)) game.chat.note("bad", fault);
      faultsShown = faults.length;
    };
    showFaults();
    faultEvents.addEventListener("fault", showFaults, { signal: game.signal });
    game.on("arrival", () => (arrived = true));
    game.on("view", () => {
      if (!arrived || !game.context) return;
      arrived = false;
      this.#emit("arrival", ({ scene }) => ({ map: scene.arrival.map }));
    });
    if (this.#listeners.length > 0) this.#listen(game);
    if (this.#drawings.length > 0) this.#draw(game);
  }

  async #start(address: string): Promise<void> {
    const { default: setUp } = (await import(address)) as { default?: unknown };
    if (typeof setUp !== "function") throw new TypeError("the module needs to export default function (page) { … }");
    await setUp(this.#api());
  }

  #api(): Api.Page {
    const whileLoading =
      <Args extends unknown[], Result>(call: (...args: Args) => Result) =>
      (...args: Args): Result => {
        if (this.#loaded) throw new Error("add panels, keys, drawings and listeners before the default export returns");
        return call(...args);
      };
    return {
      panel: whileLoading((spec) => this.#addPanel(spec)),
      replace: whileLoading((id, changes) => this.#replacePanel(id, changes)),
      key: whileLoading((key, act) => void this.keys.set(codeOf(key), (context) => guarded(() => act(worldFor(context))))),
      draw: whileLoading((layer, draw) => {
        if (layer !== "ground" && layer !== "top") throw new TypeError('the layer must be "ground" or "top"');
        this.#drawings.push([layer, draw]);
      }),
      on: whileLoading((type, listener) => {
        if (!EVENTS.includes(type)) throw new TypeError(`there is no event "${type}", only ${EVENTS.join(", ")}`);
        this.#listeners.push([type, listener]);
      }),
      onMessage: whileLoading((name, listener) => void this.#listeners.push([`message ${name}`, listener])),
      t: textOf,
      ui: makeUI(() => this.#game?.refresh()),
    };
  }

  #addPanel(spec: Api.Panel): Api.PanelHandle {
    const panel = makePanel(spec);
    if (this.panels.some(({ id }) => id === panel.id)) throw new TypeError(`there is a panel "${spec.id}" already`);
    if (spec.menu?.key) this.keys.set(codeOf(spec.menu.key), (context) => context.game.windows.toggle(panel, context));
    this.panels.push(panel);
    return this.#handleOf(panel);
  }

  #replacePanel(id: string, changes: Parameters<Api.Page["replace"]>[1]): Api.PanelHandle {
    const index = PANELS.findIndex((panel) => panel.id === id);
    const own = this.panels[index];
    if (!own) throw new TypeError(`the page has no panel "${id}"`);
    return this.#handleOf((this.panels[index] = changePanel(own, changes)));
  }

  #handleOf(panel: Panel): Api.PanelHandle {
    const change = (how: "open" | "close") => (): void => {
      const context = this.#game?.context;
      if (context && panel.place === "window") context.game.windows[how](panel, context);
      this.#game?.refresh();
    };
    return { open: change("open"), close: change("close") };
  }

  #emit(type: keyof Api.Events | `message ${string}`, valueOf: (context: Context) => unknown): void {
    const context = this.#game?.context;
    for (const [wanted, listener] of this.#listeners) {
      if (wanted !== type || !context) continue;
      guarded(() => listener(valueOf(context) as never, worldFor(context)));
      context.game.refresh();
    }
  }

  #listen(game: Game): void {
    game.pilot.onUse((object) => this.#emit("use", (context) => figureFor(context, object)));
    game.on("message", ({ name, data }) => this.#emit(`message ${name}`, () => data));
    game.on("chat", ({ channel, from, text }) =>
      this.#emit("chat", () => ({ channel: Chat_Channel[channel].toLowerCase(), from, text })),
    );
    game.on("event", ({ what }) => {
      if (what.case !== "crafted") return;
      const { recipe, made } = what.value;
      this.#emit("crafted", ({ scene }) => ({ recipe, made: made.map((goods) => itemFor(scene, goods)) }));
    });
  }

  #draw(game: Game): void {
    game.stage.overlay = (layer, context, corner, cell) => {
      const now = game.context;
      const canvas = canvasFor(game, context, corner, cell);
      for (const [wanted, draw] of this.#drawings) {
        if (wanted === layer && now) drawApart(context, () => draw(canvas, worldFor(now)));
      }
    };
  }
}
