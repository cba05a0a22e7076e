import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { Atlas } from "./atlas.js";
import { Circles } from "./circles.js";
import { RealmClock } from "./clock.js";
import type { CommandSchema } from "./gen/command_pb.js";
import { Reason } from "./gen/reason_pb.js";
import type { Account, Queued, Realm, Redirect, Refused, Welcome } from "./gen/session_pb.js";
import { type Chat, type Chat_Channel, ChatSchema, type Invitation, Petition_Verb, type Rebuff, type Roll, Roll_Circle, type Social } from "./gen/social_pb.js";
import { type Answer, AnswerSchema, type Event, type View } from "./gen/view_pb.js";
import { Link, type Reply, type Request, type Socket } from "./link.js";
import { nextUrl, urlOf } from "./nodes.js";
import { Pulse } from "./pulse.js";
import { Refusal } from "./refusal.js";
import { Scene } from "./scene.js";

/** A command, such as `{ case: "attack", value: id }`. command.proto describes each. */
export type Action = NonNullable<MessageInitShape<typeof CommandSchema>["action"]>;

export interface Options {
  /** Opens a socket. The default needs a global WebSocket; before Node 22, use the package ws. */
  open?: (url: string) => Socket;
  /** The most views a second that are wanted. */
  viewRate?: number;
  /** How many milliseconds to keep trying after the link is lost. The default is 60,000. */
  patience?: number;
}

/** How a client that has resumed can log in again, if a later resume comes too late. */
export interface Fallback {
  character: bigint;
  guestKey?: string;
  loginKey?: string;
}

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

interface Waiter {
  answers: (reply: Reply) => boolean;
  resolve: () => void;
  reject: (why: Refusal) => void;
}

const VERSION = 1;
const CHECK_PAUSE = 250;
const RETRY_PAUSE = 500;
/** A sound link brings a pong more often than this. After it, figures stand still until more is heard. */
const MAX_SILENCE = 3000;
const TRANSIENT = [Reason.NONE, Reason.SILENT, Reason.TOO_SLOW, Reason.SHUTTING_DOWN, Reason.BUSY, Reason.NODE_UNREACHABLE, Reason.TOO_MANY_CONNECTIONS];
/** These commands mean the same in any shard, so one that crosses a handoff is sent again. */
const PLACELESS: Action["case"][] = ["say", "chat", "petition", "assign"];

/** A session with a server, which outlasts handoffs, redirects and lost links. */
export class Client {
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

  readonly #listeners = new Map<keyof Events, Set<(value: never) => void>>();
  readonly #atlas = new Atlas((request) => this.#link?.send(request));
  readonly #pulse = new Pulse();
  readonly #clock = new RealmClock();
  readonly #timer = setInterval(() => this.keepAlive(), CHECK_PAUSE);
  #link?: Link;
  #waiters: Waiter[] = [];
  #unanswered: { seq: number; request: Request; resolve: (answer: Answer) => void }[] = [];
  #seq = 0;
  #returning = false;
  /** It has shown a ticket, and has not yet arrived. */
  #following = false;
  #leaving = false;
  #closed?: Refusal;
  // What it takes to get back in.
  #token = "";
  #login?: Request;
  #character?: bigint;

  private constructor(
    private readonly firstUrl: string,
    private readonly options: Options,
  ) {
    this.url = firstUrl;
  }

  /** Connects to a ws:// or wss:// address. This and every request reject with a {@link Refusal}. */
  static async connect(url: string, options: Options = {}): Promise<Client> {
    const client = new Client(url, options);
    await client.#dial().catch((why: unknown) => {
      client.close();
      throw why;
    });
    return client;
  }

  /** Whether it is over, so that only a new client can go on. */
  get closed(): boolean {
    return !!this.#closed;
  }

  /** Calls listener at each event of a type, until the function that it returns is called. */
  on<T extends keyof Events>(type: T, listener: (value: Events[T]) => void): () => void {
    const all = this.#listeners.get(type) ?? new Set();
    this.#listeners.set(type, all.add(listener));
    return () => all.delete(listener);
  }

  async register(name: string, password: string): Promise<Account> {
    const account = await this.#askAccount({ case: "register", value: { name, password } });
    this.#login = { case: "login", value: { name, password } };
    return account;
  }

  logIn(name: string, password: string): Promise<Account> {
    return this.#logInWith({ case: "login", value: { name, password } });
  }

  /** Logs in with the loginKey of an earlier account, which spares a client from keeping the password. */
  logInByKey(key: string): Promise<Account> {
    return this.#logInWith({ case: "loginKey", value: key });
  }

  /** Logs in with the guestKey of an earlier account, or as a new guest. */
  async guest(key = ""): Promise<Account> {
    const account = await this.#askAccount({ case: "guest", value: key });
    this.#login = { case: "guest", value: key || account.guestKey };
    return account;
  }

  /** Logs in with a token of the game's site, or of its OpenID provider. */
  logInByJwt(token: string): Promise<Account> {
    return this.#askLoginKey({ case: "jwt", value: token });
  }

  /** Also logs out the account's other clients. This and the next five need no character in the world. */
  changePassword(password: string, newPassword: string): Promise<Account> {
    return this.#askLoginKey({ case: "changePassword", value: { password, newPassword } });
  }

  /** Gives a guest's account a name and a password in place of its key. It keeps its characters. */
  registerGuest(name: string, password: string): Promise<Account> {
    return this.#askLoginKey({ case: "registerGuest", value: { name, password } });
  }

  /** Has the JWTs of a token's subject log in to a guest's account, in place of its key. */
  linkGuest(token: string): Promise<Account> {
    return this.#askLoginKey({ case: "linkGuest", value: token });
  }

  /** Logs out every client of the account, and so closes this one. */
  logOutEverywhere(): Promise<void> {
    return this.#askGoodbye({ case: "logOutEverywhere", value: {} }, Reason.LOGGED_OUT);
  }

  /** Deletes the account for good, and closes the client. It needs the password, if there is one. */
  deleteAccount(password = ""): Promise<void> {
    return this.#askGoodbye({ case: "deleteAccount", value: { password } }, Reason.ACCOUNT_DELETED);
  }

  /** Returns the account's data, as the text of JSON. */
  async exportAccount(): Promise<string> {
    const decoder = new TextDecoder();
    let [text, chunks] = ["", 1];
    const add = (reply: Reply): boolean => {
      if (reply.case === "export") [text, chunks] = [text + decoder.decode(reply.value.data, { stream: true }), reply.value.chunks];
      return reply.case === "export";
    };
    for (let chunk = 0; chunk < chunks; chunk++) await this.#ask({ case: "exportAccount", value: { chunk } }, add);
    return text;
  }

  logInBot(token: string): Promise<Account> {
    return this.#logInWith({ case: "botToken", value: token });
  }

  listCharacters(): Promise<Account> {
    return this.#askAccount({ case: "listCharacters", value: {} });
  }

  /** Takes at most one of `welcome.classes` for each choice. The others can be chosen in the world. */
  createCharacter(name: string, classes: string[] = []): Promise<Account> {
    if (classes.length > 0) return this.#askAccount({ case: "newCharacter", value: { name, classes } });
    return this.#askAccount({ case: "createCharacter", value: name });
  }

  deleteCharacter(id: bigint): Promise<Account> {
    return this.#askAccount({ case: "deleteCharacter", value: id });
  }

  /** Brings a character into the world, and waits for its scene and its map. */
  enter(id: bigint): Promise<Scene> {
    this.#character = id;
    return this.#askScene({ case: "enter", value: id });
  }

  /** Takes the place of both a login and enter, with the latest token of an earlier client. */
  resume(token: string, fallback?: Fallback): Promise<Scene> {
    if (fallback) this.#character = fallback.character;
    if (fallback?.loginKey) this.#login = { case: "loginKey", value: fallback.loginKey };
    if (fallback?.guestKey) this.#login = { case: "guest", value: fallback.guestKey };
    return this.#askScene({ case: "resume", value: token });
  }

  leave(): Promise<void> {
    [this.#token, this.#leaving] = ["", true];
    return this.#ask({ case: "leave", value: {} }, (reply) => reply.case === "left");
  }

  /** Sends a command. If the link is lost first, the refusal is SESSION_OVER, and it may yet have been obeyed. */
  async command(action: Action): Promise<Answer> {
    const invitation = this.#answeredBy(action);
    for (;;) {
      const epoch = this.scene?.arrival.epoch;
      const answer = await this.#send(action);
      if (invitation && answer.refusal === Reason.NONE) this.circles.forget(invitation);
      if (answer.refusal !== Reason.STALE_EPOCH || !PLACELESS.includes(action.case) || this.scene?.arrival.epoch === epoch) return answer;
    }
  }

  /** Returns the invitation that a command accepts or declines, as a petition or in shorthand. */
  #answeredBy(action: Action): Invitation | undefined {
    if (action.case === "petition") {
      const { circle = Roll_Circle.PARTY, verb, name } = action.value;
      return verb === Petition_Verb.ACCEPT || verb === Petition_Verb.DECLINE ? this.circles.invitationTo(circle, name) : undefined;
    }
    const words = action.case === "say" ? /^\/(party|guild) +(?:accept|decline)(?: +(\S+))? *$/.exec(action.value.toLowerCase()) : null;
    return words ? this.circles.invitationTo(words[1] === "party" ? Roll_Circle.PARTY : Roll_Circle.GUILD, words[2]) : undefined;
  }

  #send(action: Action): Promise<Answer> {
    if (!this.scene || !this.#link || this.#returning) return Promise.resolve(create(AnswerSchema, { refusal: Reason.WRONG_PHASE }));
    const seq = ++this.#seq;
    const request: Request = { case: "command", value: { seq, epoch: this.scene.arrival.epoch, action } };
    this.#link.send(request);
    if (action.case === "steer") this.scene.predict(seq, { x: action.value.x ?? 0, y: action.value.y ?? 0 });
    return new Promise((resolve) => this.#unanswered.push({ seq, request, resolve }));
  }

  /** Walks in a direction until told otherwise. (0, 0) stops. */
  steer(x: number, y: number): Promise<Answer> {
    const scale = 1000 / (Math.hypot(x, y) || 1);
    return this.command({ case: "steer", value: { x: Math.round(x * scale), y: Math.round(y * scale) } });
  }

  /** Walks the shortest path to the cell that a position lies in. */
  walk(x: number, y: number): Promise<Answer> {
    return this.command({ case: "walk", value: { x: Math.floor(x), y: Math.floor(y) } });
  }

  /** Says a line on a channel. A whisper needs the name that it is for. */
  chat(channel: Chat_Channel, text: string, to = ""): Promise<Answer> {
    return this.command({ case: "chat", value: { channel, text, to } });
  }

  /** Asks for a change in a circle. A roll or a rebuff follows, or for an invitation nothing yet. */
  petition(circle: Roll_Circle, verb: Petition_Verb, name = ""): Promise<Answer> {
    return this.command({ case: "petition", value: { circle, verb, name } });
  }

  /** Casts a skill. With no target it is at what is selected, or for a friendly skill at the caster. */
  cast(skill: string, target = 0n): Promise<Answer> {
    return this.command({ case: "cast", value: { skill, target } });
  }

  /** Casts a skill that is a projectile in a direction, whose length does not matter. */
  castTowards(skill: string, x: number, y: number): Promise<Answer> {
    const scale = 1000 / (Math.hypot(x, y) || 1);
    return this.command({ case: "cast", value: { skill, directionX: Math.round(x * scale), directionY: Math.round(y * scale) } });
  }

  /** Puts a skill or a kind of item in a slot of the quickbar, from 0 to 9, or empties the slot. */
  assign(slot: number, what?: { skill: string } | { item: string }): Promise<Answer> {
    return this.command({ case: "assign", value: { slot, ...what } });
  }

  /** Sends the world's scripts a message, with any data that JSON can hold. */
  send(name: string, data?: unknown): Promise<Answer> {
    return this.command({ case: "message", value: { name, json: JSON.stringify(data) } });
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
    this.#emit("close", why);
  }

  #emit<T extends keyof Events>(type: T, value: Events[T]): void {
    for (const listener of this.#listeners.get(type) ?? []) listener(value as never);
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

  #dial(): Promise<void> {
    return this.#ask(this.#open(), (reply) => reply.case === "welcome");
  }

  /** Goes on at another node, with all that has had no answer. */
  #follow({ node, ticket, applied }: Redirect): void {
    const url = node && urlOf(node, this.url);
    if (!url) return this.#link?.end(new Refusal(Reason.FORBIDDEN, `the node ${node?.name} has no encrypted WebSocket`));
    this.#link?.drop();
    [this.url, this.#following] = [url, true];
    let hello: Request;
    try {
      hello = this.#open();
    } catch (error) {
      return this.#ended(new Refusal(Reason.NONE, `cannot connect: ${error}`));
    }
    const again = this.#unanswered.filter(({ seq }) => seq > applied).map(({ request }) => request);
    for (const request of [hello, { case: "ticket", value: ticket } as const, ...again]) this.#link?.send(request);
    if (this.#leaving) this.#link?.send({ case: "leave", value: {} });
  }

  #ask(request: Request, answers: Waiter["answers"]): Promise<void> {
    return new Promise((resolve, reject) => {
      if (!this.#link) return reject(this.#closed ?? new Refusal(Reason.NONE, "the connection was lost"));
      this.#link.send(request);
      this.#waiters.push({ answers, resolve, reject });
    });
  }

  async #askAccount(request: Request): Promise<Account> {
    await this.#ask(request, (reply) => reply.case === "account");
    return this.account as Account;
  }

  async #logInWith(request: Request): Promise<Account> {
    const account = await this.#askAccount(request);
    this.#login = request;
    return account;
  }

  /** Makes a request that cannot be made twice, and whose answer has the key to get back in with. */
  async #askLoginKey(request: Request): Promise<Account> {
    const account = await this.#askAccount(request);
    this.#login = { case: "loginKey", value: account.loginKey };
    return account;
  }

  /** Makes a request that succeeds by ending the connection. */
  #askGoodbye(request: Request, success: Reason): Promise<void> {
    return this.#ask(request, () => false).catch((why: Refusal) => {
      if (why.reason !== success) throw why;
    });
  }

  async #askScene(request: Request): Promise<Scene> {
    const before = this.scene;
    [this.#seq, this.#leaving] = [0, false];
    await this.#ask(request, () => this.scene !== before && !!this.scene?.me && !!this.scene.map);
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
        if (!this.#leaving) this.#emit("token", (this.#token = reply.value));
        break;
      case "queued":
        this.#emit("queued", reply.value);
        break;
      case "arrival":
        this.scene = new Scene(reply.value, () => this.#clock.now());
        this.#returning = this.#following = false;
        this.#fetchMap();
        this.#emit("arrival", this.scene);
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
        if (this.#waiters.length > 1) this.#waiters.shift()?.reject(new Refusal(Reason.CANCELLED, "it left before it arrived"));
        break;
      case "refused":
        this.#hearNo(reply.value);
    }
    if (this.scene && !this.#returning) this.scene.knownUntil = this.#clock.now() + MAX_SILENCE;
    if (this.#waiters[0]?.answers(reply)) this.#waiters.shift()?.resolve();
  }

  #hearNo({ seq, reason, detail }: Refused): void {
    if (seq) return this.#unanswered.pop()?.resolve(create(AnswerSchema, { seq, refusal: reason }));
    // With its ticket refused, a character that was in the world can still be resumed.
    if (this.#following && this.scene && !this.#returning) return this.#link?.end(new Refusal(Reason.NODE_UNREACHABLE, detail));
    this.#following = false;
    this.#waiters.shift()?.reject(new Refusal(reason, detail));
  }

  #hearSocial({ what }: Social): void {
    if (what.case === "roll") this.circles.apply(what.value);
    if (what.case === "invitation") this.circles.addInvitation(what.value);
    if (what.case) this.#emit(what.case, what.value);
  }

  #see(view: View): void {
    if (!this.scene) return;
    this.#clock.hear(Number(view.time));
    this.scene.lead += (Math.min(this.ping, 300) - this.scene.lead) / 10;
    this.scene.knownUntil = Infinity; // the clock may have jumped
    this.scene.apply(view);
    for (const answer of view.answers) this.#unanswered.shift()?.resolve(answer);
    for (const event of view.events) {
      this.#emit("event", event);
      if (event.what.case === "speech") this.#emit("chat", create(ChatSchema, { from: event.what.value.name, text: event.what.value.text }));
      if (event.what.case === "message") this.#emit("message", { name: event.what.value.name, data: JSON.parse(event.what.value.json || "null") });
    }
    this.#emit("view", view);
  }

  #fetchMap(): void {
    if (this.scene) this.scene.map = this.#atlas.fetch(this.scene.arrival.mapHash);
  }

  #ended(why: Refusal): void {
    [this.#link, this.#following] = [undefined, false];
    if (this.scene) this.scene.knownUntil = Math.min(this.scene.knownUntil, this.#clock.now());
    for (const waiter of this.#waiters.splice(0)) waiter.reject(why);
    for (const { seq, resolve } of this.#unanswered.splice(0)) resolve(create(AnswerSchema, { seq, refusal: Reason.SESSION_OVER }));
    if (this.#returning || this.#closed) return;
    if (this.scene && this.#token && TRANSIENT.includes(why.reason)) void this.#return(why);
    else this.close(why);
  }

  /** Resumes at each node in turn, or logs in again if it is too late for that. */
  async #return(why: Refusal): Promise<void> {
    const giveUp = performance.now() + (this.options.patience ?? 60_000);
    const before = this.scene;
    this.#returning = true;
    this.#emit("lost", why);
    while (!this.#closed && performance.now() < giveUp && (TRANSIENT.includes(why.reason) || (this.realm && why.reason === Reason.SERVER_ERROR))) {
      try {
        this.url = nextUrl(this.realm, this.firstUrl, this.url);
        await this.#dial();
        await this.resume(this.#token).catch((refusal: Refusal) => this.#logInAgain(refusal));
        return;
      } catch (refusal) {
        if (this.scene !== before) return; // it was back, and this is a new loss
        why = refusal as Refusal;
        this.#link?.end(why);
        await new Promise((resolve) => setTimeout(resolve, RETRY_PAUSE * (1 + Math.random())));
      }
    }
    this.close(why);
  }

  async #logInAgain(refusal: Refusal): Promise<void> {
    if (refusal.reason !== Reason.SESSION_OVER || !this.#login || this.#character === undefined) throw refusal;
    await this.#askAccount(this.#login);
    await this.enter(this.#character);
  }
}
