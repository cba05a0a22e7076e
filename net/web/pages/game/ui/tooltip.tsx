import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Context, Game } from "../game.js";

export interface Tip {
  anchor: HTMLElement;
  content: (context: Context) => ComponentChildren;
}

const GAP = 8;

/** Text that shows a tooltip while the mouse or the focus is on it, or after a tap. */
export function Tipped({
  game,
  content,
  children,
}: {
  game: Game;
  content: Tip["content"];
  children: ComponentChildren;
}): VNode {
  const anchor = useRef<HTMLSpanElement>(null);
  const shown = !!anchor.current && game.tip?.anchor === anchor.current;
  if (game.tip && shown) game.tip.content = content;
  const show = (): void => {
    if (anchor.current) game.tip = { anchor: anchor.current, content };
    game.refresh();
  };
  const hide = (): void => {
    if (game.tip?.anchor === anchor.current) game.tip = undefined;
    game.refresh();
  };
  const byMouse =
    (act: () => void) =>
    ({ pointerType }: PointerEvent): unknown =>
      pointerType === "mouse" && act();
  return (
    <span
      ref={anchor}
      class="grow tipped"
      tabIndex={0}
      aria-describedby={shown ? "tooltip" : undefined}
      onPointerEnter={byMouse(show)}
      onPointerLeave={byMouse(hide)}
      onFocus={show}
      onBlur={hide}
      onClick={show}
    >
      {children}
    </span>
  );
}

/** It stands beside the panel of its anchor, or above that if there is no room. */
export function Tooltip(context: Context): VNode | null {
  const { game } = context;
  const element = useRef<HTMLDivElement>(null);
  if (!game.tip?.anchor.isConnected) game.tip = undefined;
  const { tip } = game;
  useLayoutEffect(() => {
    if (!tip || !element.current) return;
    const row = tip.anchor.getBoundingClientRect();
    const panel = tip.anchor.closest("section")?.getBoundingClientRect() ?? row;
    const { offsetWidth: width, offsetHeight: height, style } = element.current;
    const beside = panel.left >= width + GAP;
    style.left = `${beside ? panel.left - width - GAP : panel.left}px`;
    style.top = `${Math.max(0, beside ? Math.min(row.top, innerHeight - height - GAP) : panel.top - height - GAP)}px`;
  });
  return tip ? (
    <div id="tooltip" ref={element} class="panel" role="tooltip">
      {tip.content(context)}
    </div>
  ) : null;
}
