// What a module is shown of the world. It gets plain values, so that the client's own types are free to change.
import { fromJson, type JsonObject } from "@bufbuild/protobuf";
import { type Action, CommandSchema, type Figure, type Goods, type Ingredient, Kind, label } from "@tickhold/client";
import type { Point, Recipe, Scene, Stack } from "@tickhold/client";
import type * as Api from "../../../../../world/content/webpage/page.js";
import type { Context, Game } from "../game.js";
import { isAtStation } from "../panels/crafting.js";
import { countOf, lookUp } from "../panels/items.js";
import { distance, nearestPoint } from "../play/standing.js";
import { ask } from "../ui/question.js";

const TYPES: Record<Kind, Api.Figure["type"]> = {
  [Kind.PLAYER]: "player",
  [Kind.BOT]: "player",
  [Kind.MOB]: "mob",
  [Kind.NPC]: "npc",
  [Kind.OBJECT]: "object",
  [Kind.LOOT]: "loot",
  [Kind.CORPSE]: "corpse",
};

export function figureFor({ scene, me }: Context, figure: Figure): Api.Figure {
  const { id, kind, name, object, status, appearance } = figure;
  const here = scene.position(me);
  return {
    ...(object ? { x: object.x + object.width / 2, y: object.y + object.height / 2 } : scene.position(figure)),
    id: Number(id),
    type: TYPES[kind],
    name,
    kind: object?.kind ?? "",
    state: scene.stateOf(figure)?.name ?? "",
    distance: figure === me ? 0 : distance(here, nearestPoint(scene, figure, here)),
    level: status.level,
    health: status.health,
    maxHealth: status.maxHealth,
    get shown(): unknown {
      return appearance?.shown ? JSON.parse(appearance.shown) : undefined;
    },
  };
}

export function itemFor(scene: Scene, what: Stack | Goods | Ingredient): Api.Item {
  const { item, name, count, instance, stack } = lookUp(scene, what);
  return { item, name, count: Number(count), instance: instance?.id, ...(stack?.worn && { worn: true }) };
}

function recipeFor(context: Context, recipe: Recipe): Api.Recipe {
  const { kind, name, description, takes, makes, tool, station, stationName, timeMs, requirements } = recipe;
  const item = (ingredient: Ingredient): Api.Item => itemFor(context.scene, ingredient);
  return {
    kind,
    name,
    description,
    takes: takes.map(item),
    makes: makes.map(item),
    tool: tool && item(tool),
    station: station ? { kind: station, name: stationName, near: isAtStation(context, recipe) } : undefined,
    seconds: timeMs / 1000,
    requirements: [...requirements],
  };
}

export function canvasFor(game: Game, context: CanvasRenderingContext2D, corner: Point, cell: number): Api.Canvas {
  return {
    context,
    cell,
    toScreen: ({ x, y }) => ({ x: corner.x + x * cell, y: corner.y + y * cell }),
    sprite: (name, place) => game.stage.drawNamed(context, name, place),
  };
}

/** Its lists are made only when they are read. */
export function worldFor(context: Context): Api.World {
  const { game, scene, me } = context;
  const order = async (action: Action): Promise<Api.Answer> => {
    if (action.case === "craft") game.pilot.steer({ x: 0, y: 0 }); // a step would interrupt it
    const { refusal } = await game.pilot.order(action);
    return { ok: !refusal, refusal: refusal ? label(refusal) : "" };
  };
  /** A mistake is thrown at once, so that its stack has the module's line, and before the command takes a number. */
  const command = (json: unknown): Promise<Api.Answer> => {
    const { action } = fromJson(CommandSchema, json as JsonObject);
    if (!action.case) throw new TypeError('a command needs an action, as in { craft: { recipe: "bread" } }');
    return order(action);
  };
  return {
    map: scene.arrival.map,
    get me() {
      return figureFor(context, me);
    },
    get figures() {
      return [...scene.figures.values()].map((figure) => figureFor(context, figure));
    },
    get target() {
      const target = scene.figures.get(me.status.target);
      return target && figureFor(context, target);
    },
    get bag() {
      return (scene.bag?.stacks ?? []).map((stack) => itemFor(scene, stack));
    },
    get recipes() {
      return scene.recipes.map((recipe) => recipeFor(context, recipe));
    },
    get busy() {
      return !!scene.activity(me);
    },
    count: (item) => Number(countOf(scene, item)),
    send: (name, data) => command({ message: { name, json: JSON.stringify(data) ?? "" } }),
    command,
    approach({ id }) {
      const figure = game.client.scene?.figures.get(BigInt(id));
      if (figure) game.pilot.approach(figure);
    },
    notify: (text) => game.notify(String(text)),
    play: (sound, place) => game.stage.sound.playNamed(sound, place),
    ask: (question, yes) => ask(String(question), String(yes)),
  };
}
