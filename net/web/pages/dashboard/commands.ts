import { byId } from "../shared/dom.js";
import { call, mapPath } from "./api.js";
import { run } from "./results.js";

async function reload(): Promise<string> {
  const done = await call<{ changed: string[]; need_restart: string[]; notices?: string[] }>("POST", "reload");
  const section = (heading: string, lines: string[] = []): string[] =>
    lines.length > 0 ? [heading, ...lines.map((line) => `• ${line}`)] : [];
  return [
    done.changed.length > 0 ? "Reloaded." : "Reloaded, with no change.",
    ...section("Changed:", done.changed),
    ...section("These need a restart:", done.need_restart),
    ...section("Notices:", done.notices),
  ].join("\n");
}

async function who(map: string): Promise<string> {
  let gaps = "";
  const warn = (text: string): string => (gaps = `\nThis is not the whole realm: ${text}`);
  const list = await call<{ name: string }[]>("GET", `who?map=${encodeURIComponent(map)}`, undefined, warn);
  return (list.map(({ name }) => name).join(", ") || "Nobody.") + gaps;
}

async function drain(map: string, shard: number): Promise<string> {
  await call("POST", `${mapPath(map)}/drain`, { shard });
  return "Its characters are moving to other shards, and then it closes.";
}

async function announce(input: HTMLInputElement): Promise<string> {
  const text = input.value;
  await call("POST", "announce", { text });
  if (input.value === text) input.value = "";
  return "Everyone in the world was told.";
}

/** Binds the commands on the realm, and on the shard that is watched. */
export function bindCommands(watched: { map: string; number: number }): void {
  const text = byId("announce").querySelector("input") as HTMLInputElement;
  byId("drain").onclick = () => run(`Drain ${watched.map}/${watched.number}`, () => drain(watched.map, watched.number));
  byId("reload").onclick = () => run("Reload the settings and the world", reload);
  byId("who").onclick = () => run(`Who is on ${watched.map}`, () => who(watched.map));
  byId("announce").onsubmit = () => run(`Announce “${text.value}”`, () => announce(text));
}
