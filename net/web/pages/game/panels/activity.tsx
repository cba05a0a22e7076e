import { type Activity, Activity_Sort, type Scene } from "@tickhold/client";
import type { VNode } from "preact";
import type { Context } from "../game.js";
import { fromKind, t } from "../text.js";
import { Bar, Button } from "../ui/widgets.js";

function describe(scene: Scene, { sort, kind, target }: Activity): string {
  if (sort === Activity_Sort.CASTING) return t("activity.casting", { name: scene.skill(kind)?.name ?? fromKind(kind) });
  if (sort === Activity_Sort.CRAFTING)
    return t("activity.crafting", {
      name: scene.recipes.find((recipe) => recipe.kind === kind)?.name ?? fromKind(kind),
    });
  const object = scene.figures.get(target);
  const action = (object && scene.stateOf(object)?.action) || t("item.use");
  return t("activity.using", { action, name: object?.name ?? fromKind(kind) });
}

/** The progress of the character's cast, use of an object or crafting. */
export function ActivityBar({ game, scene, me }: Context): VNode | null {
  const activity = scene.activity(me);
  if (!activity) return null;
  const share = (scene.now() - Number(activity.began)) / Number(activity.ends - activity.began);
  return (
    <section id="activity" class="row line">
      <Bar class="grow" share={share}>
        {describe(scene, activity)}
      </Bar>
      <Button label={t("activity.stop")} act={() => game.pilot.order({ case: "cancel", value: {} })}>
        ×
      </Button>
    </section>
  );
}
