import { byId, h, refresh, setBar } from "../shared/dom.js";
import type { Shard } from "./api.js";

/** Above so many shards, the tiles are small. */
const MANY = 40;

interface Tile {
  element: HTMLButtonElement;
  show: (shard: Shard, budget: number, many: boolean) => void;
}

const tiles = new Map<string, Map<string, Tile>>();

function newTile(name: string, onclick: () => void): Tile {
  const [count, detail, node] = [h("b"), h("small", { className: "dim" }), h("small", { className: "dim" })];
  const [seats, tick] = [h("div", { className: "bar seats" }), h("div", { className: "bar" })];
  const element = h("button", { type: "button", onclick, ariaLabel: name }, h("span", {}, name), count, seats, tick, detail, node);
  const show: Tile["show"] = (shard, budget, many) => {
    const ms = shard.tick_ms.toFixed(2);
    count.textContent = String(shard.characters);
    detail.textContent = many ? `${ms} ms · ${shard.inbox}` : `${ms} of ${budget.toFixed(0)} ms · inbox ${shard.inbox}`;
    Object.assign(node, { textContent: shard.node ?? "", hidden: !shard.node });
    element.title = `${name}: ${shard.characters} of ${shard.capacity} seats, ${ms} of ${budget.toFixed(0)} ms a tick, inbox ${shard.inbox}`;
    element.className = shard.draining ? "draining" : shard.tick_ms > budget / 2 ? "hot" : shard.characters === 0 ? "empty" : "";
    setBar(seats, shard.characters / shard.capacity);
    setBar(tick, shard.tick_ms / budget);
  };
  return { element, show };
}

/** Shows a tile for each shard, with dungeons apart. They keep their order, so that none moves from under the pointer. */
export function showShards(all: Shard[], budget: number, watched: { map: string; number: number }, watch: (map: string, number: number) => void): void {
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
  showIn("shards", all.filter(({ dungeon }) => !dungeon));
  showIn("dungeons", dungeons);
  byId("dungeons").hidden = byId("dungeon-count").hidden = dungeons.length === 0;
  byId("dungeon-count").textContent = `Dungeons · ${dungeons.length} open · ${dungeons.reduce((sum, { characters }) => sum + characters, 0)} inside`;
}
