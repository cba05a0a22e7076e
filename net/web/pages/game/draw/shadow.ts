import { scratch } from "./stamps.js";

/** Shadows by their width. To copy one is far quicker than to fill an ellipse. */
const shadows = new Map<number, ImageBitmap>();
const MAX_WIDTH = 512;

/** Draws the shadow of something that is so wide, around a point. All is in the screen's own pixels. */
export function drawShadow(context: CanvasRenderingContext2D, x: number, y: number, across: number): void {
  const radius = 2 * Math.ceil(Math.min(across, MAX_WIDTH) / 5) || 2;
  const height = Math.ceil(radius / 2.8);
  let shadow = shadows.get(radius);
  if (!shadow) {
    const made = scratch(2 * radius, 2 * height);
    made.fillStyle = "#0004";
    made.ellipse(radius, height, radius, height, 0, 0, 2 * Math.PI);
    made.fill();
    shadows.set(radius, (shadow = made.canvas.transferToImageBitmap()));
  }
  context.drawImage(shadow, x - radius, y - height - 1);
}
