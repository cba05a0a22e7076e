import type { Point } from "@tickhold/client";
import { render, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { byId } from "../../shared/dom.js";
import type { Context } from "../game.js";
import { ActivityBar } from "../panels/activity.js";
import { ChatBox } from "../panels/chat.js";
import { Hero } from "../panels/hero.js";
import { Quickbar } from "../panels/quickbar.js";
import { t } from "../text.js";
import { checkPointer } from "./guard.js";
import { Menu } from "./menu.js";
import { isClosable, type Panel } from "./panel.js";
import { dropQuestion } from "./question.js";
import { Tooltip } from "./tooltip.js";
import { Button, PanelId } from "./widgets.js";
import { smallScreen } from "./windows.js";

function Frame({ panel, context }: { panel: Panel; context: Context }): VNode {
  const { id, place, Body } = panel;
  const title = panel.title(context);
  const element = useRef<HTMLElement>(null);
  // A window that opens takes the focus, so that Tab leads into it, unless the player is typing.
  useLayoutEffect(() => {
    if (place === "window" && !document.activeElement?.matches("input, textarea")) element.current?.focus();
  }, []);
  return (
    <section id={id} ref={element} class={`panel ${place}`} aria-label={title} tabIndex={-1}>
      {place === "window" && (
        <header class="row line">
          <h2 class="grow">{title}</h2>
          {isClosable(panel) && (
            <Button label={t("close")} act={() => context.game.windows.close(panel, context)}>
              ×
            </Button>
          )}
        </header>
      )}
      <div class="body">
        <PanelId.Provider value={id}>
          <Body {...context} />
        </PanelId.Provider>
      </div>
    </section>
  );
}

function Hud(context: Context): VNode {
  const { panels, windows, notice } = context.game;
  const present = panels.filter((panel) => panel.present?.(context) ?? true);
  const frames = (some: Panel[]): VNode[] =>
    some.map((panel) => <Frame key={panel.id} panel={panel} context={context} />);
  return (
    <>
      <Hero {...context} />
      <div id="side">
        <div id="alerts">{frames(present.filter(({ place }) => place === "alert"))}</div>
        <div id="trackers">{frames(present.filter(({ place }) => place === "tracker"))}</div>
      </div>
      <Menu {...context} panels={present} />
      <div id="dock">{frames(windows.shown)}</div>
      <div id="clear">
        <p id="notice" class="panel" role="status" hidden={!notice}>
          {notice}
        </p>
        <ActivityBar {...context} />
      </div>
      <ChatBox {...context} />
      <Quickbar {...context} />
      <Tooltip {...context} />
    </>
  );
}

/** Draws the panels, and returns the point of the screen where the character is to stand. */
export function renderHud(context: Context): Point {
  const [hud, focused] = [byId("hud"), document.activeElement];
  const focusedPanel = focused?.closest<HTMLElement>("section");
  context.game.windows.follow(context);
  hud.classList.toggle("docked", context.game.windows.shown.length > 0);
  render(<Hud {...context} />, hud);
  if (!focused?.isConnected && document.activeElement === document.body) focusedPanel?.focus();
  checkPointer();
  const { x, y, width, height } = (smallScreen.matches ? byId("clear") : byId("world")).getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

export function clearHud(): void {
  render(null, byId("hud"));
  dropQuestion();
}
