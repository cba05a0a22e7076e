import { button, byId, fill, h } from "../shared/dom.js";
import { Refused } from "./api.js";

/** For so long after it began, an action that has succeeded is not run again: that is a key that was hit twice. */
const REPEAT_TIME = 700;

/** What an action did, in words. */
export type Result = string | HTMLElement[];

/** The actions that may not start just now, by name. */
const busy = new Set<string>();

/** Drops the second click of a double click on any button, and the repeats of an Enter that is held down. */
export function ignoreRepeats(): void {
  const dropIf = (repeated: boolean, event: Event): void => {
    if (!repeated) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const onButton = ({ target }: Event): boolean => target instanceof Element && !!target.closest("button");
  addEventListener("click", (event) => dropIf(event.detail > 1 && onButton(event), event), true);
  addEventListener("keydown", (event) => dropIf(event.repeat && event.key === "Enter", event), true);
}

/**
 * Runs an action, and shows its result under its name, in place of the results before it. The name says all that the
 * action does, as two with the same name count as one. It returns false, as a form's handler.
 */
export function run(name: string, action: () => Promise<Result>): false {
  if (busy.has(name)) return false;
  busy.add(name);
  const repeatTime = new Promise((resolve) => setTimeout(resolve, REPEAT_TIME));
  const body = h("div", { className: "dim" }, "Waiting for the server…");
  const close = Object.assign(
    button("×", () => card.remove()),
    { ariaLabel: "Dismiss" },
  );
  const time = h("small", { className: "dim" }, ` ${new Date().toLocaleTimeString()}`);
  const card: HTMLElement = h("div", {}, close, h("b", {}, name), time, body);
  for (const old of byId("outcome").querySelectorAll(".ended")) old.remove();
  byId("outcome").append(card);

  const end = (result: Result, className: string): void => {
    fill(body, ...(typeof result === "string" ? [h("p", {}, result)] : result));
    [body.className, card.className] = [className, "ended"];
    byId("outcome").append(card); // it may have been dismissed while it waited
  };
  const unanswered = "The server did not answer. The staff log will show whether this was done.";
  void action()
    .then(
      (result) => (end(result, ""), repeatTime),
      (error: Error) => end(error instanceof Refused ? `Failed: ${error.message}` : unanswered, "bad"),
    )
    .finally(() => busy.delete(name));
  return false;
}

/** Asks a question, and goes on only if the button called yes is pressed. Enter and Escape cancel. */
export function askFirst(question: string, yes: string, goOn: () => void): void {
  const dialog = byId<HTMLDialogElement>("confirm");
  byId("question").textContent = question;
  byId("yes").textContent = yes;
  byId("no").onclick = () => dialog.close();
  byId("yes").onclick = () => {
    dialog.close();
    goOn();
  };
  dialog.showModal();
}
