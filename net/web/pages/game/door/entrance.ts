import { type Account, Client, type Queued, Reason, Refusal, type Scene, type Welcome } from "@tickhold/client";
import { type FunctionComponent, h, render } from "preact";
import { byId } from "../../shared/dom.js";
import { Game } from "../game.js";
import type { WorldModule } from "../module/module.js";
import { explainTrouble, t, Trouble } from "../text.js";
import { checkPointer } from "../ui/guard.js";
import type { Word } from "../words.js";
import { forgetLogin, guestKey, tab } from "./storage.js";

export type Screen = "waiting" | "login" | "characters" | "create" | "account" | "deletion" | "queue" | "world";

/** How many milliseconds a browser gets to save an export. */
const DOWNLOAD_TIME = 60_000;

/** Rejects so that the player reads what was wrong, and not that it may have been a name. */
const rejectAs =
  (word: Word) =>
  (why: Refusal): never => {
    throw why.reason === Reason.BAD_CREDENTIALS ? new Trouble(word, why) : why;
  };
const [badToken, wrongPassword] = [rejectAs("trouble.bad_token"), rejectAs("trouble.wrong_password")];

/** The way into the world and out of it. Whatever fails leads back to a screen that works. */
export class Entrance {
  screen: Screen = "waiting";
  welcome?: Welcome;
  account?: Account;
  queued?: Queued;
  trouble = "";
  /** What the latest request has done, if no other screen shows that. */
  news = "";
  /** A request is under way, and no other is taken. */
  busy = false;

  #client?: Client;
  #game?: Game;
  /** The character that has left the world only so that its account could be opened. */
  #waiting?: bigint;

  constructor(
    private readonly url: string,
    private readonly view: FunctionComponent<{ entrance: Entrance }>,
    private readonly module: WorldModule,
  ) {}

  /** Takes up what the tab was doing before a reload. */
  begin(): Promise<void> {
    return this.#attempt(async (client) => {
      const character = BigInt(tab.character.value);
      const fallback = { character, guestKey: tab.playsGuest.value && guestKey.value, loginKey: tab.loginKey.value };
      const resume = (): Promise<Scene> => client.resume(tab.token.value, fallback);
      if (
        tab.token.value &&
        (await this.#play(client, resume).then(
          () => true,
          () => false,
        ))
      )
        return;
      if (client.closed) return;
      if (!fallback.guestKey && !fallback.loginKey) return this.show("login");
      const account = await (fallback.guestKey
        ? this.#logInGuest(client)
        : client.logInByKey(fallback.loginKey).catch(this.#expire));
      this.#admit(account);
      if (this.account?.characters.some(({ id }) => id === character)) await this.#enter(client, character);
    });
  }

  /** Does what must go on while the tab is hidden, and its own timers all but stop. */
  pulse(): void {
    this.#client?.keepAlive();
    this.#game?.step();
  }

  show(screen: Screen, trouble = "", news = ""): void {
    [this.screen, this.trouble, this.news] = [screen, trouble, news];
    this.#render();
  }

  playAsGuest(): Promise<void> {
    return this.#attempt(async (client) => {
      const account = await this.#logInGuest(client);
      const [only, ...others] = account.characters;
      if (!only || others.length > 0) return this.#admit(account);
      this.account = account;
      await this.#enter(client, only.id);
    });
  }

  logIn(name: string, password: string): Promise<void> {
    return this.#attempt(async (client) => this.#admit(await client.logIn(name, password)));
  }

  /** Takes the place of {@link begin}, and of any login that the tab had. */
  logInByJwt(jwt: string): Promise<void> {
    forgetLogin();
    return this.#attempt(async (client) => this.#admit(await client.logInByJwt(jwt).catch(badToken)));
  }

  /** Makes a character with the account's name too, unless there is a class to choose or the name is taken. */
  register(name: string, password: string): Promise<void> {
    return this.#attempt(async (client) => {
      const account = await client.register(name, password);
      this.#admit(account, false);
      const chooses = client.welcome.classes.length > 0;
      this.#admit(chooses ? account : await client.createCharacter(account.name).catch(() => account));
    });
  }

  create(name: string, classes: string[]): Promise<void> {
    return this.#attempt(async (client) => this.#admit(await client.createCharacter(name, classes)));
  }

  delete(id: bigint): Promise<void> {
    return this.#attempt(async (client) => this.#admit(await client.deleteCharacter(id)));
  }

  enter(id: bigint): Promise<void> {
    return this.#attempt((client) => this.#enter(client, id));
  }

  logOut(trouble = ""): void {
    forgetLogin();
    this.#disconnect(trouble);
  }

  closeAccount(): void {
    const id = this.#waiting;
    this.#waiting = undefined;
    this.show("characters");
    if (id !== undefined) void this.enter(id);
  }

  async registerGuest(name: string, password: string): Promise<void> {
    await this.#attempt(async (client) => {
      this.#admit(await client.registerGuest(name, password), false);
      guestKey.value = "";
    });
    if (this.account?.guest === false) this.closeAccount();
  }

  changePassword(password: string, newPassword: string): Promise<void> {
    return this.#attempt(async (client) => {
      this.#admit(await client.changePassword(password, newPassword).catch(wrongPassword), false);
      this.show("account", "", t("account.changed"));
    });
  }

  logOutEverywhere(): Promise<void> {
    return this.#attempt(async (client) => {
      await client.logOutEverywhere();
      this.show("login", "", t("reason.logged_out"));
    });
  }

  exportAccount(): Promise<void> {
    return this.#attempt(async (client) => {
      const href = URL.createObjectURL(new Blob([await client.exportAccount()], { type: "application/json" }));
      Object.assign(document.createElement("a"), { href, download: `${this.account?.name}.json` }).click();
      setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIME);
    });
  }

  deleteAccount(password: string): Promise<void> {
    const guest = this.account?.guest;
    return this.#attempt(async (client) => {
      await client.deleteAccount(password).catch(wrongPassword);
      if (guest) guestKey.value = "";
      this.show("login", "", t("reason.account_deleted"));
    });
  }

  /** Leaves the world, or the line for it. */
  async leave(to: "characters" | "account" = "characters"): Promise<void> {
    const [client, lost] = [this.#client, this.#game?.lost];
    this.#waiting = to === "account" ? BigInt(tab.character.value) : undefined;
    this.#endGame();
    tab.token.value = tab.character.value = "";
    if (!client || lost) return this.logOut();
    this.show("waiting");
    try {
      await client.leave();
      if (to === "account") {
        this.#admit(await client.listCharacters(), false);
        this.show("account");
      } else if (tab.playsGuest.value) this.logOut();
      else this.#admit(await client.listCharacters());
    } catch {
      this.logOut();
    }
  }

  async #attempt(action: (client: Client) => Promise<void>): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.show(this.screen);
    try {
      await action(this.#client ?? (await this.#connect()));
    } catch (why) {
      const gaveUp = why instanceof Refusal && why.reason === Reason.CANCELLED;
      if (!gaveUp) this.trouble = explainTrouble(why);
      if (!gaveUp && (this.screen === "waiting" || this.screen === "queue" || this.screen === "login")) {
        this.screen = this.account ? "characters" : "login";
      }
    }
    this.busy = false;
    this.#render();
  }

  async #connect(): Promise<Client> {
    const client = (this.#client = await Client.connect(this.url, { patience: Infinity }));
    this.welcome = client.welcome;
    client.on("token", (token) => (tab.token.value = token));
    client.on("queued", (queued) => {
      this.queued = queued;
      if (this.screen !== "world") this.show("queue");
    });
    client.on("close", (why) => {
      if (client !== this.#client) return;
      // The server ends a connection on which nobody logs in. The next attempt opens another.
      if (this.screen === "login" && !this.busy) this.#client = undefined;
      else if (why.reason === Reason.NONE || why.reason === Reason.SHUTTING_DOWN) this.#disconnect(explainTrouble(why));
      else this.logOut(explainTrouble(why));
    });
    return client;
  }

  #disconnect(trouble: string): void {
    const client = this.#client;
    this.#client = this.account = this.#waiting = undefined;
    this.#endGame();
    client?.close(new Refusal(Reason.CANCELLED, "the player has left"));
    this.show("login", trouble);
  }

  /** Rejects as a login key that has expired should: nobody has typed a wrong password. */
  #expire(why: Refusal): never {
    if (why.reason !== Reason.BAD_CREDENTIALS) throw why;
    forgetLogin();
    throw new Refusal(Reason.SESSION_OVER, why.message);
  }

  async #logInGuest(client: Client): Promise<Account> {
    const account = await client.guest(guestKey.value).catch((why: Refusal) => {
      if (why.reason !== Reason.BAD_CREDENTIALS) throw why;
      return client.guest(); // the realm has started afresh
    });
    if (account.guestKey) guestKey.value = account.guestKey;
    [tab.playsGuest.value, tab.loginKey.value, tab.role.value] = ["yes", "", account.role];
    return account;
  }

  #admit(account: Account, show = true): void {
    this.account = account;
    tab.role.value = account.role;
    if (account.loginKey) [tab.loginKey.value, tab.playsGuest.value] = [account.loginKey, ""];
    if (show) this.show(account.characters.length > 0 ? "characters" : "create");
  }

  #enter(client: Client, id: bigint): Promise<void> {
    tab.character.value = String(id);
    return this.#play(client, () => client.enter(id));
  }

  async #play(client: Client, arrive: () => Promise<Scene>): Promise<void> {
    const account = { guest: !!tab.playsGuest.value, open: () => this.leave("account") };
    const game = (this.#game = new Game(client, tab.role.value, () => this.leave(), account, this.module));
    await arrive().catch((why: unknown) => {
      this.#endGame();
      throw why;
    });
    if (game !== this.#game) return;
    this.show("world");
    game.start();
  }

  #endGame(): void {
    this.#game?.end();
    this.#game = undefined;
  }

  #render(): void {
    const playing = this.screen === "world";
    [byId("door").hidden, byId("play").hidden] = [playing, !playing];
    render(playing ? null : h(this.view, { entrance: this }), byId("door"));
    checkPointer();
  }
}
