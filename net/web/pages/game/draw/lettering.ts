let family = "system-ui, sans-serif";

/** Has the scene's texts written in an element's font, which a world's stylesheet may set. */
export function useFontOf(element: Element): void {
  family = getComputedStyle(element).fontFamily || family;
}

/** Writes a text with a dark edge, centred above a point. */
export function write(
  context: CanvasRenderingContext2D,
  text: string,
  colour: string,
  x: number,
  y: number,
  size = 12,
): void {
  if (!text) return;
  Object.assign(context, {
    font: `600 ${size}px ${family}`,
    textAlign: "center",
    lineJoin: "round",
    lineWidth: 3,
    strokeStyle: "#10131acc",
    fillStyle: colour,
  });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}
