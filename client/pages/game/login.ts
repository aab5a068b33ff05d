import type { Credentials } from "troupe-client";
import { h, submitting } from "../common/dom.js";
import { logo } from "../common/widgets.js";
import { vignette } from "./pictures.js";
import type { Screen } from "../common/screen.js";
import { explain } from "./words.js";

export function loginScreen(logIn: (given: Credentials) => Promise<void>, problem: string): Screen {
  return () => {
    const name = h("input", { maxlength: 64, autocomplete: "nickname", autofocus: true });
    const token = h("input", { type: "password", autocomplete: "off" });
    const error = h("p.error", { role: "alert" }, problem);
    const button = h("button.primary", {}, "Play");

    const onsubmit = submitting(() => {
      button.disabled = true;
      const given = token.value ? { token: token.value.trim() } : { guest: name.value.trim() };
      logIn(given).catch((cause: unknown) => {
        error.textContent = explain(cause);
        button.disabled = false;
      });
    });

    const form = h(
      "form.stack",
      { onsubmit },
      logo(),
      h("p.muted", {}, "Walk a shared world or defend a base. The server decides every step."),
      h("label", {}, "Your name", name),
      h("details", {}, h("summary", {}, "I have a login token"), h("label", {}, "Token", token)),
      error,
      button,
    );
    return h("div.login", {}, h("div.panel.card", {}, vignette("world", 0, 7, 3), form));
  };
}
