import { byId } from "../shared/dom.js";
import { call, get, mapPath } from "./api.js";

const HINTS: Record<string, string | undefined> = {
  teleport: "MAP X Y", summon: "To which character", give: "ITEM COUNT", mute: "10m, and a reason", ban: "72h, and a reason",
};

const field = (form: string, name: string): HTMLInputElement => byId<HTMLFormElement>(form).elements.namedItem(name) as HTMLInputElement;

function describe(answer: unknown): string {
  if (Array.isArray(answer)) return answer.map(describe).join(", ") || "none";
  if (typeof answer !== "object" || answer === null) return String(answer ?? "none");
  return Object.entries(answer).map(([key, value]) => `${key.replaceAll("_", " ")}: ${describe(value)}`).join("\n") || "Done.";
}

/** Runs a command, and shows what came of it. */
export function run(command: () => Promise<unknown>): boolean {
  const show = (text: string, className: string): unknown => Object.assign(byId("outcome"), { textContent: text, className, hidden: false });
  command().then((answer) => show(describe(answer), ""), (error: Error) => show(error.message, "bad"));
  return false; // as a form's handler
}

export function showSize(map: string): void {
  void get<Record<string, number>>(`${mapPath(map)}/shards`).then((size) => {
    for (const [name, value] of Object.entries(size)) field("resize", name).valueAsNumber = value;
  });
}

function showResidents(): void {
  void get<{ count: number }>("residents").then(({ count }) => (field("realm", "count").valueAsNumber = count));
}

function commandCharacter(): Promise<unknown> {
  const path = `characters/${encodeURIComponent(field("character", "name").value.trim())}`;
  const verb = field("character", "verb").value;
  const words = field("character", "detail").value.split(/[\s,]+/).filter(Boolean);
  if (verb === "find") return get(path);
  if (verb === "ban" || verb === "mute") return call("POST", `${path}/${verb}`, { for: /^\d/.test(words[0] ?? "") ? words.shift() : "", reason: words.join(" ") });
  if (verb === "summon") return call("POST", `${path}/summon`, { to: words.join(" ") });
  if (verb === "give") {
    const count = words.length > 1 && /^-?\d+$/.test(words.at(-1) ?? "") ? Number(words.pop()) : 1;
    return call("POST", `${path}/give`, { item: words.join(" "), count });
  }
  if (verb !== "teleport") return call("POST", `${path}/${verb}`);
  const [x, y] = words.splice(-2).map(Number);
  if (words.length === 0 || !Number.isInteger(x) || !Number.isInteger(y)) return Promise.reject(new Error("Give the place as MAP X Y."));
  return call("POST", `${path}/teleport`, { map: words.join(" "), x, y });
}

async function who(map: string): Promise<string> {
  let gaps = "";
  const list = await call<{ name: string }[]>("GET", `who?map=${encodeURIComponent(map)}`, undefined, (text) => (gaps = `\nThis is not the whole realm: ${text}`));
  return describe(list.map(({ name }) => name)) + gaps;
}

export function bindCommands(watched: { map: string; number: number }): void {
  const size = (): object => Object.fromEntries(["count", "max", "capacity"].map((name) => [name, field("resize", name).valueAsNumber]));
  const reload = async (): Promise<unknown> => {
    const answer = await call("POST", "reload");
    showSize(watched.map);
    showResidents();
    return answer;
  };
  byId("resize").onsubmit = () => run(() => call("PUT", `${mapPath(watched.map)}/shards`, size()));
  byId("drain").onclick = () => run(async () => ({ draining: await call("POST", `${mapPath(watched.map)}/drain`, { shard: watched.number }) }));
  byId("realm").onsubmit = () => run(() => call("PUT", "residents", { count: field("realm", "count").valueAsNumber }));
  byId("reload").onclick = () => run(reload);
  byId("who").onclick = () => run(() => who(watched.map));
  byId("announce").onsubmit = () => run(() => call("POST", "announce", { text: field("announce", "text").value }));
  byId("character").onsubmit = () => run(commandCharacter);
  field("character", "verb").onchange = () => {
    const hint = HINTS[field("character", "verb").value];
    Object.assign(field("character", "detail"), { hidden: !hint, placeholder: hint ?? "", value: "" });
  };
  byId("outcome").onclick = () => (byId("outcome").hidden = true);
  showResidents();
}
