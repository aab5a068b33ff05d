import type { Credentials } from "troupe-client";
import { h, submitting } from "../common/dom.js";
import type { Screen } from "../common/screen.js";
import { logo } from "../common/widgets.js";
import { recall, remember } from "./storage.js";
import { menuPicture } from "./pictures.js";
import { explain } from "./feedback.js";

export function loginScreen(logIn: (given: Credentials) => Promise<void>, problem: string): Screen {
  return () => {
    const name = h("input", { maxlength: 64, autocomplete: "nickname", autofocus: true });
    const token = h("input", { type: "password", autocomplete: "off" });
    const nameField = h("label", {}, "Your name", name);
    const summary = h("summary", {}, "I have a login token");
    const fold = h("details", {}, summary, h("label", {}, "Token", token));
    const error = h("p.error", { role: "alert" }, problem);
    const button = h("button.primary", {}, "Play");
    name.value = recall("name") ?? "";

    // A token already names its player. So only one of the two fields is shown, and only it is
    // used.
    const showField = () => {
      nameField.hidden = token.required = fold.open;
      name.required = !fold.open;
    };
    fold.ontoggle = showField;
    showField();

    const onsubmit = submitting(() => {
      Object.assign(button, { disabled: true, textContent: "Logging in…" });
      error.textContent = "";
      remember("name", name.value);
      const given = fold.open ? { token: token.value.trim() } : { guest: name.value.trim() };
      logIn(given).catch((cause: unknown) => {
        error.textContent = explain(cause);
        Object.assign(button, { disabled: false, textContent: "Play" });
      });
    });

    const form = h(
      "form.stack",
      { onsubmit },
      logo(),
      h("p.muted", {}, "Walk a shared world or defend a base. The server decides every step."),
      nameField,
      fold,
      error,
      button,
    );
    return h("div.login", {}, h("div.panel.card", {}, menuPicture("world", 0, 7, 3), form));
  };
}
