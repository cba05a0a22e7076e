import type { VNode } from "preact";
import type { Context } from "../game.js";
import { t } from "../text.js";
import type { Panel } from "../ui/panel.js";
import { Button, useSettled } from "../ui/widgets.js";

/** A guest gets the offer at its second level, or once the page has been open for so many milliseconds. */
const OFFER_AFTER = 120_000;

let declined = false;

function Body({ game }: Context): VNode {
  const off = !useSettled("guest");
  const decline = (): void => {
    declined = true;
    game.refresh();
  };
  return (
    <>
      <b role="alert">{t("guest.offer")}</b>
      <div class="row line">
        <Button class="main" off={off} act={game.account.open}>
          {t("guest.keep")}
        </Button>
        <Button off={off} act={decline}>
          {t("guest.later")}
        </Button>
      </div>
    </>
  );
}

/** Offers a guest to register while it has little to lose, as a browser may clear its key after a week away. */
export const guest: Panel = {
  id: "guest",
  place: "alert",
  title: () => t("account"),
  present: ({ game, me }) => game.account.guest && !declined && (me.status.level > 1 || performance.now() > OFFER_AFTER),
  Body,
};
