import assert from "node:assert/strict";
import { test } from "node:test";
import { Reason } from "@tickhold/client";
import { addPlayer, field, folder, press, shows, startBrowser, startCluster, until } from "./realm.js";

const world = {
  "world.toml": `start = { map = "town", x = 4, y = 4 }`,
  "town.tmx": field(9, 9, ["warp", 8, 4, { dest_map: "cave", dest_x: 2, dest_y: 2 }]),
  "cave.tmx": field(9, 5, ["warp", 0, 0, { dest_map: "town", dest_x: 4, dest_y: 4 }]),
};

test("a client and the page play on three nodes", async (t) => {
  const open = await startBrowser(t);
  const pins = 'pins = { town = "node1", cave = "node2" }';
  const settings = `server.world = ${JSON.stringify(folder(t, world))}\n[cluster]\nlease = "4s"\n${pins}`;
  const { cluster, nodes } = (await startCluster(t, settings)) ?? {};
  if (!cluster) return;
  const ada = await addPlayer(t, nodes.node3, "Ada");
  const at = () => ada.realm.nodes.find(({ websocket }) => websocket === ada.url)?.name;
  await until(() => ada.realm.nodes.length === 3 && at() === "node1");
  let losses = 0;
  ada.on("lost", () => losses++);

  const bob = await open(`http://${nodes.node2.http}/`);
  await bob.getByLabel("Name", { exact: true }).fill("Bob");
  await bob.getByLabel("Password").fill("correct horse");
  await press(bob, "Register");
  await press(bob, "Play Bob, level 1");
  await press(bob, "Nearby");
  await shows(bob, "nearby", "Ada");

  /** Waits until both are in the world, and Ada hears Bob. */
  async function meet(line) {
    await until(async () => {
      await bob.getByLabel("Chat").fill(line);
      await bob.keyboard.press("Enter");
      return ada.link.heard.includes(`LOCAL Bob: ${line}`) || (await bob.waitForTimeout(500));
    });
  }

  await t.test("a crossing answers each command once, and in order", async () => {
    const answers = [ada.walk(8, 4)];
    await until(() => (answers.push(ada.command({ case: "target", value: 0n })), ada.scene.arrival.map === "cave"));
    const all = await Promise.all(answers);
    assert.deepEqual(all.map(({ seq }) => seq - all[0].seq), [...all.keys()]);
    assert.deepEqual(all.filter(({ refusal }) => refusal !== Reason.NONE && refusal !== Reason.STALE_EPOCH), []);
    assert.deepEqual([at(), losses], ["node2", 0]);
    await press(bob, "To cave");
    await shows(bob, "place", "cave");
    await meet("across");
  });

  await t.test("they outlive their node, which served the page", async () => {
    await cluster("kill", "node2");
    await meet("after a death");
    assert.deepEqual([ada.scene.arrival.map, losses], ["cave", 1]);
  });

  await t.test("they leave one that has frozen", async () => {
    const frozen = at();
    await cluster("freeze", frozen);
    await meet("after a freeze");
    assert.notEqual(at(), frozen);
    await cluster("kill", frozen);
  });
});
