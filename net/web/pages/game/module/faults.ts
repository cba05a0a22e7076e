// A module's mistakes are reported, and never reach the rest of the page.
import { t } from "../text.js";

/** So many different faults are reported. One in a drawing would come again in each frame. */
const MAX_FAULTS = 20;

/** Each fault so far, in words for the player. */
export const faults: string[] = [];
/** It has the event "fault" whenever that list grows. */
export const faultEvents = new EventTarget();

/** Returns an error's message, with the place in the world's files if the browser gives one. */
export function describe(error: unknown): string {
  const [, file, line] = /\/page\/([^\s?#]+?):(\d+):\d+/.exec(error instanceof Error ? (error.stack ?? "") : "") ?? [];
  const message = error instanceof Error ? error.message : String(error);
  return file ? `${decodeURI(file)}:${line}: ${message}` : message;
}

export function report(error: unknown, word: "module.failed" | "module.not_loaded" = "module.failed"): void {
  const text = t(word, { error: describe(error) });
  if (faults.includes(text) || faults.length === MAX_FAULTS) return;
  faults.push(text);
  console.error("The world's page module has failed.", error);
  faultEvents.dispatchEvent(new Event("fault"));
}

/** Calls the module's code. If that throws or later rejects, it is reported. */
export function guarded<T>(call: () => T): T | undefined {
  try {
    const result = call();
    if (result instanceof Promise) result.catch(report);
    return result;
  } catch (error) {
    report(error);
    return undefined;
  }
}
