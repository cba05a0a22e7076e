import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import WebSocket from "ws";
import { startRealm } from "./realm.js";

test("the example that opens the protocol's page runs, on both listeners", async (t) => {
  const page = readFileSync(new URL("../../../docs/protocol.md", import.meta.url), "utf8");
  const [, example, output] = /```js\n(.*?)```\s+```\n(.*?)\n```/s.exec(page.replaceAll("\r", ""));
  const realm = await startRealm(t);
  for (const address of [realm.listen, `${realm.http}/ws`]) {
    const run = new Function("WebSocket", "console", example.replace("127.0.0.1:7777", address));
    const printed = await new Promise((resolve) => run(WebSocket, { log: (...words) => resolve(words.join(" ")) }));
    assert.equal(printed, output);
  }
});
