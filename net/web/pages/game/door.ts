import { type Account, type Client, Reason, type Refusal } from "@tickhold/client";
import { button, byId, fill, h } from "../shared/dom.js";
import { sentence } from "./words.js";

// A token lasts for the tab, and a guest for the browser.
const TOKEN = "tickhold.token";
const GUEST_KEY = "tickhold.guest";
const PLAYS_GUEST = "tickhold.playsGuest";
const ROLE = "tickhold.role";

export function forgetSession(): void {
  sessionStorage.clear();
}

/** Says why the game is over. */
export function showTrouble(why: Refusal): void {
  if (why.reason === Reason.TAKEN_OVER || why.reason === Reason.KICKED) forgetSession();
  byId("play").hidden = true;
  byId("door").hidden = false;
  byId("trouble").textContent = sentence(why.message);
  fill(byId("choices"), button("Connect again", () => location.reload(), "main"));
}

/** Returns the account's role. Only a login tells it, so the tab keeps it for a resume. */
export function roleOf({ account }: Client): string {
  return account?.role ?? sessionStorage.getItem(ROLE) ?? "";
}

/** Returns once a character is in the world. */
export async function comeIn(client: Client): Promise<void> {
  const token = sessionStorage.getItem(TOKEN);
  client.on("token", (next) => {
    sessionStorage.setItem(TOKEN, next);
    sessionStorage.setItem(ROLE, roleOf(client));
  });
  client.on("queued", ({ map, place }) => fill(byId("choices"), `You are number ${place} in line for ${map}.`));
  if (token && (await client.resume(token).catch(() => undefined))) return;

  const returning = sessionStorage.getItem(PLAYS_GUEST) ? await asGuest(client).catch(() => undefined) : undefined;
  const account = returning ?? (await logIn(client));
  const [only, ...others] = account.characters;
  await client.enter(only && others.length === 0 && sessionStorage.getItem(PLAYS_GUEST) ? only.id : await choose(client, account));
}

async function asGuest(client: Client): Promise<Account> {
  const account = await client.guest(localStorage.getItem(GUEST_KEY) ?? "").catch((why: Refusal) => {
    if (why.reason !== Reason.BAD_CREDENTIALS) throw why;
    return client.guest(); // the realm has started afresh
  });
  if (account.guestKey) localStorage.setItem(GUEST_KEY, account.guestKey);
  sessionStorage.setItem(PLAYS_GUEST, "yes");
  return account;
}

/** Shows choices until one of them succeeds. */
function offer<T>(render: (attempt: (action: () => Promise<T>) => boolean) => (Node | false)[]): Promise<T> {
  return new Promise((resolve) => {
    const attempt = (action: () => Promise<T>): boolean => {
      byId("trouble").textContent = "";
      action().then(resolve, (why: Refusal) => (byId("trouble").textContent = sentence(why.message)));
      return false; // as a form's handler
    };
    fill(byId("choices"), ...render(attempt));
  });
}

function logIn(client: Client): Promise<Account> {
  const name = h("input", { placeholder: "Name", ariaLabel: "Name", autocomplete: "username" });
  const password = h("input", { placeholder: "Password", ariaLabel: "Password", type: "password", autocomplete: "current-password" });
  const register = async (): Promise<Account> => {
    const account = await client.register(name.value.trim(), password.value);
    return client.createCharacter(account.name).catch(() => account); // if that name is taken, the next step asks for another
  };
  return offer((attempt) => [
    client.welcome.guests && button("Play as a guest", () => attempt(() => asGuest(client)), "main"),
    h(
      "form",
      { onsubmit: () => attempt(() => client.logIn(name.value.trim(), password.value)) },
      name,
      password,
      h("div", { className: "row" }, h("button", {}, "Log in"), button("Register", () => attempt(register))),
    ),
  ]);
}

function choose(client: Client, account: Account): Promise<bigint> {
  const name = h("input", { placeholder: "A new character's name", ariaLabel: "A new character's name" });
  const create = async (): Promise<bigint> => (await client.createCharacter(name.value.trim())).characters.at(-1)?.id ?? 0n;
  return offer((attempt) => [
    ...account.characters.map((c) => button(`Play ${c.name}, level ${c.level}`, () => attempt(() => Promise.resolve(c.id)), "main")),
    h("form", { onsubmit: () => attempt(create) }, name, h("button", {}, "Create")),
  ]);
}
