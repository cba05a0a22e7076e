import type { Point } from "@tickhold/client";
import { begin, disc } from "../shared/dom.js";
import type { Flow, Shard, World } from "./api.js";
import { layOut } from "./layout.js";

interface Node {
  name: string;
  place: Point;
  characters: number;
}

/** One or more handoffs, on their way along an edge. */
interface Spark {
  from: Node;
  to: Node;
  starts: number;
}

const FLIGHT = 1200;
const MAX_SPARKS_A_FLOW = 8;

/** The maps as a graph, with handoffs flowing between them. */
export class Graph {
  readonly #nodes = new Map<string, Node>();
  readonly #edges: [Node, Node][] = [];
  #counts?: Map<string, number>;
  #sparks: Spark[] = [];
  #hovered?: Node;

  constructor(
    world: World,
    private readonly canvas: HTMLCanvasElement,
    watch: (map: string) => void,
  ) {
    const index = new Map(world.maps.map(({ name }, i) => [name, i]));
    const pairs = world.maps.flatMap(({ exits }, from) =>
      exits.map((to): [number, number] => [from, index.get(to) ?? from]),
    );
    const places = layOut(world.maps.length, pairs);
    const nodes = world.maps.map(({ name }, i) => ({ name, place: places[i] as Point, characters: 0 }));
    for (const node of nodes) this.#nodes.set(node.name, node);
    for (const [from, to] of pairs) this.#edges.push([nodes[from] as Node, nodes[to] as Node]);

    const under = (event: MouseEvent): Node | undefined => {
      const away = (node: Node): number =>
        Math.hypot(this.#at(node).x - event.offsetX, this.#at(node).y - event.offsetY);
      return nodes.filter((node) => away(node) < 30).sort((a, b) => away(a) - away(b))[0];
    };
    canvas.onpointermove = (event) => (this.#hovered = under(event));
    canvas.onpointerleave = () => (this.#hovered = undefined);
    canvas.onclick = (event) => {
      const node = under(event);
      if (node) watch(node.name);
    };
  }

  #at({ place }: Node): Point {
    const margin = this.#nodes.size > 20 ? 26 : 70;
    return {
      x: margin + place.x * (this.canvas.clientWidth - 2 * margin),
      y: margin + place.y * (this.canvas.clientHeight - 2 * margin),
    };
  }

  has(map: string): boolean {
    return this.#nodes.has(map);
  }

  showCharacters(shards: Shard[]): void {
    for (const node of this.#nodes.values()) node.characters = 0;
    for (const shard of shards.filter(({ map }) => this.has(map)))
      (this.#nodes.get(shard.map) as Node).characters += shard.characters;
  }

  showFlows(flows: Flow[]): void {
    const now = performance.now();
    const before = this.#counts;
    this.#counts = new Map(flows.map(({ from, to, count }) => [`${from}\n${to}`, count]));
    this.#sparks = this.#sparks.filter(({ starts }) => now < starts + FLIGHT);
    for (const { from, to, count } of before ? flows : []) {
      if (!this.has(from) || !this.has(to)) continue; // a reload has removed it
      const fresh = Math.min(count - (before?.get(`${from}\n${to}`) ?? 0), MAX_SPARKS_A_FLOW);
      for (let i = 0; i < fresh; i++)
        this.#sparks.push({
          from: this.#nodes.get(from) as Node,
          to: this.#nodes.get(to) as Node,
          starts: now + Math.random() * 1000,
        });
    }
  }

  draw(watched: string): void {
    const { context } = begin(this.canvas);
    const nodes = [...this.#nodes.values()].sort((a, b) => b.characters - a.characters);
    const largest = nodes.length > 20 ? 9 : 26;
    const radius = (node: Node): number =>
      3 + largest * Math.sqrt(node.characters / Math.max(nodes[0]?.characters ?? 0, 10));

    context.strokeStyle = "#3a4558";
    context.beginPath();
    for (const [from, to] of this.#edges) {
      context.moveTo(this.#at(from).x, this.#at(from).y);
      context.lineTo(this.#at(to).x, this.#at(to).y);
    }
    context.stroke();
    for (const node of nodes)
      disc(
        context,
        node.name === watched ? "#e8b84a" : node.characters ? "#4f93d4" : "#4b566a",
        this.#at(node).x,
        this.#at(node).y,
        radius(node),
      );
    for (const { from, to, starts } of this.#sparks) {
      const done = (performance.now() - starts) / FLIGHT;
      if (done < 0 || done > 1) continue;
      const [a, b] = [this.#at(from), this.#at(to)];
      const orbit = from === to ? radius(from) + 5 : 0; // a change of shard
      disc(
        context,
        "#ffe9a8",
        a.x + (b.x - a.x) * done + orbit * Math.cos(7 * done),
        a.y + (b.y - a.y) * done + orbit * Math.sin(7 * done),
        2.5,
      );
    }

    // The busiest are named, as far as their names have room.
    const taken: Point[] = [];
    const first = nodes.filter((node) => node === this.#hovered || node.name === watched);
    Object.assign(context, {
      font: "11px system-ui, sans-serif",
      textAlign: "center",
      fillStyle: "#e7eaf0",
      strokeStyle: "#11151c",
      lineWidth: 3,
      lineJoin: "round",
    });
    for (const node of [...first, ...nodes.slice(0, 20)]) {
      const at = { x: this.#at(node).x, y: this.#at(node).y - radius(node) - 4 };
      if (taken.some(({ x, y }) => Math.abs(x - at.x) < 64 && Math.abs(y - at.y) < 16)) continue;
      taken.push(at);
      context.strokeText(`${node.name} · ${node.characters}`, at.x, at.y);
      context.fillText(`${node.name} · ${node.characters}`, at.x, at.y);
    }
    context.lineWidth = 1;
  }
}
