import { create } from "@bufbuild/protobuf";
import { Atlas } from "./atlas.js";
import { Circles } from "./circles.js";
import { RealmClock } from "./clock.js";
import { type Action, Commands, refusedWith } from "./commands.js";
import { Emitter } from "./events.js";
import { Reason } from "./gen/reason_pb.js";
import type { Account, Realm, Redirect, Refused, Welcome } from "./gen/session_pb.js";
import { ChatSchema, type Social } from "./gen/social_pb.js";
import type { Answer, Event, View } from "./gen/view_pb.js";
import { Link, type Reply, type Request, type Socket } from "./link.js";
import { nextUrl, urlOf } from "./nodes.js";
import { Pulse } from "./pulse.js";
import { type Fallback, Recovery } from "./recovery.js";
import { Refusal } from "./refusal.js";
import { Scene } from "./scene.js";

export interface Options {
  /** Opens a socket. The default needs a global WebSocket; before Node 22, use the package ws. */
  open?: (url: string) => Socket;
  /** The most views a second that are wanted. */
  viewRate?: number;
  /** How many milliseconds to keep trying after the link is lost. The default is 60,000. */
  patience?: number;
}

interface Waiter {
  answers: (reply: Reply) => boolean;
  resolve: () => void;
  reject: (why: Refusal) => void;
}

const VERSION = 1;
const CHECK_PAUSE = 250;
/** A sound link brings a pong more often than this. After it, figures stand still until more is heard. */
const MAX_SILENCE = 3000;

/** A conversation with a server, which outlasts handoffs, redirects and lost links. */
export class Session extends Emitter {
  welcome!: Welcome;
  /** The nodes, if the realm may have several. */
  realm?: Realm;
  /** Where it is connected, or is connecting. */
  url: string;
  account?: Account;
  /** What the character sees, while it is in the world. */
  scene?: Scene;
  /** Its party, guild, friends, ignored and invitations. Each token, and leaving, makes a new one. */
  circles = this.#newCircles();
  /** The latest round trip, in milliseconds. */
  ping = 0;

  protected readonly recovery = new Recovery();
  readonly #atlas = new Atlas((request) => this.#link?.send(request));
  readonly #pulse = new Pulse();
  readonly #clock = new RealmClock();
  readonly #commands = new Commands();
  readonly #timer = setInterval(() => this.keepAlive(), CHECK_PAUSE);
  #link?: Link;
  #waiters: Waiter[] = [];
  #returning = false;
  /** It has shown a ticket, and has not yet arrived. */
  #following = false;
  #leaving = false;
  #closed?: Refusal;

  protected constructor(
    private readonly firstUrl: string,
    private readonly options: Options,
  ) {
    super();
    this.url = firstUrl;
  }

  /** Whether it is over, so that only a new client can go on. */
  get closed(): boolean {
    return !!this.#closed;
  }

  /** Brings a character into the world, and waits for its scene and its map. */
  async enter(id: bigint): Promise<Scene> {
    this.#checkOutside();
    this.recovery.character = id;
    return this.#askScene({ case: "enter", value: id });
  }

  /** Takes the place of both a login and enter, with the latest token of an earlier client. */
  async resume(token: string, fallback?: Fallback): Promise<Scene> {
    this.#checkOutside();
    if (fallback) this.recovery.keep(fallback);
    return this.#askScene({ case: "resume", value: token });
  }

  /** It rejects while a lost link is being restored. To give up then, close the client. */
  leave(): Promise<void> {
    if (this.#returning) return Promise.reject(new Refusal(Reason.NONE, "the connection was lost"));
    [this.recovery.token, this.#leaving] = ["", true];
    return this.ask({ case: "leave", value: {} }, (reply) => reply.case === "left");
  }

  /** Pings if it is time. A browser slows the timers of a hidden tab, so call this from a worker's too. */
  keepAlive(): void {
    const state = this.#pulse.check(this.realm?.silenceMs || Infinity, this.welcome?.idleTimeoutMs ?? Infinity);
    if (state === "lost") {
      this.#link?.end(new Refusal(Reason.NONE, "the server stopped answering"));
    } else if (state === "ping") {
      this.#pulse.pinged();
      this.#link?.send({ case: "ping", value: {} });
    }
  }

  /** Drops the connection. Unless it has left, the character waits a while for a resume. */
  close(why = new Refusal(Reason.NONE, "closed by the client")): void {
    if (this.#closed) return;
    this.#closed = why;
    clearInterval(this.#timer);
    this.#link?.end(why);
    this.emit("close", why);
  }

  protected sendCommand(action: Action): Promise<Answer> {
    if (!this.scene || !this.#link || this.#returning) return Promise.resolve(refusedWith(Reason.WRONG_PHASE));
    const { seq, request, answer } = this.#commands.add(action, this.scene.arrival.epoch);
    this.#link.send(request);
    if (action.case === "steer") this.scene.predict(seq, { x: action.value.x ?? 0, y: action.value.y ?? 0 });
    return answer;
  }

  #newCircles(): Circles {
    return new Circles(() => this.#clock.now());
  }

  /** Opens a link, and returns the hello for it. */
  #open(): Request {
    const socket = this.options.open?.(this.url) ?? new WebSocket(this.url);
    this.#link = new Link(socket, (reply) => this.#hear(reply), (why) => this.#ended(why));
    this.#pulse.pinged(); // the welcome counts as a pong
    this.#atlas.abandon();
    return { case: "hello", value: { version: VERSION, viewRate: this.options.viewRate } };
  }

  protected dial(): Promise<void> {
    return this.ask(this.#open(), (reply) => reply.case === "welcome");
  }

  /** Goes on at another node, with all that has had no answer. */
  #follow({ node, ticket, applied }: Redirect): void {
    const url = node && urlOf(node, this.url);
    if (!url) {
      return this.#link?.end(new Refusal(Reason.FORBIDDEN, `the node ${node?.name} has no encrypted WebSocket`));
    }
    this.#link?.drop();
    [this.url, this.#following] = [url, true];
    let hello: Request;
    try {
      hello = this.#open();
    } catch (error) {
      return this.#ended(new Refusal(Reason.NONE, `cannot connect: ${error}`));
    }
    const again = this.#commands.after(applied);
    for (const request of [hello, { case: "ticket", value: ticket } as const, ...again]) this.#link?.send(request);
    if (this.#leaving) this.#link?.send({ case: "leave", value: {} });
  }

  protected ask(request: Request, answers: Waiter["answers"]): Promise<void> {
    return new Promise((resolve, reject) => {
      if (!this.#link) return reject(this.#closed ?? new Refusal(Reason.NONE, "the connection was lost"));
      this.#link.send(request);
      this.#waiters.push({ answers, resolve, reject });
    });
  }

  protected async askAccount(request: Request): Promise<Account> {
    await this.ask(request, (reply) => reply.case === "account");
    return this.account as Account;
  }

  /** The server would refuse too, but by then the commands would have been numbered from 1 again. */
  #checkOutside(): void {
    if (this.scene && this.#link && !this.#returning) {
      throw new Refusal(Reason.WRONG_PHASE, "a character is in the world; leave first");
    }
  }

  async #askScene(request: Request): Promise<Scene> {
    const before = this.scene;
    this.#commands.restart();
    this.#leaving = false;
    await this.ask(request, () => this.scene !== before && !!this.scene?.me && !!this.scene.map);
    return this.scene as Scene;
  }

  #hear(reply: Reply): void {
    this.#pulse.heard();
    switch (reply.case) {
      case "welcome":
        [this.welcome, this.realm] = [reply.value, reply.value.realm];
        this.#pulse.answered();
        break;
      case "pong":
        this.ping = this.#pulse.answered();
        break;
      case "realm":
        this.realm = reply.value;
        break;
      case "redirect":
        return this.#follow(reply.value);
      case "account":
        this.account = reply.value;
        break;
      case "resumeToken":
        this.circles = this.#following ? this.circles.renewed() : this.#newCircles();
        if (!this.#leaving) this.emit("token", (this.recovery.token = reply.value));
        break;
      case "queued":
        this.emit("queued", reply.value);
        break;
      case "arrival":
        this.scene = new Scene(reply.value, () => this.#clock.now());
        this.#returning = this.#following = false;
        this.#fetchMap();
        this.emit("arrival", this.scene);
        break;
      case "view":
        this.#see(reply.value);
        break;
      case "social":
        this.#hearSocial(reply.value);
        break;
      case "mapChunk":
        if (this.#atlas.add(reply.value)) this.#fetchMap(); // the character may have moved on meanwhile
        break;
      case "left":
        [this.scene, this.#following] = [undefined, false];
        this.circles = this.#newCircles();
        if (this.#waiters.length > 1) {
          this.#waiters.shift()?.reject(new Refusal(Reason.CANCELLED, "it left before it arrived"));
        }
        break;
      case "refused":
        this.#hearRefusal(reply.value);
    }
    if (this.scene && !this.#returning) this.scene.knownUntil = this.#clock.now() + MAX_SILENCE;
    if (this.#waiters[0]?.answers(reply)) this.#waiters.shift()?.resolve();
  }

  #hearRefusal({ seq, reason, detail }: Refused): void {
    if (seq) return this.#commands.refuse(seq, reason);
    // With its ticket refused, a character that was in the world can still be resumed.
    if (this.#following && this.scene && !this.#returning) {
      return this.#link?.end(new Refusal(Reason.NODE_UNREACHABLE, detail));
    }
    this.#following = false;
    this.#waiters.shift()?.reject(new Refusal(reason, detail));
  }

  #hearSocial({ what }: Social): void {
    if (what.case === "roll") this.circles.apply(what.value);
    if (what.case === "invitation") this.circles.addInvitation(what.value);
    if (what.case) this.emit(what.case, what.value);
  }

  #see(view: View): void {
    if (!this.scene) return;
    this.#clock.hear(Number(view.time));
    this.scene.lead += (Math.min(this.ping, 300) - this.scene.lead) / 10;
    this.scene.knownUntil = Infinity; // the clock may have jumped
    this.scene.apply(view);
    for (const answer of view.answers) this.#commands.answerOldest(answer);
    for (const event of view.events) this.#announce(event);
    this.emit("view", view);
  }

  #announce(event: Event): void {
    const { what } = event;
    this.emit("event", event);
    if (what.case === "speech") this.emit("chat", create(ChatSchema, { from: what.value.name, text: what.value.text }));
    if (what.case === "message") {
      this.emit("message", { name: what.value.name, data: JSON.parse(what.value.json || "null") });
    }
  }

  #fetchMap(): void {
    if (this.scene) this.scene.map = this.#atlas.fetch(this.scene.arrival.mapHash);
  }

  #ended(why: Refusal): void {
    [this.#link, this.#following] = [undefined, false];
    if (this.scene) this.scene.knownUntil = Math.min(this.scene.knownUntil, this.#clock.now());
    for (const waiter of this.#waiters.splice(0)) waiter.reject(why);
    this.#commands.abandon();
    if (this.#returning || this.#closed) return;
    if (this.scene && this.recovery.canStart(why)) void this.#return(why);
    else this.close(why);
  }

  /** Resumes at each node in turn, or logs in again if it is too late for that. */
  async #return(why: Refusal): Promise<void> {
    const giveUp = performance.now() + (this.options.patience ?? 60_000);
    const before = this.scene;
    this.#returning = true;
    this.emit("lost", why);
    while (!this.#closed && performance.now() < giveUp && this.recovery.canRetry(why, this.realm)) {
      try {
        this.url = nextUrl(this.realm, this.firstUrl, this.url);
        await this.dial();
        await this.resume(this.recovery.token).catch((refusal: Refusal) => this.#logInAgain(refusal));
        return;
      } catch (refusal) {
        if (this.scene !== before) return; // it was back, and this is a new loss
        why = refusal as Refusal;
        this.#link?.end(why);
        await this.recovery.pause();
      }
    }
    this.close(why);
  }

  async #logInAgain(refusal: Refusal): Promise<void> {
    const { login, character } = this.recovery;
    if (refusal.reason !== Reason.SESSION_OVER || !login || character === undefined) throw refusal;
    await this.askAccount(login);
    await this.enter(character);
  }
}
