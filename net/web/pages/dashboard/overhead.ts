import { GameMap } from "@tickhold/client";
import { begin, byId, disc, h, refresh } from "../shared/dom.js";
import { type Figure, get, mapPath } from "./api.js";

/** In the order that they are drawn. */
const COLOURS = {
  loot: "#e8b84a",
  corpse: "#9a8f80",
  npc: "#f29de0",
  mob: "#ef6b62",
  bot: "#63c174",
  ghost: "#d7c8ff",
  player: "#64c8ff",
};
const sortOf = ({ kind, state }: Figure): string => (state === "ghost" ? "ghost" : kind);

/** One shard from above. */
export class Overhead {
  map = "";
  /** It is 0 while the map has no shard. */
  number = 0;

  #ground?: HTMLCanvasElement;
  #groundHash?: string;
  #figures: Figure[] = [];
  #hovered?: Figure;
  #frame = { left: 0, top: 0, cell: 1 };

  constructor(private readonly canvas: HTMLCanvasElement) {
    canvas.onpointermove = canvas.onpointerdown = (event) => {
      const { left, top, cell } = this.#frame;
      const away = ({ x, y }: Figure): number =>
        Math.hypot(left + x * cell - event.offsetX, top + y * cell - event.offsetY);
      this.#hovered = this.#figures.filter((figure) => away(figure) < 12).sort((a, b) => away(a) - away(b))[0];
    };
    canvas.onclick = () => {
      const input = byId("character").querySelector("input");
      if (input && (this.#hovered?.kind === "player" || this.#hovered?.kind === "bot"))
        input.value = this.#hovered.name;
    };
  }

  watch(map: string, number: number): void {
    if (map !== this.map) this.#ground = undefined;
    [this.map, this.number, this.#figures, this.#hovered] = [map, number, [], undefined];
    refresh(byId("legend"), [], () => []);
    byId("watched").textContent = number ? `${map}, shard ${number}` : `${map}, with no shard open`;
  }

  /** Fetches what the shard holds, and its walls too if the map's hash has changed. */
  async look(hash: string | undefined): Promise<void> {
    const { map, number } = this;
    if (hash === undefined) return;
    if (!this.#ground || hash !== this.#groundHash) {
      const encoded = atob(await get<string>(mapPath(map)));
      if (map !== this.map) return;
      this.#ground = paint(new GameMap(Uint8Array.from(encoded, (c) => c.charCodeAt(0))));
      this.#groundHash = hash;
    }
    const figures = number ? await get<Figure[]>(`${mapPath(map)}/shards/${number}`) : [];
    if (map !== this.map || number !== this.number) return;
    this.#figures = figures;
    const counts = Object.entries(COLOURS)
      .reverse()
      .map(([sort, colour]) => ({ sort, colour, count: figures.filter((f) => sortOf(f) === sort).length }));
    refresh(byId("legend"), counts, () =>
      counts.map(({ sort, colour, count }) => {
        const dot = h("i");
        dot.style.background = colour;
        return h("span", {}, dot, `${count} ${sort}${count === 1 || sort === "loot" ? "" : "s"} `);
      }),
    );
  }

  draw(): void {
    const { context, width, height } = begin(this.canvas);
    if (!this.#ground) return;
    const cell = Math.min(width / this.#ground.width, height / this.#ground.height);
    const [left, top] = [(width - cell * this.#ground.width) / 2, (height - cell * this.#ground.height) / 2];
    this.#frame = { left, top, cell };
    context.imageSmoothingEnabled = cell < 1;
    context.drawImage(this.#ground, left, top, cell * this.#ground.width, cell * this.#ground.height);
    for (const [sort, colour] of Object.entries(COLOURS)) {
      const radius = Math.min(5, Math.max(2, cell * 0.35)) * (sort === "player" ? 1.5 : sort === "loot" ? 0.6 : 1);
      for (const figure of this.#figures)
        if (sortOf(figure) === sort) disc(context, colour, left + figure.x * cell, top + figure.y * cell, radius);
    }
    if (!this.#hovered) return;
    const { name, x, y } = this.#hovered;
    Object.assign(context, { font: "12px system-ui, sans-serif", fillStyle: "#e7eaf0" });
    context.fillText(`${name} at ${Math.floor(x)}, ${Math.floor(y)}`, 8, height - 8);
  }
}

/** Returns a map with one pixel for each cell. */
function paint(map: GameMap): HTMLCanvasElement {
  const { width, height, warps } = map.data;
  const canvas = h("canvas", { width, height });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const image = context.createImageData(width, height);
  for (let i = 0; i < width * height; i++)
    if (map.free(i % width, Math.floor(i / width))) image.data.set([48, 58, 74, 255], 4 * i);
  context.putImageData(image, 0, 0);
  context.fillStyle = "#8f6fe0";
  for (const warp of warps) context.fillRect(warp.x, warp.y, warp.width, warp.height);
  return canvas;
}
