// The parts that all panels are made of.
import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { partsOf, t } from "../text.js";
import type { Word } from "../words.js";
import { isPointedAt } from "./guard.js";

/** The id of the panel that is being drawn. */
export const PanelId = createContext("");

interface ButtonProps {
  act: () => unknown;
  children: ComponentChildren;
  class?: string;
  /** For a screen reader, if the text does not say enough. */
  label?: string;
  title?: string;
  /** It does nothing, but keeps the focus, which a disabled button loses. */
  off?: boolean;
  pressed?: boolean;
  /** It changes when the button comes to do something else under the same label. */
  means?: string;
}

export function Button({ act, children, label, title, off, pressed, means, ...rest }: ButtonProps): VNode {
  return (
    <button
      type="button"
      class={rest.class}
      title={title}
      aria-label={label}
      aria-disabled={off || undefined}
      aria-pressed={pressed}
      data-means={means}
      onClick={() => off || act()}
    >
      {children}
    </button>
  );
}

/** A text of the table. Its values are isolated, so that a name written from the right does not reorder it. */
export function Phrase({ word, ...values }: { word: Word } & Record<string, string | number | undefined>): VNode {
  return <>{partsOf(word, values).map((part, i) => (i % 2 ? <bdi>{values[part]}</bdi> : part))}</>;
}

export function Bar({
  share,
  ...rest
}: {
  share: number;
  id?: string;
  class?: string;
  title?: string;
  children?: ComponentChildren;
}): VNode {
  const style = { "--share": `${Math.round(100 * Math.min(1, Math.max(0, share || 0)))}%` };
  return <div {...rest} class={`bar ${rest.class ?? ""}`} style={style} />;
}

export function Form({ act, ...rest }: { act: () => unknown; class?: string; children: ComponentChildren }): VNode {
  const submit = (event: Event): void => {
    event.preventDefault();
    act();
  };
  return <form {...rest} onSubmit={submit} />;
}

interface FieldProps {
  label: string;
  value: string;
  set: (value: string) => void;
  type?: "password";
  autocomplete?: string;
}

export function Field({ label, value, set, type, autocomplete = "off" }: FieldProps): VNode {
  const rest = { value, autocomplete, placeholder: label, "aria-label": label };
  return <input {...rest} type={type} onInput={({ currentTarget }) => set(currentTarget.value)} />;
}

/** Returns the whole number that a text is, if it is one from least to most. */
export function parseAmount(text: string, least: bigint, most: bigint): bigint | undefined {
  const digits = text.normalize("NFKC").trim();
  return /^\d+$/.test(digits) && BigInt(digits) >= least && BigInt(digits) <= most ? BigInt(digits) : undefined;
}

/** Returns an amount from 1 to most, which is missing while its box holds anything else, and that box. */
export function useAmount(name: string, most: bigint, usual = 1n): [amount: bigint | undefined, box: VNode | false] {
  const [typed, setText] = useState<string>();
  // A box that has been shown stays, or the buttons beside it would move.
  const needed = useRef(false);
  needed.current ||= most > 1n;
  if (!needed.current) return [1n, false];
  const text = typed ?? String(usual);
  const amount = parseAmount(text, 1n, most);
  return [amount, <AmountBox name={name} most={most} text={text} valid={!!amount} set={setText} />];
}

interface AmountProps {
  name: string;
  most: bigint;
  text: string;
  valid: boolean;
  set: (text: string) => void;
}

export function AmountBox({ name, most, text, valid, set }: AmountProps): VNode {
  return (
    <input
      class="amount"
      inputMode="numeric"
      value={text}
      title={t("amount.range", { most })}
      aria-label={t("amount.of", { name })}
      aria-invalid={!valid}
      onInput={({ currentTarget }) => set(currentTarget.value)}
      onFocus={({ currentTarget }) => currentTarget.select()}
    />
  );
}

interface ChooserProps {
  label: string;
  value: number;
  options: [value: number, text: string][];
  choose: (value: number) => unknown;
  id?: string;
  class?: string;
}

/** A list that changes only when a choice is confirmed. A browser's own would change at each arrow key. */
export function Chooser({ label, value, options, choose, ...rest }: ChooserProps): VNode {
  const openAtKey = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey || !/^(Arrow.*|Page.*|Home|End|\S)$/u.test(event.key)) return;
    const list = event.currentTarget as Partial<HTMLSelectElement>;
    if (!list.showPicker) return; // Safari, which opens the list at an arrow key by itself
    event.preventDefault();
    list.showPicker();
  };
  return (
    <select
      {...rest}
      aria-label={label}
      onKeyDown={openAtKey}
      onChange={({ currentTarget }) => choose(options[currentTarget.selectedIndex]?.[0] ?? value)}
    >
      {options.map(([one, text]) => (
        <option key={`${one} ${one === value}`} ref={one === value ? select : undefined}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** An option is selected once, as setting a list's value at each render would disturb its open menu. */
function select(option: HTMLOptionElement | null): void {
  if (option) option.selected = true;
}

/** Reports false for a moment after something has appeared or changed, so that it is read before it is agreed to. */
export function useSettled(what: string | number, ms = 600): boolean {
  const [settled, setSettled] = useState<typeof what>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(what), ms);
    return () => clearTimeout(timer);
  }, [what]);
  return settled === what;
}

export interface Row<T> {
  key: string;
  value: T;
  /** It is no longer in the list, and only keeps its place. */
  gone: boolean;
}

/**
 * Returns a list's rows. While the pointer or the focus is in the panel, none moves and new ones go last.
 * A lively list, which would soon be out of date, does not wait for a mouse that lies still.
 */
export function useRows<T>(values: T[], keyOf: (value: T) => string, { lively = false } = {}): Row<T>[] {
  const shown = useRef<Row<T>[]>([]);
  const panel = document.getElementById(useContext(PanelId));
  const held = panel && (isPointedAt(panel, !lively) || panel.querySelector(":focus-visible"));
  const rows = new Map(held ? shown.current.map((row) => [row.key, { ...row, gone: true }]) : []);
  for (const value of values) rows.set(keyOf(value), { key: keyOf(value), value, gone: false });
  return (shown.current = [...rows.values()]);
}
