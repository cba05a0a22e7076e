import type { FunctionComponent } from "preact";
import type { Context, Game } from "../game.js";

/** A part of the page. The frame, the place, the focus, Escape and the menu's button are the same for all. */
export interface Panel {
  /** The id of its element. */
  id: string;
  /** Alerts are beside the character's own frame, trackers are under it, and windows share a dock. */
  place: "alert" | "tracker" | "window";
  title(context: Context): string;
  Body: FunctionComponent<Context>;
  /** Whether it has anything to show. With a menu, that offers its button. Without one, that opens it. */
  present?(context: Context): boolean;
  /** The button that opens a window, and the letter that does. */
  menu?: { label(): string; key?: string };
  /** A window that has no menu, and yet is opened and closed by hand. */
  manual?: boolean;
  /** Ends what has opened a window. Without this, only a window that is opened by hand can be closed. */
  dismiss?(context: Context): unknown;
  /** It is called once, before the character enters. */
  listen?(game: Game): void;
}

/** Reports whether a window is opened by hand, and not by what happens in the world. */
export const isManual = ({ menu, manual }: Panel): boolean => !!(menu ?? manual);
export const isClosable = (panel: Panel): boolean => isManual(panel) || !!panel.dismiss;
