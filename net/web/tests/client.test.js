import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Client, Kind, Reason, Scene } from "@tickhold/client";
import WebSocket from "ws";
import { farm } from "./farm.js";
import { addPlayer, folder, run, startRealm, until } from "./realm.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const next = (client, type) => new Promise((resolve) => client.on(type, resolve));

/** Sends each message a byte at a time, with a ping after each fragment. */
class Choppy extends WebSocket {
  send(data) {
    for (const [i, byte] of data.entries()) {
      super.send(Uint8Array.of(byte), { fin: i === data.length - 1 });
      if (i < 2) this.ping("are you there?");
    }
  }
}

async function connect(t, url, options = {}, Socket = WebSocket) {
  const sockets = [];
  const client = await Client.connect(url, { open: (to) => (sockets.push(new Socket(to, options)), sockets.at(-1)) });
  t.after(() => client.close());
  return { client, sockets };
}

async function play(client) {
  return client.enter((await client.guest()).characters[0].id);
}

async function certificate(t) {
  const dir = folder(t);
  const [cert, key] = [join(dir, "cert.pem"), join(dir, "key.pem")];
  await run("openssl", [
    "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "1",
    "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-out", cert, "-keyout", key,
  ]);
  return { flags: ["--set", `tls.certificate=${cert}`, "--set", `tls.key=${key}`], ca: readFileSync(cert) };
}

for (const scheme of ["ws", "wss"]) {
  test(`fragments and pings play over ${scheme}, on both listeners`, async (t) => {
    const { flags, ca } = scheme === "wss" ? await certificate(t) : { flags: [] };
    const realm = await startRealm(t, flags);
    for (const url of [`${scheme}://${realm.listen}`, `${scheme}://${realm.http}/ws`]) {
      const { client, sockets } = await connect(t, url, { ca }, Choppy);
      const pong = once(sockets[0], "pong");
      await play(client);
      assert.equal(String(await pong), "are you there?");

      const heard = next(client, "event");
      assert.equal((await client.command({ case: "say", value: "é".repeat(128) })).refusal, Reason.NONE);
      assert.equal((await heard).what.value.text, "é".repeat(128));
      await client.walk(47, 18);
      await until(() => client.scene.map?.data.name === "meadow" && [...client.scene.figures.values()].some(({ kind }) => kind === Kind.MOB));
      await client.leave();
    }
  });
}

test("a lost link resumes, a restart logs in again, and every close has its reason", async (t) => {
  const realm = await startRealm(t);
  const { client, sockets } = await connect(t, `ws://${realm.listen}`);
  await assert.rejects(client.logIn("nobody", "a password"), { reason: Reason.BAD_CREDENTIALS });
  const { arrival } = await play(client);

  // A program's mistakes leave the numbers of commands and their answers in step.
  await assert.rejects(client.command({ case: "walk", value: { x: 0.5, y: 0 } }), /int32/);
  await assert.rejects(client.enter(client.account.characters[0].id), { reason: Reason.WRONG_PHASE });
  for (const seq of [1, 2]) {
    const answer = await client.command({ case: "target", value: 0n });
    assert.deepEqual([answer.seq, answer.refusal], [seq, Reason.NONE]);
    await assert.rejects(client.resume("a token"), { reason: Reason.WRONG_PHASE });
  }

  const [lost, back] = [next(client, "lost"), next(client, "arrival")];
  sockets[0].terminate();
  assert.equal((await lost).reason, Reason.NONE);
  await assert.rejects(client.leave(), /the connection was lost/);
  assert.deepEqual([(await back).arrival.self, (await back).arrival.epoch], [arrival.self, arrival.epoch + 1n]);
  assert.equal((await client.command({ case: "drop", value: { item: "gold", count: 3n } })).refusal, Reason.NONE);

  const [down, again] = [next(client, "lost"), next(client, "arrival")];
  await realm.stop("SIGTERM");
  assert.equal((await down).reason, Reason.SHUTTING_DOWN);
  const restarted = await startRealm(t, ["--listen", realm.listen], realm.data);
  await again;
  await until(() => client.scene.bag?.gold === 7n);

  const [left, ...late] = [client.leave(), client.steer(1, 0), client.steer(0, 1)];
  assert.deepEqual(
    (await Promise.all(late)).map(({ seq, refusal }) => [seq, refusal]),
    [1, 2].map((seq) => [seq, Reason.WRONG_PHASE]),
  );
  await left;
  await client.enter(client.account.characters[0].id);

  const closed = next(client, "close");
  await restarted.tell("ban", client.scene.me.name, "too quick");
  assert.deepEqual([(await closed).reason, (await closed).message], [Reason.BANNED, "the account is banned: too quick"]);
  await assert.rejects(connect(t, `ws://${realm.listen}`, { origin: "https://elsewhere.example" }), /cannot connect.*403/);
  await restarted.stop();
});

test("steering shows at once, and a correction is blended in", () => {
  let now = 1000;
  const scene = new Scene({ self: 1n }, () => now);
  const apply = (view) => scene.apply({ time: BigInt(now), ack: 0, leaves: [], enters: [], moved: [], motions: [], statuses: [], events: [], answers: [], ...view });
  const x = (id) => Math.round(100 * scene.position(scene.figures.get(id)).x) / 100;
  scene.map = { free: () => true, indexOf: () => 0 };
  scene.lead = 100;
  apply({ self: { speed: 2560 }, enters: [{ status: { id: 1n }, x: 0, y: 0 }, { status: { id: 2n }, x: 0, y: 0, vx: 2560 }] });
  scene.predict(1, { x: 5, y: 0 });
  now += 100;
  assert.deepEqual([x(1n), x(2n)], [1, 1]);

  apply({ ack: 1, moved: [1n, 2n], motions: [0, 0, 2560, 0, 128, 0, 0, 0] });
  assert.deepEqual([x(1n), x(2n)], [1, 1]);
  now += 75;
  assert.deepEqual([x(1n), x(2n)], [1.75, 0.75]);
  now += 1000;
  assert.deepEqual([x(1n), x(2n)], [11.75, 0.5]);

  // A buff doubles the speed while a steer is on its way.
  apply({ moved: [1n], motions: [0, 0, 0, 0] });
  scene.predict(2, { x: 1, y: 0 });
  apply({ self: { speed: 5120 } });
  now += 200;
  assert.equal(x(1n), 4);
});

test("with no word from the server, the character is drawn no further than a closed door or a wall", async (t) => {
  const realm = await startRealm(t, ["--world", folder(t, farm)]);
  for (const [name, x, cell] of [["Ada", 1, 13], ["Bob", -1, 0]]) {
    const client = await addPlayer(t, realm, name);
    const { scene } = client;
    await until(() => scene.barriers.size > 0);
    await client.steer(x, 0);
    client.link.socket.pause();
    assert.equal(Math.floor(scene.position(scene.me, scene.now() + 60_000).x), cell);
  }
});

test("the packed library installs, and runs the example in its README", async (t) => {
  const [realm, dir] = [await startRealm(t), folder(t, { "package.json": '{ "type": "module" }' })];
  const pack = async (path, ...flags) => `./${(await run("npm", ["pack", "--silent", ...flags, here(path)], { cwd: dir })).stdout.trim()}`;
  const packed = [await pack("../client"), await pack("../client/node_modules/@bufbuild/protobuf", "--ignore-scripts"), await pack("../node_modules/ws", "--ignore-scripts")];
  await run("npm", ["install", "--offline", "--no-audit", ...packed], { cwd: dir });
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync(here("../client/README.md"), "utf8"));
  writeFileSync(join(dir, "example.js"), example.replace("127.0.0.1:7777", realm.listen));
  assert.match((await run("node", ["example.js"], { cwd: dir })).stdout, /^Guest-\d+ is in town, and sees \d+ mobs\nnone\nnone closed by the client\n$/);
});
