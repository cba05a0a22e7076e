// Turns a module's panels into the page's own, so that they get the same frames, windows and layout.
import type { VNode } from "preact";
import { useErrorBoundary } from "preact/hooks";
import type * as Api from "../../../../../world/content/webpage/page.js";
import type { Context } from "../game.js";
import { t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { describe, guarded, report } from "./faults.js";
import { childrenOf, Drawn } from "./ui.js";
import { worldFor } from "./world.js";

type Changes = Parameters<Api.Page["replace"]>[1];

const PLACES: Panel["place"][] = ["window", "alert", "tracker"];

/** If the module's body fails, the page's own takes its place, or else the error does. */
function bodyOf(body: Api.Panel["body"], Own?: Panel["Body"]): Panel["Body"] {
  return (context: Context): VNode => {
    let [error]: unknown[] = useErrorBoundary((thrown) => report(thrown));
    try {
      if (!error) return <Drawn.Provider value={context}>{childrenOf(body(worldFor(context)))}</Drawn.Provider>;
    } catch (thrown) {
      report((error = thrown));
    }
    return Own ? <Own {...context} /> : <p class="bad">{t("module.failed", { error: describe(error) })}</p>;
  };
}

/** Returns a panel with a module's changes. It is present only if both say so. */
export function changePanel(own: Panel, { title, body, present }: Changes): Panel {
  return {
    ...own,
    title: (context) =>
      String((typeof title === "function" ? guarded(() => title(worldFor(context))) : title) ?? own.title(context)),
    Body: body ? bodyOf(body, own.Body) : own.Body,
    present: (context) =>
      (own.present?.(context) ?? true) && (!present || !!guarded(() => present(worldFor(context)))),
  };
}

export function makePanel(spec: Api.Panel): Panel {
  const { id, place = "window", body, menu } = spec;
  if (!/^[a-z0-9_-]+$/.test(id ?? "")) throw new TypeError("a panel needs an id of small letters, digits, - and _");
  if (!PLACES.includes(place)) throw new TypeError(`the place of "${id}" must be one of ${PLACES.join(", ")}`);
  if (typeof body !== "function") throw new TypeError(`the body of "${id}" must be a function`);
  if (menu && place !== "window") throw new TypeError(`"${id}" has a menu, so its place must be "window"`);
  const blank: Panel = {
    id: `module-${id}`,
    place,
    title: () => id,
    Body: bodyOf(body),
    menu: menu && { label: () => String(menu.label), key: menu.key },
    manual: true,
  };
  return changePanel(blank, { title: spec.title, present: spec.present });
}
