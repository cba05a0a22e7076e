import { fromBinary } from "@bufbuild/protobuf";
import { type Edge, type MapData, MapDataSchema, type Warp } from "./gen/map_pb.js";

/** Positions on the wire are in these parts of a cell. This package gives them in cells. */
export const UNITS_PER_CELL = 256;

/** A position in cells from the top left, or a velocity in cells a second. */
export interface Point {
  x: number;
  y: number;
}

/** The walls, warps and edges of a map. */
export class GameMap {
  readonly data: MapData;

  constructor(encoded: Uint8Array) {
    this.data = fromBinary(MapDataSchema, encoded);
  }

  /** Returns the number of the cell that a position lies in, counted row by row. */
  indexOf(x: number, y: number): number {
    return Math.floor(y) * this.data.width + Math.floor(x);
  }

  /** Reports whether the cell that a position lies in is on the map and no wall. */
  free(x: number, y: number): boolean {
    const { width, height, blocked } = this.data;
    const cell = this.indexOf(x, y);
    return x >= 0 && y >= 0 && x < width && y < height && !((blocked[cell >> 3] ?? 0) & (1 << (cell & 7)));
  }

  /** Lists the free cells of a warp. */
  cellsOf({ x, y, width, height, gaps }: Warp): Point[] {
    const cells = Array.from({ length: width * height }, (_, i) => ({
      x: x + (i % width),
      y: y + Math.floor(i / width),
    }));
    return cells.filter((cell, i) => this.free(cell.x, cell.y) && !((gaps[i >> 3] ?? 0) & (1 << (i & 7))));
  }

  /** Lists the cells of an edge, which are just off the map. A walk to one of them leads onto the neighbouring map. */
  cellsBeyond({ x, y, width, height }: Edge): Point[] {
    return Array.from({ length: width * height }, (_, i) => ({ x: x + (i % width), y: y + Math.floor(i / width) }));
  }
}
