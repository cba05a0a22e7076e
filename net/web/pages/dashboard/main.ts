import { byId, eachFrame } from "../shared/dom.js";
import { call, type Flow, get, keepToken, poll, type Sample, type Status, type World } from "./api.js";
import { showCharts } from "./charts.js";
import { bindCommands, showSize } from "./commands.js";
import { Graph } from "./graph.js";
import { Overhead } from "./overhead.js";
import { showShards } from "./shards.js";

function complain(error: Error): void {
  byId("trouble").textContent = error instanceof TypeError ? "The server does not answer." : error.message;
}

async function open(): Promise<World> {
  const ticket = location.hash.slice(1);
  if (ticket) {
    history.replaceState(null, "", location.pathname);
    keepToken((await call<{ token: string }>("POST", "session", { ticket })).token);
  }
  return get<World>("world");
}

function show(world: World): void {
  document.title = `${world.name} · Tickhold`;
  byId("title").textContent = world.name;
  byId("board").hidden = false;

  const overhead = new Overhead(byId<HTMLCanvasElement>("shard"));
  const watch = (map: string, number = 1): void => {
    overhead.watch(map, number);
    showSize(map);
  };
  const newGraph = (): Graph => new Graph(world, byId<HTMLCanvasElement>("graph"), watch);
  let graph = newGraph();
  bindCommands(overhead);

  poll(1000, async () => {
    const [status, flows] = await Promise.all([get<Status>("status"), get<Flow[]>("flows")]);
    if (new Set(status.shards.map(({ map }) => map)).size !== world.maps.length || !status.shards.every(({ map }) => graph.has(map))) {
      const latest = await get<World>("world"); // a reload may have changed the maps
      if (JSON.stringify(latest) !== JSON.stringify(world)) {
        world = latest;
        graph = newGraph();
      }
    }
    const [busiest] = status.shards.toSorted((a, b) => b.characters - a.characters);
    if (!overhead.map && busiest) watch(busiest.map, busiest.number);
    byId("summary").textContent =
      `${status.online} online · ${status.queued} queued · ${status.connections} connections · ${status.shards.length} shards on ${world.maps.length} maps`;
    byId("trouble").textContent = status.stalled ? "Saves are not reaching the database." : "";
    showShards(status.shards, 1000 / world.tick_rate, overhead, watch);
    graph.update(status.shards, flows);
  }, complain);
  poll(2000, async () => showCharts(await get<Sample[]>("history"), 1000 / world.tick_rate));
  poll(250, () => overhead.look());
  eachFrame(() => {
    graph.draw(overhead.map);
    overhead.draw();
  });
}

byId("door").onsubmit = (event) => {
  event.preventDefault();
  keepToken(byId<HTMLInputElement>("token").value.trim());
  location.reload();
};
addEventListener("hashchange", () => location.reload());

const linked = location.hash !== "";
open().then(show, (error: Error) => {
  byId("door").hidden = false;
  if (linked || error instanceof TypeError) complain(error);
});
