import type { MapChunk } from "./gen/map_pb.js";
import { join, type Request } from "./link.js";
import { GameMap } from "./map.js";

/** The maps that a client has, by their hashes. It downloads one at a time. */
export class Atlas {
  readonly #maps = new Map<string, GameMap>();
  #download?: Uint8Array;

  constructor(private readonly send: (request: Request) => void) {}

  /** Returns a map, or asks for it unless a download is under way. */
  fetch(hash: Uint8Array): GameMap | undefined {
    const map = this.#maps.get(hash.join());
    if (!map && !this.#download) {
      this.#download = new Uint8Array();
      this.send({ case: "getMap", value: { hash } });
    }
    return map;
  }

  /** Takes a chunk and asks for the next. It reports whether that was the last. */
  add({ hash, chunk, chunks, data }: MapChunk): boolean {
    this.#download = join(this.#download ?? new Uint8Array(), data);
    if (chunk + 1 < chunks) {
      this.send({ case: "getMap", value: { hash, chunk: chunk + 1 } });
      return false;
    }
    this.#maps.set(hash.join(), new GameMap(this.#download));
    this.abandon();
    return true;
  }

  /** Forgets the download, as a new link will not go on with it. */
  abandon(): void {
    this.#download = undefined;
  }
}
