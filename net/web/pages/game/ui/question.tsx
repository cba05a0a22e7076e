import { render, type VNode } from "preact";
import { t } from "../text.js";
import { checkPointer } from "./guard.js";
import { Button, useSettled } from "./widgets.js";

function Question({ text, yes, answer }: { text: string; yes: string; answer: (agreed: boolean) => void }): VNode {
  const off = !useSettled(text);
  return (
    <>
      <p>{text}</p>
      <div class="row even">
        <Button off={off} act={() => answer(false)}>
          {t("cancel")}
        </Button>
        <Button off={off} class="danger" act={() => answer(true)}>
          {yes}
        </Button>
      </div>
    </>
  );
}

/** Asks before something that cannot be undone. A double click cannot answer, and the focus starts on Cancel. */
export function ask(text: string, yes: string): Promise<boolean> {
  const dialog = Object.assign(document.createElement("dialog"), {
    id: "question",
    className: "panel",
    ariaLabel: text,
  });
  render(<Question text={text} yes={yes} answer={(agreed) => dialog.close(agreed ? "yes" : "")} />, dialog);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      render(null, dialog);
      dialog.remove();
      checkPointer();
      resolve(dialog.returnValue === "yes");
    };
  });
}

/** Answers no to a question that has lost its point. */
export function dropQuestion(): void {
  document.querySelector<HTMLDialogElement>("#question")?.close("");
}
