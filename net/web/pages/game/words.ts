// Every word that the page shows, other than those of the world and the server. The table lies beside the Go code that
// checks a world's translations against it.
import type { Reason } from "@tickhold/client";
import english from "../../../../world/content/webpage/words.json";

/** The type makes sure that every refusal has a text, which says what it means and what to do about it. */
export const WORDS = english satisfies Record<`reason.${Lowercase<keyof typeof Reason>}`, string>;

export type Word = keyof typeof WORDS;
