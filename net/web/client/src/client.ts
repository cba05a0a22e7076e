import type { Action } from "./commands.js";
import { Reason } from "./gen/reason_pb.js";
import type { Account } from "./gen/session_pb.js";
import type { Chat_Channel, Petition_Verb, Roll_Circle } from "./gen/social_pb.js";
import type { Answer } from "./gen/view_pb.js";
import type { Reply, Request } from "./link.js";
import type { Point } from "./map.js";
import type { Refusal } from "./refusal.js";
import { type Options, Session } from "./session.js";

/** These commands mean the same in any shard, so one that crosses a handoff is sent again. */
const PLACELESS: Action["case"][] = ["say", "chat", "petition", "assign"];

/** The protocol takes a direction in whole numbers. */
function wholeDirection(x: number, y: number): Point {
  const scale = 1000 / (Math.hypot(x, y) || 1);
  return { x: Math.round(x * scale), y: Math.round(y * scale) };
}

/** A session, with a method for each request and for the usual commands. */
export class Client extends Session {
  /** Connects to a ws:// or wss:// address. This and every request reject with a {@link Refusal}. */
  static async connect(url: string, options: Options = {}): Promise<Client> {
    const client = new Client(url, options);
    await client.dial().catch((why: unknown) => {
      client.close();
      throw why;
    });
    return client;
  }

  async register(name: string, password: string): Promise<Account> {
    const account = await this.askAccount({ case: "register", value: { name, password } });
    this.recovery.login = { case: "login", value: { name, password } };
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
    const account = await this.askAccount({ case: "guest", value: key });
    this.recovery.login = { case: "guest", value: key || account.guestKey };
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
      if (reply.case !== "export") return false;
      [text, chunks] = [text + decoder.decode(reply.value.data, { stream: true }), reply.value.chunks];
      return true;
    };
    for (let chunk = 0; chunk < chunks; chunk++) await this.ask({ case: "exportAccount", value: { chunk } }, add);
    return text;
  }

  logInBot(token: string): Promise<Account> {
    return this.#logInWith({ case: "botToken", value: token });
  }

  listCharacters(): Promise<Account> {
    return this.askAccount({ case: "listCharacters", value: {} });
  }

  /** Takes at most one of `welcome.classes` for each choice. The others can be chosen in the world. */
  createCharacter(name: string, classes: string[] = []): Promise<Account> {
    if (classes.length > 0) return this.askAccount({ case: "newCharacter", value: { name, classes } });
    return this.askAccount({ case: "createCharacter", value: name });
  }

  deleteCharacter(id: bigint): Promise<Account> {
    return this.askAccount({ case: "deleteCharacter", value: id });
  }

  /** Sends a command. If the link is lost first, the refusal is SESSION_OVER, and it may yet have been obeyed. */
  async command(action: Action): Promise<Answer> {
    const invitation = this.circles.invitationAnsweredBy(action);
    for (;;) {
      const epoch = this.scene?.arrival.epoch;
      const answer = await this.sendCommand(action);
      if (invitation && answer.refusal === Reason.NONE) this.circles.forget(invitation);
      const crossedHandoff = answer.refusal === Reason.STALE_EPOCH && this.scene?.arrival.epoch !== epoch;
      if (!crossedHandoff || !PLACELESS.includes(action.case)) return answer;
    }
  }

  /** Walks in a direction until told otherwise. (0, 0) stops. */
  steer(x: number, y: number): Promise<Answer> {
    return this.command({ case: "steer", value: wholeDirection(x, y) });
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
    const direction = wholeDirection(x, y);
    return this.command({ case: "cast", value: { skill, directionX: direction.x, directionY: direction.y } });
  }

  /** Puts a skill or a kind of item in a slot of the quickbar, from 0 to 9, or empties the slot. */
  assign(slot: number, what?: { skill: string } | { item: string }): Promise<Answer> {
    return this.command({ case: "assign", value: { slot, ...what } });
  }

  /** Sends the world's scripts a message, with any data that JSON can hold. */
  send(name: string, data?: unknown): Promise<Answer> {
    return this.command({ case: "message", value: { name, json: JSON.stringify(data) } });
  }

  async #logInWith(request: Request): Promise<Account> {
    const account = await this.askAccount(request);
    this.recovery.login = request;
    return account;
  }

  /** Makes a request that cannot be made twice, and whose answer has the key to get back in with. */
  async #askLoginKey(request: Request): Promise<Account> {
    const account = await this.askAccount(request);
    this.recovery.login = { case: "loginKey", value: account.loginKey };
    return account;
  }

  /** Makes a request that succeeds by ending the connection. */
  #askGoodbye(request: Request, success: Reason): Promise<void> {
    return this.ask(request, () => false).catch((why: Refusal) => {
      if (why.reason !== success) throw why;
    });
  }
}
