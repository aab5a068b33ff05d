import { type Child, h, submitting } from "../common/dom.js";
import { toast } from "../common/widgets.js";
import { messageOf } from "./api.js";
import { escapeDirection } from "./format.js";

export interface Question {
  title: string;
  explanation: string;
  fields?: Child;
  /** The label of the button that confirms. */
  verb: string;
  /** Resolves to what to tell the operator. */
  act: () => Promise<string>;
}

/** Emits the event "done" after each action that has succeeded. */
export const actions = new EventTarget();

/**
 * A field for one line, whose length is counted as the server does. A long text is refused, never
 * cut.
 */
export function lineField(label: string): { element: HTMLElement; input: HTMLInputElement } {
  const maxBytes = 512;
  const counter = h("p.counter");
  const oninput = () => {
    const bytes = new TextEncoder().encode(input.value).length;
    const problem = bytes > maxBytes ? `Too long: ${bytes} of at most ${maxBytes} bytes` : "";
    input.setCustomValidity(problem);
    counter.textContent = problem || `${bytes} of ${maxBytes} bytes`;
    counter.classList.toggle("error", problem !== "");
  };
  const input = h("input", { oninput });
  oninput();
  return { element: h("div", {}, h("label", {}, label, input), counter), input };
}

/**
 * Shows a dialog that confirms an action. If the action fails, it stays open and shows the reason.
 */
export function askToConfirm({ title, explanation, fields, verb, act }: Question): void {
  const error = h("p.error", { role: "alert" });
  const yes = h("button.primary", {}, verb);
  const no = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");

  const onsubmit = submitting(() => {
    yes.disabled = true;
    no.textContent = "Hide";
    error.textContent = "";
    act().then(
      (result) => {
        dialog.close();
        toast(escapeDirection(result), "good");
        actions.dispatchEvent(new Event("done"));
      },
      (cause: unknown) => {
        yes.disabled = false;
        no.textContent = "Cancel";
        error.textContent = messageOf(cause);
        if (!dialog.open) toast(messageOf(cause), "bad");
      },
    );
  });

  const buttons = h("div.line", {}, h("span.grow"), no, yes);
  const text = [h("h2", {}, escapeDirection(title)), h("p.muted", {}, explanation)];
  const dialog = h("dialog.panel", {}, h("form.stack", { onsubmit }, text, fields, error, buttons));
  dialog.onclose = () => dialog.remove();
  document.body.appendChild(dialog).showModal();
}
