import { byId, eachFrame } from "../shared/dom.js";
import { type Flow, get, hasSession, type Sample, type Shard, type Status, type World } from "./api.js";
import { bindCharacterForm } from "./character.js";
import { showCharts } from "./charts.js";
import { bindCommands } from "./commands.js";
import { Feed } from "./feed.js";
import { Graph } from "./graph.js";
import { updateLog } from "./log.js";
import { showNodes } from "./nodes.js";
import { Overhead } from "./overhead.js";
import { ignoreRepeats } from "./results.js";
import { updateScriptErrors } from "./scripts.js";
import { mapSize, residents, SettingsForm } from "./settings.js";
import { showShards } from "./shards.js";
import { showTicks } from "./ticks.js";

/** How often the age of the figures is looked at. */
const AGE_PERIOD = 200;

function troublesOf({ stalled, save_error, shards, nodes = [] }: Status): string[] {
  const stuck = shards.filter((shard) => shard.stalled).map(({ map, number }) => `${map}/${number}`);
  return [
    ...nodes.map(
      ({ name, answered }) => !answered && `The node ${name} does not answer, so these figures leave it out.`,
    ),
    ...nodes.map(({ name, paused }) => paused && `The node ${name} is paused, as it cannot renew its lease.`),
    (stalled || !!save_error) && `Saves are not reaching the database${save_error ? `: ${save_error}` : ""}.`,
    stuck.length > 0 && `Stalled: ${stuck.join(", ")}.`,
  ].filter((text) => typeof text === "string");
}

/** Keeps every panel up to date, and knows which shard is watched. */
export class Board {
  readonly #overhead = new Overhead(byId<HTMLCanvasElement>("shard"));
  readonly #size = new SettingsForm(byId<HTMLFormElement>("resize"));
  readonly #residents = new SettingsForm(byId<HTMLFormElement>("realm"));
  readonly #status = new Feed(1000, () => this.#updateStatus());
  #graph: Graph;
  #worldDigest = "";
  #shards: Shard[] = [];
  #troubles: string[] = [];

  constructor(private world: World) {
    this.#graph = this.#showWorld();
  }

  /** The milliseconds that a tick may take. */
  get #budget(): number {
    return 1000 / this.world.tick_rate;
  }

  /** Runs until the session has ended, and then calls expired. */
  start(expired: () => void): void {
    const log = new Feed(2000, updateLog, byId("staff"));
    const mapHash = (): string | undefined => this.world.maps.find(({ name }) => name === this.#overhead.map)?.hash;
    const feeds = [
      this.#status,
      log,
      new Feed(1000, async () => this.#graph.showFlows(await get<Flow[]>("flows")), byId("maps")),
      new Feed(2000, async () => showCharts(await get<Sample[]>("history"), this.#budget), byId("history")),
      new Feed(2000, updateScriptErrors, byId("scripts")),
      new Feed(250, () => this.#overhead.look(mapHash()), byId("overhead")),
      new Feed(1000, () => this.#size.update(), byId("resize")),
      new Feed(1000, () => this.#residents.update(), byId("realm")),
    ];
    this.#residents.follow(residents);
    ignoreRepeats();
    bindCommands(this.#overhead);
    bindCharacterForm();
    byId("filter").oninput = () => this.#showShards();
    byId("log-filter").oninput = () => void log.poll();
    byId("board").hidden = false;

    const pollAll = (): void => feeds.forEach((feed) => void feed.poll());
    document.addEventListener("visibilitychange", pollAll);
    pollAll();
    const timer = setInterval(() => {
      this.#showAge();
      for (const feed of feeds) feed.markPanel();
      if (hasSession()) return;
      clearInterval(timer);
      expired();
    }, AGE_PERIOD);
    eachFrame(() => {
      this.#graph.draw(this.#overhead.map);
      this.#overhead.draw();
    });
  }

  #showAge(): void {
    const { age, stale, cause } = this.#status;
    byId("age").textContent = age < 2 ? "Updated just now" : `Updated ${age} s ago`;
    byId("age").className = stale ? "bad" : "dim";
    byId("board").classList.toggle("stale", stale);
    const trouble = stale ? `These figures are out of date: ${cause}.` : this.#troubles.join(" ");
    // A screen reader reads an alert out each time that it is set.
    if (byId("trouble").textContent !== trouble) byId("trouble").textContent = trouble;
  }

  #showWorld(): Graph {
    document.title = `${this.world.name} · Tickhold`;
    byId("title").textContent = this.world.name;
    return new Graph(this.world, byId<HTMLCanvasElement>("graph"), (map) => this.#watch(map));
  }

  async #updateStatus(): Promise<void> {
    const status = await get<Status>("status");
    if (status.world_digest !== this.#worldDigest) {
      this.world = await get<World>("world");
      [this.#graph, this.#worldDigest] = [this.#showWorld(), status.world_digest];
    }
    [this.#shards, this.#troubles] = [status.shards, troublesOf(status)];
    byId("summary").textContent = [
      `${status.online} online`,
      `${status.queued} queued`,
      `${status.connections} connections`,
      `${status.shards.length} shards on ${this.world.maps.length} maps`,
    ].join(" · ");
    this.#keepWatching();
    showNodes(status.nodes ?? []);
    this.#showShards();
    this.#graph.showCharacters(status.shards);
  }

  /** Turns to another shard if the watched one has closed, or its map has gone, or its map's first has opened. */
  #keepWatching(): void {
    const { map, number } = this.#overhead;
    const numbers = this.#shards.filter((shard) => shard.map === map).map((shard) => shard.number);
    if (!this.#graph.has(map)) {
      const open = this.#shards.filter((shard) => this.#graph.has(shard.map));
      const [busiest] = open.toSorted((a, b) => b.characters - a.characters);
      if (busiest) this.#watch(busiest.map, busiest.number);
    } else if (number ? !numbers.includes(number) : numbers.length > 0) this.#watch(map);
  }

  #watch(map: string, number = this.#shards.find((shard) => shard.map === map)?.number ?? 0): void {
    if (map !== this.#overhead.map) this.#size.follow(mapSize(map));
    this.#overhead.watch(map, number);
    this.#showShards();
  }

  #showShards(): void {
    const { map, number } = this.#overhead;
    const copies = this.#shards.filter((shard) => shard.map === map && shard.number === number);
    const watched = copies.find(({ draining }) => !draining) ?? copies[0]; // two nodes have it while it moves
    showShards(this.#shards, this.#budget, this.#overhead, (map, number) => this.#watch(map, number));
    showTicks(watched, this.#budget);
    byId("resize").hidden = !watched;
    byId("resize").classList.toggle("fixed", !!watched?.dungeon);
  }
}
