import { type Point, type Scene, UNITS_PER_CELL } from "@tickhold/client";
import { distance } from "../play/standing.js";

/** A cell is made at most so much larger for the sake of even pixels. */
const MOST_ENLARGEMENT = 1.5;

/** Where the map is on the screen, in CSS pixels. */
export class Camera {
  /** Where the map's corner is, and the size of a cell. */
  left = 0;
  top = 0;
  cell = 32;
  width = 0;
  height = 0;
  /** The realm time of the frame that is being drawn. */
  now = 0;
  /** Whether enlarged art is blended. */
  smooth = false;
  /** How many of the screen's own pixels a CSS pixel has. */
  ratio = 1;
  /** Where the character stands now. It glides to the centre when that moves. */
  middle?: Point;

  /**
   * Puts a place at a point of the screen.
   * @param pixelsPerCell has that of each kind of art, or 0. The first that can be enlarged evenly is.
   */
  aim(scene: Scene, here: Point, centre: Point, pixelsPerCell: number[]): void {
    this.ratio = devicePixelRatio;
    // The screen shows no further than the character sees, unless that would be very near.
    const sight = (2 * scene.arrival.sight) / UNITS_PER_CELL;
    const least = Math.min(64, Math.max(32, Math.ceil(Math.max(this.width, this.height) / sight)));
    const even = pixelsPerCell.map((unit) => unit && (Math.ceil((least * this.ratio) / unit) * unit) / this.ratio);
    this.cell = even.find((cell) => cell && cell <= least * MOST_ENLARGEMENT && !this.smooth) ?? least;
    const { x, y } = this.middle ?? centre;
    this.middle = distance(centre, { x, y }) < 1 ? centre : { x: x + (centre.x - x) / 4, y: y + (centre.y - y) / 4 };
    this.left = this.#snap(this.middle.x) - this.#snap(here.x * this.cell);
    this.top = this.#snap(this.middle.y) - this.#snap(here.y * this.cell);
  }

  /** Rounds to the screen's own pixels, on which sprites are sharp and keep still against the ground. */
  #snap(at: number): number {
    return Math.round(at * this.ratio) / this.ratio;
  }

  toScreen({ x, y }: Point): Point {
    return { x: this.left + this.#snap(x * this.cell), y: this.top + this.#snap(y * this.cell) };
  }

  toWorld({ x, y }: Point): Point {
    return { x: (x - this.left) / this.cell, y: (y - this.top) / this.cell };
  }

  /** Reports whether a point is on the screen, or within so many cells of it. */
  shows({ x, y }: Point, cells: number): boolean {
    const margin = cells * this.cell;
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  /** Draws in cells, from a point of the screen or else from the map's corner. */
  inCells(context: CanvasRenderingContext2D, draw: () => void, from: Point = { x: this.left, y: this.top }): void {
    context.save();
    context.transform(this.cell, 0, 0, this.cell, from.x, from.y);
    draw();
    context.restore();
  }
}
