import type { Client, Events, Figure, Scene } from "@tickhold/client";
import { byId } from "../shared/dom.js";
import { Stage } from "./draw/stage.js";
import type { WorldModule } from "./module/module.js";
import { ChatLog } from "./play/chatlog.js";
import { bindControls } from "./play/controls.js";
import { Pilot } from "./play/pilot.js";
import { t } from "./text.js";
import { clearHud, renderHud } from "./ui/hud.js";
import type { Panel } from "./ui/panel.js";
import type { Tip } from "./ui/tooltip.js";
import { Windows } from "./ui/windows.js";

/** What a panel is drawn from. */
export interface Context {
  game: Game;
  scene: Scene;
  me: Figure;
}

/** In milliseconds. */
const STEP_PAUSE = 100;
const NOTICE_TIME = 3500;

/** One character's stay in the world. It joins the client, the drawing, the controls and the panels. */
export class Game {
  readonly panels: Panel[];
  readonly windows: Windows;
  readonly pilot: Pilot;
  readonly stage: Stage;
  readonly chat: ChatLog;
  /** The tooltip that is shown. */
  tip?: Tip;
  /** Whether the client is trying to get its link back. */
  lost = false;

  readonly #stay = new AbortController();
  #notice = { text: "", until: 0 };
  #started = false;
  #refreshDue = false;

  /** Make it before the character enters, so that it hears the first view. */
  constructor(
    readonly client: Client,
    readonly role: string,
    readonly leave: () => unknown,
    /** To open the account, the character leaves the world. */
    readonly account: { guest: boolean; open: () => unknown },
    readonly module: WorldModule,
  ) {
    this.panels = module.panels;
    this.windows = new Windows(this.panels);
    this.pilot = new Pilot(this);
    this.stage = new Stage(this, byId<HTMLCanvasElement>("world"));
    this.chat = new ChatLog(this);
    this.on("lost", () => (this.lost = true));
    this.on("arrival", () => ([this.lost, this.#notice.until] = [false, 0]));
    for (const panel of this.panels) panel.listen?.(this);
    module.join(this);
  }

  /** It aborts when the stay ends. */
  get signal(): AbortSignal {
    return this.#stay.signal;
  }

  /** It is missing for a moment after each arrival. */
  get context(): Context | undefined {
    const { scene } = this.client;
    return scene?.me && { game: this, scene, me: scene.me };
  }

  get notice(): string {
    if (this.lost) return t("link.lost");
    if (this.pilot.aiming) return t("skill.aim", { name: this.pilot.aiming.name });
    return performance.now() < this.#notice.until ? this.#notice.text : "";
  }

  /** Listens to the client until the stay ends. */
  on<T extends keyof Events>(type: T, listener: (value: Events[T]) => void): void {
    this.signal.addEventListener("abort", this.client.on(type, listener));
  }

  /** Shows a line over the world for a moment. */
  notify(text: string): void {
    this.#notice = { text, until: performance.now() + NOTICE_TIME };
    this.refresh();
  }

  start(): void {
    this.#started = true;
    byId("world").ariaLabel = t("world");
    bindControls(this);
    const timer = setInterval(() => this.step(), STEP_PAUSE);
    this.signal.addEventListener("abort", () => clearInterval(timer));
    this.step();
    this.#drawFrames();
  }

  end(): void {
    this.#started = false;
    this.#stay.abort();
    clearHud();
  }

  step(): void {
    if (this.#started && !this.lost) this.pilot.act();
    this.refresh();
  }

  /** Brings the panels up to date, without waiting for the next step. */
  refresh(): void {
    if (this.#refreshDue) return;
    this.#refreshDue = true;
    queueMicrotask(() => {
      this.#refreshDue = false;
      const { context } = this;
      if (this.#started && context) this.stage.centre = renderHud(context);
    });
  }

  #drawFrames(): void {
    if (!this.#started) return;
    requestAnimationFrame(() => this.#drawFrames());
    this.stage.draw();
  }
}
