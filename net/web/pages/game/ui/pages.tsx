// For the panels that ask the server for what they show, a page at a time.
import type { Event } from "@tickhold/client";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Game } from "../game.js";
import { t } from "../text.js";
import { Button } from "./widgets.js";

/** Calls a listener with each event that comes while a component is shown. */
export function useEvents(game: Game, listener: (what: Event["what"]) => unknown): void {
  const latest = useRef(listener);
  latest.current = listener;
  useEffect(() => game.client.on("event", ({ what }) => latest.current(what)), [game]);
}

/** Turns the pages of a list, which count from 0. A list of one page has no pager. */
export function Pager({ page, more, turn }: { page: number; more: boolean; turn: (page: number) => void }): VNode {
  return (
    <div class="row line pager" hidden={page === 0 && !more}>
      <Button off={page === 0} label={t("page.previous")} act={() => turn(page - 1)}>
        ‹
      </Button>
      <span class="grow dim">{t("page.number", { number: page + 1 })}</span>
      <Button off={!more} label={t("page.next")} act={() => turn(page + 1)}>
        ›
      </Button>
    </div>
  );
}

/** A row of buttons of which one is pressed. */
export function Tabs<T extends string>(props: { tabs: [T, string][]; value: T; choose: (tab: T) => void }): VNode {
  return (
    <div class="row line even tabs">
      {props.tabs.map(([tab, text]) => (
        <Button key={tab} pressed={tab === props.value} act={() => props.choose(tab)}>
          {text}
        </Button>
      ))}
    </div>
  );
}
