import { byId, eachFrame } from "../shared/dom.js";
import { type Deed, type Flow, get, hasSession, openSession, poll, type Sample, type Shard, type Status, type World } from "./api.js";
import { showCharts } from "./charts.js";
import { bindCommands, showSize } from "./commands.js";
import { Graph } from "./graph.js";
import { showLog } from "./log.js";
import { showNodes } from "./nodes.js";
import { Overhead } from "./overhead.js";
import { showShards } from "./shards.js";

const LOG_LINES = 30;
/** How often to ask for the world, as a reload may add or remove a private map and no shard. */
const WORLD_PAUSE = 10_000;

function complain(error: Error): void {
  byId("trouble").textContent = error instanceof TypeError ? "The server does not answer." : error.message;
  if (!hasSession()) askForLink();
}

function askForLink(): void {
  byId("summary").textContent = "";
  byId("board").hidden = true;
  byId("door").hidden = false;
}

async function open(): Promise<void> {
  const ticket = location.hash.slice(1);
  if (ticket) {
    history.replaceState(null, "", location.pathname);
    await openSession(ticket);
  }
  if (hasSession()) show(await get<World>("world"));
  else askForLink();
}

function troubleOf({ stalled, shards }: Status): string {
  if (stalled) return "Saves are not reaching the database.";
  const stuck = shards.filter((shard) => shard.stalled).map(({ map, number }) => `${map}/${number}`);
  return stuck.length > 0 ? `Stalled: ${stuck.join(", ")}.` : "";
}

function show(world: World): void {
  document.title = `${world.name} · Tickhold`;
  byId("title").textContent = world.name;
  byId("board").hidden = false;

  const overhead = new Overhead(byId<HTMLCanvasElement>("shard"));
  let shards: Shard[] = [];
  const firstOf = (map: string): Shard | undefined => shards.find((shard) => shard.map === map);
  const watch = (map: string, number = firstOf(map)?.number ?? 0): void => {
    overhead.watch(map, number);
    byId("resize").hidden = number === 0;
    byId("resize").classList.toggle("fixed", !!firstOf(map)?.dungeon);
    showSize(map);
  };
  const newGraph = (): Graph => new Graph(world, byId<HTMLCanvasElement>("graph"), watch);
  let graph = newGraph();
  let known = { maps: "", at: 0 };
  bindCommands(overhead);

  poll(1000, async () => {
    const [status, flows] = await Promise.all([get<Status>("status"), get<Flow[]>("flows")]);
    shards = status.shards;
    const maps = [...new Set(shards.map(({ map }) => map))].join("\n");
    if (maps !== known.maps || performance.now() > known.at + WORLD_PAUSE) {
      const latest = await get<World>("world"); // a reload may have changed the maps
      known = { maps, at: performance.now() };
      if (JSON.stringify(latest) !== JSON.stringify(world)) {
        world = latest;
        graph = newGraph();
      }
    }
    const [busiest] = shards.toSorted((a, b) => b.characters - a.characters);
    const numbers = shards.filter(({ map }) => map === overhead.map).map(({ number }) => number);
    if (!graph.has(overhead.map) && busiest) watch(busiest.map, busiest.number);
    else if (overhead.number ? !numbers.includes(overhead.number) : numbers.length > 0) watch(overhead.map); // it has closed, or a first has opened
    byId("summary").textContent =
      `${status.online} online · ${status.queued} queued · ${status.connections} connections · ${status.shards.length} shards on ${world.maps.length} maps`;
    byId("trouble").textContent = troubleOf(status);
    showNodes(status.nodes ?? []);
    showShards(status.shards, 1000 / world.tick_rate, overhead, watch);
    graph.update(status.shards, flows);
  }, complain);
  poll(2000, async () => showCharts(await get<Sample[]>("history"), 1000 / world.tick_rate));
  poll(2000, async () => showLog(await get<Deed[]>(`log?count=${LOG_LINES}`)));
  poll(250, () => overhead.look());
  eachFrame(() => {
    graph.draw(overhead.map);
    overhead.draw();
  });
}

byId("door").onsubmit = (event) => {
  event.preventDefault();
  const link = byId<HTMLInputElement>("link");
  const [, ticket] = link.value.trim().split("#");
  link.value = "";
  if (ticket) location.hash = ticket;
  else complain(new Error("That is not a link to the dashboard."));
};
addEventListener("hashchange", () => location.reload());

open().catch((error: Error) => {
  askForLink();
  complain(error);
});
