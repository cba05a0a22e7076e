// How an item is described, wherever it is listed.
import type { Instance, ItemKind, Scene, Stack, StatEffect } from "@tickhold/client";
import type { ComponentChildren, VNode } from "preact";
import type { Context } from "../game.js";
import { fromKind, inCells, nameFor, rounded, signed, t } from "../text.js";
import { Tipped } from "../ui/tooltip.js";
import { type Row, useRows } from "../ui/widgets.js";
import { Icon } from "./icon.js";

export const GOLD = "gold";

/** An amount of one kind of item, or one instance, with all that is known of it. */
export interface Item {
  item: string;
  count: bigint;
  name: string;
  stack?: Stack;
  kind?: ItemKind;
  instance?: Instance;
}

/** The name of an item that has run out is remembered, as a new scene may not be told it. */
const names = new Map<string, string>();

const stackOf = ({ bag }: Scene, item: string): Stack | undefined => bag?.stacks.find((stack) => stack.item === item);

export function itemName(scene: Scene, item: string): string {
  if (item === GOLD) return t("gold");
  const name = stackOf(scene, item)?.name ?? scene.itemKinds.get(item)?.name ?? names.get(item) ?? fromKind(item);
  names.set(item, name);
  return name;
}

/** Returns how many of an item the character carries. */
export function countOf({ bag }: Scene, item: string): bigint {
  if (item === GOLD) return bag?.gold ?? 0n;
  return BigInt(bag?.stacks.reduce((sum, stack) => sum + (stack.item === item ? stack.count : 0), 0) ?? 0);
}

export const cooldownOf = (scene: Scene, stack?: Stack): number =>
  Math.max(0, Number(stack?.readyAt ?? 0) - scene.now());

/** Looks up a stack, some goods or an ingredient. */
export function lookUp(
  scene: Scene,
  what: Stack | { item: string; count: bigint | number; instance?: string; name?: string },
): Item {
  const instance = scene.instances.get(what.instance ?? "");
  const item = what.item || (instance?.item ?? "");
  const name = instance?.name || what.name || itemName(scene, item);
  return {
    item,
    name,
    instance,
    count: BigInt(what.count),
    kind: scene.itemKinds.get(item),
    stack: "worn" in what ? what : undefined,
  };
}

/** Reports whether an item, once the character has it, can be neither dropped nor traded. */
export const isBound = ({ kind, instance }: Item): boolean => !!instance?.bound || kind?.binds === "pickup";
export const keyOf = ({ item, instance }: Item): string => instance?.id ?? item;
export const goodsOf = (
  { item, instance }: Item,
  count: bigint,
): { item: string; count: bigint; instance?: string } => ({ item, count, instance: instance?.id });
export const amountOf = ({ count, name }: Item): string => t("item.amount", { count, name });

/** Returns a row for each instance among some stacks, and one for all the plain items of a kind that are not worn. */
export function useItemRows(scene: Scene, stacks: Stack[], gold = 0n): Row<Item>[] {
  const items = new Map<string, Item>(gold ? [[GOLD, lookUp(scene, { item: GOLD, count: gold })]] : []);
  for (const stack of stacks) {
    const item = lookUp(scene, stack);
    // One that is put on or taken off keeps its row, unless it parts from others of its kind.
    const apart =
      !item.instance &&
      stack.worn &&
      stacks.some((other) => other.item === stack.item && !other.worn && !other.instance);
    const key = apart ? `${stack.item} worn` : keyOf(item);
    items.set(key, { ...item, count: item.count + (items.get(key)?.count ?? 0n) });
  }
  return useRows([...items], ([key]) => key).map((row) => ({ ...row, value: row.value[1] }));
}

type Effect = Pick<StatEffect, "stat" | "name" | "plus" | "times">;

function effectsOf({ stack, kind, instance }: Item): Effect[] {
  const plain = (["health", "damage", "regen"] as const).map((stat) => ({
    stat,
    name: t(`stat.${stat}`),
    plus: stack?.[stat] ?? 0,
  }));
  const reach = stack?.reach ?? kind?.reach;
  // A stat that the world has not renamed reads the same whether a Stack or an ItemKind tells of it.
  const inPlainWords = (effect: Effect): Effect => ({
    ...effect,
    name: plain.find(({ stat }) => stat === effect.name.toLowerCase())?.name ?? effect.name,
  });
  const effects: Effect[] = (instance?.effects ?? kind?.effects)?.map(inPlainWords) ?? plain.filter(({ plus }) => plus);
  return reach ? [...effects, { stat: "", name: t("stat.range"), plus: inCells(reach) }] : effects;
}

function describeEffect({ stat, name, plus, times }: Effect): string {
  if (!stat) return `${name} ${plus}`;
  return `${[plus && signed(plus), times !== undefined && `×${rounded(times)}`].filter(Boolean).join(" ")} ${name}`;
}

/** Lists in a few words what an item does, and how worn out it is. */
function summary(item: Item): string[] {
  const { stack, kind, instance } = item;
  const heals = Math.round((stack?.heals ?? kind?.heals ?? 0) * (instance?.factor || 1));
  const [left, most] = instance ? [instance.durability, instance.maxDurability] : [kind?.durability, kind?.durability];
  return [
    ...(heals ? [t("item.heals", { amount: heals })] : []),
    ...effectsOf(item).map(describeEffect),
    ...(most ? [left ? t("item.durability", { left, most }) : t("item.broken")] : []),
  ];
}

/** Says how each stat would change if one item were worn in place of another. */
function Comparison({ item, worn }: { item: Item; worn: Item }): VNode {
  const [next, now] = [effectsOf(item), effectsOf(worn)];
  const stats = new Map([...now, ...next].map(({ stat, name }) => [stat, name]));
  const changes = [...stats].flatMap(([stat, name]) => {
    const [to, from] = [next, now].map((effects) => effects.find((effect) => effect.stat === stat));
    const [plus, times] = [
      rounded((to?.plus ?? 0) - (from?.plus ?? 0)),
      rounded(100 * ((to?.times ?? 1) - (from?.times ?? 1))),
    ];
    const better = (change: number): string =>
      change > 0 === (stat !== "cooldown" && stat !== "damage_taken") ? "good" : "bad";
    return [
      plus && (
        <p class={better(plus)}>
          {signed(plus)} {name}
        </p>
      ),
      times && (
        <p class={better(times)}>
          {signed(times)}% {name}
        </p>
      ),
    ].filter(Boolean);
  });
  return (
    <>
      <h2>{t("item.compared", { name: worn.name })}</h2>
      {changes.length > 0 ? changes : <p class="dim">{t("item.same")}</p>}
    </>
  );
}

function Details({ game, scene, item }: Context & { item: Item }): VNode {
  const { name, stack, kind, instance } = item;
  const slot = stack?.slot ?? kind?.slot;
  const worn = slot && !stack?.worn ? scene.bag?.stacks.find((other) => other.worn && other.slot === slot) : undefined;
  const notes = [
    slot && t("item.slot", { slot: nameFor("slot", slot) }),
    instance?.maker && t("item.maker", { name: instance.maker }),
    kind?.ammo && t("item.ammo", { name: itemName(scene, kind.ammo) }),
    instance?.bound
      ? t("item.bound")
      : kind?.binds && t(kind.binds === "equip" ? "item.binds_worn" : "item.binds_taken"),
  ];
  return (
    <>
      <b class="star">
        <Icon game={game} item={item.item} />
        <bdi>{name}</bdi>
      </b>
      {[kind?.description, instance?.description, ...summary(item)].map((text) => text && <p>{text}</p>)}
      {notes.map((text) => text && <p class="dim">{text}</p>)}
      {!!kind?.requirements.length && (
        <p class={stack?.unmet ? "bad" : "dim"}>{t("requires", { requires: kind.requirements.join(", ") })}</p>
      )}
      {worn && <Comparison item={item} worn={lookUp(scene, worn)} />}
    </>
  );
}

interface RowProps extends Context {
  item: Item;
  gone?: boolean;
  children?: ComponentChildren;
}

/** An item's name, summary and tooltip, and then what can be done with it. */
export function ItemRow({ game, item, gone, children }: RowProps): VNode {
  return (
    <div class={`row line item ${gone ? "gone" : ""}`} role="group" aria-label={item.name}>
      <Icon game={game} item={item.item} />
      <Tipped game={game} content={(context) => <Details {...context} item={item} />}>
        <bdi class={item.stack?.unmet ? "bad" : ""}>{item.count > 1n && !gone ? amountOf(item) : item.name}</bdi>{" "}
        <small class="dim">{summary(item).join(", ")}</small>
      </Tipped>
      {children}
    </div>
  );
}
