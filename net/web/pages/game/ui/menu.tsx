import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Context } from "../game.js";
import { t } from "../text.js";
import type { Panel } from "./panel.js";
import { Button } from "./widgets.js";
import { smallScreen } from "./windows.js";

/** The same query chooses the layout in layout.css. */
const upright = matchMedia("(max-width: 599px) and (orientation: portrait)");

/** Returns how many buttons the menu has room for, by the sizes in layout.css. */
function room(): number {
  if (upright.matches) return Math.floor((innerWidth - 5) / 55);
  return Math.floor(smallScreen.matches ? (innerHeight - 5) / 47 : (innerWidth - 400) / 60);
}

/** The buttons that open windows. Those that do not fit unfold from the last one, over whatever is beside the menu. */
export function Menu({ panels, ...context }: Context & { panels: Panel[] }): VNode {
  const { windows, leave, account } = context.game;
  const [unfolded, setUnfolded] = useState(false);
  useEffect(() => {
    if (!unfolded) return;
    const open = new AbortController();
    const options = { signal: open.signal, capture: true };
    const isMore = (target: unknown): boolean => target instanceof Element && target.matches("nav .more");
    addEventListener("click", ({ target }) => isMore(target) || setTimeout(setUnfolded, 0, false), options);
    addEventListener(
      "keydown",
      (event) => {
        if (event.code !== "Escape") return;
        event.stopPropagation();
        setUnfolded(false);
      },
      options,
    );
    return () => open.abort();
  }, [unfolded]);

  const buttons = panels.flatMap((panel) =>
    panel.menu ? (
      <Button
        key={panel.id}
        title={panel.menu.key}
        pressed={windows.shown.includes(panel)}
        act={() => windows.toggle(panel, context)}
      >
        {panel.menu.label()}
      </Button>
    ) : (
      []
    ),
  );
  buttons.push(<Button act={account.open}>{t("account")}</Button>, <Button act={leave}>{t("menu.leave")}</Button>);
  const rest = buttons.length > room() ? buttons.splice(room() - 1) : [];
  return (
    <nav>
      {buttons}
      {rest.length > 0 && (
        <Button class="more" pressed={unfolded} act={() => setUnfolded(!unfolded)}>
          {t("menu.more")}
        </Button>
      )}
      {unfolded && rest.length > 0 && <div id="more">{rest}</div>}
    </nav>
  );
}
