// The texts that rise over figures, drawn on a canvas that only notes where each is written.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const entry = fileURLToPath(new URL("../pages/game/draw/floaters.ts", import.meta.url));
const { outputFiles } = await build({ entryPoints: [entry], bundle: true, write: false, format: "esm" });
const { Floaters } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

test("texts over one figure keep a line apart, and a long one is cut between characters", (t) => {
  let now = 0;
  t.mock.method(performance, "now", () => now);
  const listeners = {};
  const floaters = new Floaters({ client: {}, on: (type, listener) => (listeners[type] = listener) });
  const hit = (target, damage) => listeners.event({ what: { case: "hit", value: { target, damage } } });

  hit(1n, 17);
  now = 360;
  hit(1n, 2);
  hit(2n, 3);
  listeners.event({ what: { case: "speech", value: { speaker: 2n, text: `a${"🙂".repeat(70)}` } } });

  const heights = {};
  const context = { strokeText() {}, fillText: (text, _, y) => (heights[text] = y) };
  floaters.draw(context, 40, () => ({ x: 0, y: 100 }));
  assert.deepEqual(heights, { "−17": 67, "−2": 82, "−3": 67, [`a${"🙂".repeat(59)}`]: 82 });
});
