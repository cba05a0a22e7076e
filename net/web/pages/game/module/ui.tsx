// The parts that a module's panels are made of. None of them takes markup, an address to go to, or a raw attribute.
import { type ComponentChildren, createContext, h, type VNode } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Content, Element, Item, Looks, UI } from "../../../../../world/content/webpage/page.js";
import type { Context } from "../game.js";
import { Icon } from "../panels/icon.js";
import { ItemRow, lookUp } from "../panels/items.js";
import { AmountBox, Bar, Button, Field, Form, parseAmount, useRows } from "../ui/widgets.js";
import { guarded } from "./faults.js";

const TAGS = new Set("div span p h2 h3 b i small bdi hr ul ol li dl dt dd table thead tbody tr th td".split(" "));

/** What the panel that is being drawn is drawn from. */
export const Drawn = createContext<Context | undefined>(undefined);

const made = new WeakSet<object>();

function element(node: object): Element {
  made.add(node);
  return node as Element;
}

/** Checks what a module wants shown. Only what this file has made counts as an element. */
export function childrenOf(content: Content): ComponentChildren {
  if (Array.isArray(content)) return content.map(childrenOf);
  if (typeof content === "function" || (typeof content === "object" && content && !made.has(content))) {
    throw new TypeError("a panel can show only text, numbers and what page.ui makes, and was given an object");
  }
  return content as ComponentChildren;
}

/** Picks the few attributes that a module may set. */
const attributesOf = (looks: Looks | null = {}) => ({
  key: looks?.key,
  class: looks?.class,
  title: looks?.title,
  "aria-label": looks?.label,
  style: looks?.style,
});

function Amount({ name, most, value, set }: Parameters<UI["amount"]>[0]): VNode {
  const [typed, setTyped] = useState("");
  const read = (text: string): number => Number(parseAmount(text, 1n, BigInt(most)) ?? 0);
  const change = (text: string): void => {
    setTyped(text);
    set(read(text));
  };
  // What was typed stays, unless the module has changed the value since.
  const text = read(typed) === value ? typed : String(value);
  return <AmountBox name={name} most={BigInt(most)} text={text} valid={read(text) > 0} set={change} />;
}

function ItemLine({ item, children }: { item: Item; children: ComponentChildren }): VNode | null {
  const context = useContext(Drawn);
  return context ? (
    <ItemRow {...context} item={lookUp(context.scene, item)}>
      {children}
    </ItemRow>
  ) : null;
}

function NamedIcon({ name }: { name: string }): VNode | null {
  const context = useContext(Drawn);
  return context ? <Icon game={context.game} named={name} /> : null;
}

function List({ rows }: { rows: [key: string, content: ComponentChildren][] }): VNode {
  return (
    <>
      {useRows(rows, ([key]) => key).map(({ key, value, gone }) => (
        <div key={key} class={gone ? "gone" : ""} inert={gone}>
          {value[1]}
        </div>
      ))}
    </>
  );
}

/** Returns the module's parts. Each calls refresh once the module has acted. */
export function makeUI(refresh: () => void): UI {
  const action =
    <Args extends unknown[]>(act?: (...args: Args) => unknown) =>
    (...args: Args): void => {
      guarded(() => act?.(...args));
      refresh();
    };
  return {
    h(tag, looks, ...content) {
      if (!TAGS.has(tag)) throw new TypeError(`ui.h cannot make a <${tag}>; it makes ${[...TAGS].join(", ")}`);
      if (looks && (typeof looks !== "object" || Array.isArray(looks) || made.has(looks))) {
        throw new TypeError(`ui.h takes its looks before its content, as in h("${tag}", {}, "text")`);
      }
      return element(h(tag, attributesOf(looks), childrenOf(content)));
    },
    button: ({ act, off, pressed, label, title, class: style }, ...content) =>
      element(
        <Button {...{ off, pressed, label, title }} class={style} act={action(act)}>
          {childrenOf(content)}
        </Button>,
      ),
    field: ({ label, value, set, act }) =>
      element(
        <Form class="row line" act={action(act)}>
          <Field label={label} value={value} set={action(set)} />
        </Form>,
      ),
    amount: ({ name, most, value, set }) =>
      element(<Amount name={name} most={Math.floor(most)} value={value} set={action(set)} />),
    item: (item, ...content) => element(<ItemLine item={item}>{childrenOf(content)}</ItemLine>),
    bar: (share, looks) => element(<Bar share={share} class={looks?.class} title={looks?.title} />),
    icon: (sprite) => element(<NamedIcon name={String(sprite)} />),
    image: (address, looks) => element(h("img", { ...attributesOf(looks), src: address.href, alt: looks?.label ?? "" })),
    list: (values, key, row) =>
      element(<List rows={values.map((value) => [String(key(value)), childrenOf(row(value))])} />),
  };
}
