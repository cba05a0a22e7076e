import { byId, fill, h } from "../shared/dom.js";
import { call, type Character } from "./api.js";
import { askFirst, run } from "./results.js";

/** The body of a request, with a key for each field of its command. */
type Body = Record<string, string | number>;

/** The answer to a ban or a mute has the account and these fields. Any other describes the character. */
interface Answer extends Character {
  for?: string;
  until?: string;
  already?: boolean;
}

interface Command {
  /** Each is a label, and the properties of its input. */
  fields?: [string, Partial<HTMLInputElement>][];
  /** Names the action. */
  title: (name: string, body: Body) => string;
  /** Says what was done. Without it, the character is described. */
  result?: (answer: Answer, body: Body) => string;
}

const number = { type: "number", required: true };
const inWords = (length = ""): string => `for ${["", "forever"].includes(length) ? "good" : length}`;

function sanction(verb: string, state: string, example: string): Command {
  return {
    fields: [
      ["Length", { name: "for", placeholder: `such as ${example}`, size: 10 }],
      ["Reason", { name: "reason" }],
    ],
    title: (name, body) => `${verb} ${name} ${inWords(String(body.for))}`,
    result: ({ account, for: length, until, already }) => {
      const end = until ? `, until ${new Date(until).toLocaleString()}` : "";
      const before = already ? ` It was ${state} already, and this length replaces that one.` : "";
      return `The account ${account} is ${state} ${inWords(length)}${end}.${before}`;
    },
  };
}

function lifting(verb: string, state: string): Command {
  return {
    title: (name) => `${verb} ${name}`,
    result: ({ account, already }) => `The account ${account} ${already ? "is no longer" : "was not"} ${state}.`,
  };
}

const COMMANDS: Record<string, Command> = {
  find: { title: (name) => `Find ${name}` },
  teleport: {
    fields: [
      ["Map", { name: "map", required: true }],
      ["X", { name: "x", ...number }],
      ["Y", { name: "y", ...number }],
    ],
    title: (name, { map, x, y }) => `Teleport ${name} to ${map} ${x} ${y}`,
  },
  summon: { fields: [["To", { name: "to", required: true }]], title: (name, { to }) => `Bring ${name} to ${to}` },
  give: {
    fields: [
      ["Item", { name: "item", required: true }],
      ["How many", { name: "count", ...number, min: "1", value: "1" }],
    ],
    title: (name, { count, item }) => `Give ${name} ${count} ${item}`,
    result: ({ name }, { count, item }) => `${name} has been given ${count} ${item}.`,
  },
  kill: { title: (name) => `Kill ${name}` },
  revive: { title: (name) => `Revive ${name}` },
  kick: { title: (name) => `Kick ${name}`, result: ({ name }) => `${name} is logged out, and may log in again.` },
  mute: sanction("Mute", "muted", "10m"),
  unmute: lifting("Unmute", "muted"),
  ban: sanction("Ban", "banned", "7d"),
  unban: lifting("Unban", "banned"),
};

function describe(c: Character): string {
  const presence = c.online ? `online in shard ${c.shard}${c.node ? ` on ${c.node}` : ""}` : "offline";
  const state = `${c.state.replaceAll("_", " ")}, level ${c.level}, health ${c.health}`;
  return `${c.name} is ${state}, at ${c.map} ${c.x} ${c.y}, ${presence}.${c.account ? ` Account: ${c.account}.` : ""}`;
}

function submit(name: string, verb: string): void {
  const { title, result = describe } = COMMANDS[verb] as Command;
  const body: Body = {};
  for (const input of byId("arguments").querySelectorAll("input")) {
    body[input.name] = input.type === "number" ? input.valueAsNumber : input.value.trim();
  }
  const path = `characters/${encodeURIComponent(name)}`;
  const send = (): Promise<Answer> => (verb === "find" ? call("GET", path) : call("POST", `${path}/${verb}`, body));
  const start = (): boolean => run(title(name, body), async () => result(await send(), body));
  if (body.for !== "") return void start();
  const question = `${title(name, body)}? With no length, the ${verb} of that character's account never ends.`;
  askFirst(question, `Yes, ${verb} for good`, start);
}

/** Binds the form for commands on one character, which has the fields of the command that is chosen. */
export function bindCharacterForm(): void {
  const form = byId("character");
  const name = form.querySelector("input") as HTMLInputElement;
  const verb = form.querySelector("select") as HTMLSelectElement;
  fill(verb, ...Object.keys(COMMANDS).map((word) => h("option", {}, word)));
  verb.onchange = () => {
    const fields = COMMANDS[verb.value]?.fields ?? [];
    fill(byId("arguments"), ...fields.map(([label, input]) => h("label", {}, `${label} `, h("input", input))));
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    submit(name.value.trim(), verb.value);
  };
}
