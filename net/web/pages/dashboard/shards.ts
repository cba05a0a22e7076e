import { byId, h, refresh, setBar } from "../shared/dom.js";
import type { Shard } from "./api.js";
import { describeTicks } from "./ticks.js";

/** Above so many shards, the tiles are small. */
const MANY = 40;

interface Tile {
  element: HTMLButtonElement;
  show: (shard: Shard, budget: number, many: boolean) => void;
}

const tiles = new Map<string, Map<string, Tile>>();

function newTile(name: string, onclick: () => void): Tile {
  const small = (): HTMLElement => h("small", { className: "dim" });
  const [count, times, detail, node] = [h("b"), small(), small(), small()];
  const level = h("small");
  const [seats, tick] = [h("div", { className: "bar seats" }), h("div", { className: "bar" })];
  const parts = [h("span", {}, name), count, seats, tick, times, level, detail, node];
  const element = h("button", { type: "button", onclick, ariaLabel: name }, ...parts);
  const show: Tile["show"] = (shard, budget, many) => {
    const { p99_ms: p99 = 0, worst_ms: worst = 0, late = 0 } = shard.recent ?? {};
    const idle = shard.stalled ? "stalled" : !shard.recent && "asleep";
    count.textContent = String(shard.characters);
    times.textContent =
      idle || (many ? `p99 ${p99.toFixed(2)} ms` : `p99 ${p99.toFixed(2)} · worst ${worst.toFixed(2)} ms`);
    level.hidden = !shard.degradation;
    level.textContent = level.hidden ? "" : `degraded ${shard.degradation}/4`;
    Object.assign(detail, { textContent: `${late} late · inbox ${shard.inbox}`, hidden: many });
    Object.assign(node, { textContent: shard.node ?? "", hidden: !shard.node });
    element.title = `${name}: ${shard.characters} of ${shard.capacity} seats. ${describeTicks(shard, budget)}`;
    const hot = shard.stalled || shard.degradation > 0 || p99 > budget / 2;
    element.className = shard.draining ? "draining" : hot ? "hot" : shard.characters === 0 ? "empty" : "";
    setBar(seats, shard.characters / shard.capacity);
    setBar(tick, p99 / budget);
  };
  return { element, show };
}

/** Shows a tile for each shard, with dungeons apart. They keep their order, so none moves from under the pointer. */
export function showShards(
  all: Shard[],
  budget: number,
  watched: { map: string; number: number },
  watch: (map: string, number: number) => void,
): void {
  const wanted = byId<HTMLInputElement>("filter").value.trim().toLowerCase();
  const showIn = (id: string, shards: Shard[]): void => {
    const many = shards.length > MANY;
    const [old, fresh] = [tiles.get(id), new Map<string, Tile>()];
    for (const shard of shards.filter(({ map }) => map.toLowerCase().includes(wanted))) {
      const name = `${shard.map}/${shard.number}`;
      const key = `${name} ${shard.node ?? ""}`; // two nodes have it while it moves
      const tile = old?.get(key) ?? newTile(name, () => watch(shard.map, shard.number));
      tile.show(shard, budget, many);
      tile.element.ariaPressed = String(shard.map === watched.map && shard.number === watched.number);
      fresh.set(key, tile);
    }
    tiles.set(id, fresh);
    byId(id).classList.toggle("many", many);
    refresh(byId(id), [...fresh.keys()], () => [...fresh.values()].map((tile) => tile.element));
  };
  const dungeons = all.filter(({ dungeon }) => dungeon);
  showIn(
    "shards",
    all.filter(({ dungeon }) => !dungeon),
  );
  showIn("dungeons", dungeons);
  byId("dungeons").hidden = byId("dungeon-count").hidden = dungeons.length === 0;
  const inside = dungeons.reduce((sum, { characters }) => sum + characters, 0);
  byId("dungeon-count").textContent = `Dungeons · ${dungeons.length} open · ${inside} inside`;
}
