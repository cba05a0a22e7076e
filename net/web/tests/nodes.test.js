import assert from "node:assert/strict";
import { test } from "node:test";
import { Chat_Channel, Petition_Verb, Reason, Roll_Circle } from "@tickhold/client";
import { addPlayer, field, folder, press, shows, startBrowser, startCluster, until } from "./realm.js";

const toVault = ["warp", 4, 0, { dest_map: "vault", dest_x: 4, dest_y: 2 }];
const world = {
  "world.toml": `start = { map = "town", x = 4, y = 4 }\nmap.vault.private = true`,
  "vault.tmx": field(9, 5, ["warp", 0, 0, { dest_map: "town", dest_x: 4, dest_y: 4 }]),
  "town.tmx": field(9, 9, ["warp", 8, 4, { dest_map: "cave", dest_x: 2, dest_y: 2 }], toVault),
  "cave.tmx": field(9, 5, ["warp", 0, 0, { dest_map: "town", dest_x: 4, dest_y: 4 }], toVault),
};

test("a client and the page play on three nodes", async (t) => {
  const open = await startBrowser(t);
  const pins = 'pins = { town = "node1", cave = "node2", vault = "node3" }';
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
  });

  await t.test("on different nodes they whisper, and form a party", async () => {
    await ada.chat(Chat_Channel.WHISPER, "psst", "Bob");
    await shows(bob, "lines", "From Ada: psst");
    await ada.petition(Roll_Circle.PARTY, Petition_Verb.ADD, "Bob");
    await press(bob, "Accept");
    await shows(bob, "party", "cave, shard 1");
    await bob.getByLabel("Chat").fill("/p where to?");
    await bob.keyboard.press("Enter");
    await until(() => ada.link.heard.includes("PARTY Bob: where to?"));
  });

  await t.test("from different nodes they come into one dungeon, on a third", async () => {
    await press(bob, "To vault, a dungeon");
    await ada.walk(4, 0);
    await Promise.all([shows(bob, "dungeon", "Dungeon"), until(() => ada.scene.arrival.dungeon)]);
    await until(() => [...ada.scene.figures.values()].some(({ name }) => name === "Bob"));
    await shows(bob, "party", "Ada100/100");
    assert.deepEqual([at(), losses], ["node3", 0]);
    await ada.chat(Chat_Channel.PARTY, "back out");
    await shows(bob, "lines", "[Party] Ada: back out");

    await Promise.all([press(bob, "To town"), ada.walk(0, 0)]);
    await until(async () => ada.scene.arrival.map === "town" && (await ada.walk(8, 4)).refusal === Reason.NONE);
    await until(() => ada.scene.arrival.map === "cave");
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
