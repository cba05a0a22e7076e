import type { Point } from "@tickhold/client";

/** Places nodes in the unit square, so that those with an edge are near, and none overlap. It has no randomness. */
export function layOut(count: number, edges: [number, number][]): Point[] {
  const spacing = 0.75 / Math.sqrt(count);
  const points = Array.from({ length: count }, (_, i) => {
    const [radius, angle] = [0.5 * Math.sqrt((i + 0.5) / count), i * 2.39996]; // a sunflower
    return { x: radius * Math.cos(angle), y: radius * Math.sin(angle), dx: 0, dy: 0 };
  });
  type Body = (typeof points)[number];
  const pull = (a: Body, b: Body, strength: (apart: number) => number): void => {
    const apart = Math.hypot(b.x - a.x, b.y - a.y) || 1e-6;
    const [x, y] = [((b.x - a.x) / apart) * strength(apart), ((b.y - a.y) / apart) * strength(apart)];
    [a.dx, a.dy, b.dx, b.dy] = [a.dx + x, a.dy + y, b.dx - x, b.dy - y];
  };
  const rounds = Math.min(300, Math.ceil(5e6 / count ** 2));
  for (let round = 0; round < rounds; round++) {
    for (const [i, a] of points.entries()) {
      for (let j = 0; j < i; j++) pull(a, points[j] as Body, (apart) => -(spacing ** 3) / apart ** 2);
    }
    for (const [a, b] of edges) pull(points[a] as Body, points[b] as Body, (apart) => apart / 2);
    for (const p of points) {
      const [dx, dy] = [p.dx - p.x * 0.08, p.dy - p.y * 0.08];
      const step = Math.min(1, (0.1 * (1 - round / rounds)) / (Math.hypot(dx, dy) || 1));
      [p.x, p.y, p.dx, p.dy] = [p.x + dx * step, p.y + dy * step, 0, 0];
    }
  }
  const fit = (all: number[]): ((at: number) => number) => {
    const [least, most] = [Math.min(...all), Math.max(...all)];
    return (at) => (most > least ? (at - least) / (most - least) : 0.5);
  };
  const [fitX, fitY] = [fit(points.map((p) => p.x)), fit(points.map((p) => p.y))];
  return points.map(({ x, y }) => ({ x: fitX(x), y: fitY(y) }));
}
