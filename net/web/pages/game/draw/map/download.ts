import type { Box, Picture } from "./picture.js";

/** How many milliseconds an answer may take to begin. The page's node may have stopped with its sockets open. */
const PATIENCE = 15_000;
/** How many milliseconds pass before a download that failed is tried again. */
export const RETRY = 5000;
/** Chunks within so many cells of the screen are downloaded before they are needed. */
const LOOK_AHEAD = 48;
/** A chunk that has not been near the screen for so many milliseconds is dropped. */
const CHUNK_LIFE = 10_000;

async function request(address: string): Promise<Response> {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), PATIENCE);
  return fetch(address, { signal: stop.signal }).finally(() => clearTimeout(timer));
}

function accepted(response: Response): Response {
  if (!response.ok) throw new Error(`${response.url} was answered with the status ${response.status}.`);
  return response;
}

export interface Art {
  picture: Picture;
  /** An image that is missing or damaged is undefined. */
  images: (ImageBitmap | undefined)[];
  cells: Cells;
}

export async function downloadArt(map: string): Promise<Art> {
  const plain = `art?map=${encodeURIComponent(map)}`;
  const picture = (await accepted(await request(plain)).json()) as Picture;
  const address = `${plain}&version=${picture.version}`;
  const download = async (_: unknown, index: number): Promise<ImageBitmap | undefined> => {
    const response = await request(`${address}&image=${index}`);
    if (response.status === 404) return undefined;
    // Tiled ignores an image's colour profile too, and a transparent colour must match exactly.
    return createImageBitmap(await accepted(response).blob(), { colorSpaceConversion: "none" }).catch(() => undefined);
  };
  return { picture, images: await Promise.all(picture.images.map(download)), cells: new Cells(picture, address) };
}

interface Chunk {
  /** The sprite of each cell, for each layer that has tiles here. It is undefined until it has been downloaded. */
  layers?: (Uint32Array | undefined)[];
  needed: number;
  failed?: number;
}

/** The cells of a map's tile layers. Only the chunks near the screen are held. */
export class Cells {
  /** The map has been edited, so no more chunks of this picture can be had. */
  outdated = false;
  /** The latest download failed. */
  failing = false;
  readonly #chunks = new Map<number, Chunk>();

  constructor(
    private readonly picture: Picture,
    private readonly address: string,
  ) {}

  /** Returns a layer's cells in a chunk, row by row. */
  chunk(layer: number, column: number, row: number): Uint32Array | undefined {
    return this.#chunks.get(row * this.picture.width + column)?.layers?.[layer];
  }

  /** Reports whether a box of cells is at hand, and downloads what is missing in it and around it. */
  need(box: Box): boolean {
    const near = this.#need(box);
    const [left, top, right, bottom] = box;
    this.#need([left - LOOK_AHEAD, top - LOOK_AHEAD, right + LOOK_AHEAD, bottom + LOOK_AHEAD]);
    return near;
  }

  #need([left, top, right, bottom]: Box): boolean {
    const { width, height, chunkSide } = this.picture;
    const now = performance.now();
    let complete = true;
    for (let row = Math.max(0, Math.floor(top / chunkSide)); row * chunkSide < Math.min(bottom, height); row++) {
      const first = Math.max(0, Math.floor(left / chunkSide));
      for (let column = first; column * chunkSide < Math.min(right, width); column++) {
        let chunk = this.#chunks.get(row * width + column);
        if (!chunk || now > (chunk.failed ?? Infinity) + RETRY) {
          chunk = { needed: now };
          this.#chunks.set(row * width + column, chunk);
          void this.#download(chunk, column, row);
        }
        chunk.needed = now;
        complete &&= !!chunk.layers;
      }
    }
    return complete;
  }

  async #download(chunk: Chunk, column: number, row: number): Promise<void> {
    const { needed } = chunk;
    try {
      const response = await request(`${this.address}&chunk=${column},${row}`);
      this.outdated ||= response.status === 409;
      const layers = (await accepted(response).json()) as (string | null)[];
      chunk.layers = await Promise.all(layers.map(async (packed) => (packed ? unpack(packed) : undefined)));
      this.failing = false;
    } catch {
      [chunk.failed, this.failing] = [performance.now(), true];
    }
    // By now the frame that asked for this chunk has marked all that it needs.
    for (const [key, other] of this.#chunks) if (other.needed < needed - CHUNK_LIFE) this.#chunks.delete(key);
  }
}

async function unpack(base64: string): Promise<Uint32Array> {
  const packed = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
  const stream = packed.stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint32Array(await new Response(stream).arrayBuffer());
}
