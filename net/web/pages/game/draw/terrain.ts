import type { GameMap, Point } from "@tickhold/client";

/** A part of an image. It is scaled, then flipped, and its middle is put at (dx, dy) from the top left of its cell. */
interface Sprite {
  image: number;
  x: number;
  y: number;
  width: number;
  height: number;
  scaleX: number;
  scaleY: number;
  dx: number;
  dy: number;
  flips: number;
}

/** A map's picture, as the server's /art describes it. */
interface Picture {
  tileWidth: number;
  tileHeight: number;
  images: number;
  order: string;
  sprites: Sprite[];
  layers: { opacity: number; dx: number; dy: number; cells: number[] }[];
}

/** The screen, in CSS pixels: where the map's corner is on it, the size of a cell, and its own size. */
export interface Camera {
  left: number;
  top: number;
  cell: number;
  width: number;
  height: number;
  /** A clock in milliseconds, for animated tiles. */
  now: number;
}

/** A part of the map that is drawn behind the figures whose y, in cells, is at least its own. */
export interface Standing {
  y: number;
  draw(context: CanvasRenderingContext2D): void;
}

/** The map is painted in square patches of so many cells, of which some are kept. */
const PATCH = 16;
const MAX_PATCHES = 64;
const PLAIN_CELL = 32;
/** The node that served the page may have stopped with its sockets open. */
const ART_PATIENCE = 15_000;

/** The ground of one map: its own tiles if it has images, and otherwise its walls. */
export class Terrain {
  readonly #patches = new Map<string, HTMLCanvasElement>();
  #art?: { picture: Picture; images: HTMLImageElement[] };
  #settled = false;

  constructor(readonly map: GameMap) {
    this.#load()
      .catch((error: unknown) => console.warn("The map is drawn from its walls.", error))
      .finally(() => (this.#settled = true));
  }

  async #load(): Promise<void> {
    const address = `art?map=${encodeURIComponent(this.map.data.name)}`;
    const picture = (await (await fetch(address, { signal: AbortSignal.timeout(ART_PATIENCE) })).json()) as Picture;
    const images = Array.from({ length: picture.images }, (_, i) => Object.assign(new Image(), { src: `${address}&image=${i}` }));
    await Promise.all(images.map((image) => image.decode()));
    if (images.length > 0) this.#art = { picture, images };
  }

  /** The width of a tile in pixels, or 0 if the map is not drawn from images. */
  get tileWidth(): number {
    return this.#art?.picture.tileWidth ?? 0;
  }

  drawUnder(context: CanvasRenderingContext2D, { left, top, cell, width, height }: Camera): void {
    this.draw(context, left, top, cell, width, height);
  }

  // Every layer is under the figures, so these three have nothing to do.
  readonly standing: (camera: Camera) => Standing[] = () => [];
  readonly drawOver: (context: CanvasRenderingContext2D, camera: Camera) => void = () => undefined;
  readonly hides: (place: Point, camera: Camera) => boolean = () => false;

  /** Draws what is on the screen, where the map's corner is at (left, top) and a cell has this size. */
  draw(context: CanvasRenderingContext2D, left: number, top: number, cell: number, width: number, height: number): void {
    if (!this.#settled) return;
    const side = PATCH * cell;
    const snap = (at: number): number => Math.round(at * devicePixelRatio) / devicePixelRatio; // or seams would show
    context.imageSmoothingEnabled = false;
    for (let row = Math.max(0, Math.floor(-top / side)); top + row * side < height && row * PATCH < this.map.data.height; row++) {
      for (let column = Math.max(0, Math.floor(-left / side)); left + column * side < width && column * PATCH < this.map.data.width; column++) {
        const [x, y] = [snap(left + column * side), snap(top + row * side)];
        context.drawImage(this.#patch(column, row), x, y, snap(left + (column + 1) * side) - x, snap(top + (row + 1) * side) - y);
      }
    }
  }

  #patch(column: number, row: number): HTMLCanvasElement {
    const key = `${column},${row}`;
    const kept = this.#patches.get(key);
    if (kept) return kept;
    const { tileWidth = PLAIN_CELL, tileHeight = PLAIN_CELL } = this.#art?.picture ?? {};
    const patch = Object.assign(document.createElement("canvas"), { width: PATCH * tileWidth, height: PATCH * tileHeight });
    const context = patch.getContext("2d") as CanvasRenderingContext2D;
    context.translate(-column * patch.width, -row * patch.height);
    if (this.#art) this.#paintTiles(context, column * PATCH, row * PATCH, this.#art.picture, this.#art.images);
    else this.#paintWalls(context, column * PATCH, row * PATCH);
    if (this.#patches.size === MAX_PATCHES) this.#patches.clear();
    this.#patches.set(key, patch);
    return patch;
  }

  #eachCell(left: number, top: number, margin: number, order: string, visit: (x: number, y: number) => void): void {
    const range = (first: number, size: number, backwards: boolean): number[] => {
      const [from, to] = [Math.max(0, first - margin), Math.min(size, first + PATCH + margin)];
      return Array.from({ length: to - from }, (_, i) => (backwards ? to - 1 - i : from + i));
    };
    const columns = range(left, this.map.data.width, order.startsWith("left"));
    for (const y of range(top, this.map.data.height, order.endsWith("up"))) {
      for (const x of columns) visit(x, y);
    }
  }

  #paintTiles(context: CanvasRenderingContext2D, left: number, top: number, picture: Picture, images: HTMLImageElement[]): void {
    const { tileWidth, tileHeight, sprites } = picture;
    const reach = (s: Sprite): number => {
      const radius = Math.max(s.width * s.scaleX, s.height * s.scaleY) / 2;
      return Math.ceil(Math.max((Math.abs(s.dx) + radius) / tileWidth, (Math.abs(s.dy) + radius) / tileHeight));
    };
    const overhang = sprites.reduce((most, s) => Math.max(most, reach(s)), 0) + 1;
    context.imageSmoothingEnabled = false; // or a scaled tile would show a little of its neighbours in the image
    for (const layer of picture.layers) {
      context.globalAlpha = layer.opacity;
      // The layer's offset brings other cells onto this patch.
      const [column, row] = [left - Math.round(layer.dx / tileWidth), top - Math.round(layer.dy / tileHeight)];
      this.#eachCell(column, row, overhang, picture.order, (x, y) => {
        const s = sprites[(layer.cells[y * this.map.data.width + x] ?? 0) - 1];
        const image = s && images[s.image];
        if (!s || !image) return;
        context.save();
        context.translate(x * tileWidth + s.dx + layer.dx, y * tileHeight + s.dy + layer.dy);
        context.scale(s.flips & 4 ? -1 : 1, s.flips & 2 ? -1 : 1);
        if (s.flips & 1) context.transform(0, 1, 1, 0, 0, 0);
        context.scale(s.scaleX, s.scaleY);
        context.drawImage(image, s.x, s.y, s.width, s.height, -s.width / 2, -s.height / 2, s.width, s.height);
        context.restore();
      });
    }
  }

  #paintWalls(context: CanvasRenderingContext2D, left: number, top: number): void {
    const { map } = this;
    this.#eachCell(left, top, 0, "right-down", (x, y) => {
      const band = (colour: string, from = 0, to = 1): void => {
        context.fillStyle = colour;
        context.fillRect(x * PLAIN_CELL, (y + from) * PLAIN_CELL, PLAIN_CELL, (to - from) * PLAIN_CELL);
      };
      if (map.free(x, y)) {
        band((x + y) % 2 ? "#6f8468" : "#72886b");
        if (!map.free(x, y - 1)) band("#0003", 0, 0.25);
      } else {
        band("#2b3340");
        if (map.free(x, y + 1)) band("#475366", 0.5);
        if (map.free(x, y - 1)) band("#3a4555", 0, 0.125);
      }
    });
  }
}
