import { h, refresh } from "../shared/dom.js";
import { call, get, mapPath } from "./api.js";
import { type Result, run } from "./results.js";

type Values = Record<string, number>;

/** Some numbers that can be set until the next reload. */
interface Settings {
  /** Their path in the API, and their table in the config file. */
  path: string;
  table: string;
  /** Names the action that sets them. */
  action: string;
}

export const residents: Settings = { path: "residents", table: "residents", action: "Set the residents" };

export function mapSize(map: string): Settings {
  const key = /^[\w-]+$/.test(map) ? map : JSON.stringify(map);
  return { path: `${mapPath(map)}/shards`, table: `shards.maps.${key}`, action: `Resize ${map}` };
}

function howToKeep({ table }: Settings, values: Values): HTMLElement[] {
  const lines = [`[${table}]`, ...Object.entries(values).map(([key, value]) => `${key} = ${value}`)];
  return [
    h("p", {}, "To make it last, put these lines in each server's config file."),
    h("pre", {}, lines.join("\n")),
    h("p", { className: "dim" }, `If the file has [${table}] already, change the values there.`),
  ];
}

const listed = (values: Values): string =>
  Object.entries(values)
    .map((pair) => pair.join(" "))
    .join(", ");

/**
 * A form whose fields follow the server until they are edited. It sends only those that are, so it does not undo a
 * change that was made elsewhere.
 */
export class SettingsForm {
  readonly #inputs: HTMLInputElement[];
  #settings?: Settings;
  #current: Values = {};
  /** What the server had for each edited field when the edit began. */
  readonly #editedFrom = new Map<string, number | undefined>();
  /** It rises when answers that are on their way become out of date. */
  #version = 0;

  constructor(private readonly form: HTMLFormElement) {
    this.#inputs = [...form.querySelectorAll("input")];
    for (const input of this.#inputs) input.oninput = () => this.#edit(input);
    form.onsubmit = () => this.#submit();
  }

  /** Turns to other settings, and drops any edits. */
  follow(settings: Settings): void {
    [this.#settings, this.#current] = [settings, {}];
    this.#version++;
    this.#editedFrom.clear();
    this.#show();
    this.update().catch(() => undefined); // the next poll tries again, and reports a failure
  }

  async update(): Promise<void> {
    const version = this.#version;
    const values = this.#settings && (await get<Values>(this.#settings.path));
    if (!values || version !== this.#version) return;
    this.#current = values;
    this.#show();
  }

  #edit({ name }: HTMLInputElement): void {
    if (!this.#editedFrom.has(name)) this.#editedFrom.set(name, this.#current[name]);
    this.#show();
  }

  #show(): void {
    const conflicts: string[] = [];
    for (const input of this.#inputs) {
      const [now, from] = [this.#current[input.name], this.#editedFrom.get(input.name)];
      const edited = this.#editedFrom.has(input.name);
      input.disabled = now === undefined;
      input.classList.toggle("edited", edited);
      if (!edited && input.value !== String(now ?? "")) input.value = String(now ?? "");
      if (edited && from !== now) conflicts.push(`The ${input.name} was changed elsewhere, from ${from} to ${now}.`);
    }
    const part = <T extends HTMLElement>(selector: string): T => this.form.querySelector(selector) as T;
    part<HTMLButtonElement>("button").disabled = this.#editedFrom.size === 0;
    refresh(part(".conflict"), conflicts, () => [conflicts.join(" ")]);
    const [settings, values] = [this.#settings, this.#current];
    refresh(part("details div"), [settings, values], () => (settings ? howToKeep(settings, values) : []));
  }

  #submit(): false {
    const settings = this.#settings;
    if (!settings) return false;
    const edited = this.#inputs.filter(({ name }) => this.#editedFrom.has(name));
    const changes = Object.fromEntries(edited.map(({ name, valueAsNumber }) => [name, valueAsNumber]));
    return run(`${settings.action}: ${listed(changes)}`, async (): Promise<Result> => {
      const values = await call<Values>("PUT", settings.path, changes);
      if (settings === this.#settings) {
        this.#version++;
        this.#current = values;
        for (const { name, valueAsNumber } of edited) {
          if (valueAsNumber === changes[name]) this.#editedFrom.delete(name);
          else this.#editedFrom.set(name, values[name]); // it was edited again meanwhile
        }
        this.#show();
      }
      return [h("p", {}, `Now ${listed(values)}, until the next reload or restart.`), ...howToKeep(settings, values)];
    });
  }
}
