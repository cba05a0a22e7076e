type Child = Node | string | false | undefined;

/** Builds an element. A string among its children is always text, never markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => !!child));
}

export function button(text: string, onclick: () => unknown, className = ""): HTMLButtonElement {
  return h("button", { type: "button", onclick, className }, text);
}

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

const shown = new WeakMap<Element, string>();

/** Fills an element only when what it shows has changed, so that a click or the focus is not lost. */
export function refresh(element: Element, state: unknown, render: () => Child[]): void {
  const key = JSON.stringify(state ?? null, (_, value: unknown) => (typeof value === "bigint" ? String(value) : value));
  if (shown.get(element) === key) return;
  shown.set(element, key);
  fill(element, ...render());
}

export function setBar(bar: HTMLElement, share: number): void {
  bar.style.setProperty("--share", `${Math.round(100 * Math.min(1, Math.max(0, share)))}%`);
}

/** Returns a canvas's context, cleared, in CSS pixels, and sharp on any screen. */
export function begin(canvas: HTMLCanvasElement): { context: CanvasRenderingContext2D; width: number; height: number } {
  const { clientWidth: width, clientHeight: height } = canvas;
  const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  return { context, width, height };
}

export function disc(context: CanvasRenderingContext2D, colour: string, x: number, y: number, radius: number, height = radius): void {
  context.fillStyle = colour;
  context.beginPath();
  context.ellipse(x, y, radius, height, 0, 0, 2 * Math.PI);
  context.fill();
}

export function eachFrame(draw: () => void): void {
  requestAnimationFrame(() => {
    eachFrame(draw);
    draw();
  });
}
