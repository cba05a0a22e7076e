import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { Body, GameMap, Kind, MapDataSchema, Scene, ServerMessageSchema, State } from "@tickhold/client";

// The library is the client's dependency, and so is installed beside that.
const { fromJson, toBinary } = createRequire(new URL("../client/", import.meta.url))("@bufbuild/protobuf");

function vectors(name) {
  const cases = JSON.parse(readFileSync(new URL(`../../../proto/vectors/${name}`, import.meta.url), "utf8"));
  assert.ok(cases.length > 0);
  return cases;
}

const decode = (message) => fromJson(ServerMessageSchema, message).body;
const inUnits = ({ x, y }) => [x * 256, y * 256];

/** Returns the scene at the start of a case of movement, at the realm time 0. */
function sceneOf({ map, barriers, ghost, speed, start: [x, y] }) {
  const scene = new Scene({ self: 1n }, () => 0);
  scene.map = new GameMap(toBinary(MapDataSchema, fromJson(MapDataSchema, map)));
  const me = { status: { id: "1", state: ghost ? "GHOST" : "CALM" }, x, y };
  scene.apply(decode({ view: { enters: [me], self: { speed }, barriers: { blocked: barriers } } }).value);
  return scene;
}

test("a body passes the movement vectors", () => {
  for (const course of vectors("movement.json")) {
    const scene = sceneOf(course);
    const body = new Body((x, y) => scene.isFree(x, y), { x: course.start[0], y: course.start[1] });
    for (const [i, { steer, ms, position, velocity }] of course.steps.entries()) {
      if (steer) body.steer({ x: steer[0], y: steer[1] }, course.speed);
      body.advance(ms);
      const got = [body.position, body.velocity].map(({ x, y }) => [x, y]);
      assert.deepEqual(got, [position, velocity], `${course.name}, step ${i}`);
    }
  }
});

test("a scene draws a steer where the server takes it, and never steps back at a wall", () => {
  const course = vectors("movement.json").find(({ name }) => name.includes("in one long step"));
  const scene = sceneOf(course);
  scene.predict(1, { x: 1, y: 0 });
  const drawn = Array.from({ length: 1000 }, (_, now) => inUnits(scene.position(scene.me, now))[0]);
  assert.deepEqual(drawn, [...drawn].sort((a, b) => a - b));
  assert.equal(drawn.at(-1), course.steps[0].position[0]);
});

test("a scene passes the view vectors", () => {
  for (const { steps } of vectors("views.json")) {
    let scene;
    for (const { note, messages, time, scene: want } of steps) {
      for (const message of messages.map(decode)) {
        if (message.case === "arrival") scene = new Scene(message.value, () => 0);
        else scene.apply(message.value);
      }
      const entities = [...scene.figures.values()].sort((a, b) => Number(a.id - b.id)).map((figure, i) => {
        const { id, name, kind, status, appearance, origin, velocity, since } = figure;
        const seconds = (time - since) / 1000;
        const position = inUnits({ x: origin.x + velocity.x * seconds, y: origin.y + velocity.y * seconds });
        const near = position.every((part, axis) => Math.abs(part - want.entities[i]?.position[axis]) <= 1);
        return {
          id: String(id),
          name,
          kind: Kind[kind],
          state: State[status.state],
          health: status.health,
          target: String(status.target),
          held: !!(appearance?.stunned || appearance?.rooted),
          object: scene.stateOf(figure)?.name ?? "",
          position: near ? want.entities[i].position : position,
          velocity: inUnits(velocity),
        };
      });
      const got = { speed: scene.self.speed, gold: Number(scene.bag.gold), barriers: [...scene.barriers], entities };
      assert.deepEqual(got, want, note);
    }
  }
});
