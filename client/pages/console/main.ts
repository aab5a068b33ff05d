import { h, submitting, takeToken } from "../common/dom.js";
import { show } from "../common/screen.js";
import { logo } from "../common/widgets.js";
import { Api, ApiError, messageOf } from "./api.js";
import { shellScreen } from "./shell.js";

function unlock(token: string): void {
  const api = new Api(token);
  api.status().then(
    (status) => {
      sessionStorage.setItem("token", token);
      show(shellScreen(api, status, () => askForToken("")));
    },
    (error: unknown) => {
      const isWrong = error instanceof ApiError && error.status === 401;
      askForToken(isWrong ? "That is not this cluster's admin token." : messageOf(error));
    },
  );
}

function askForToken(problem: string): void {
  sessionStorage.clear();
  const token = h("input", { type: "password", required: true, autocomplete: "off" });
  const form = h(
    "form.panel.stack",
    { onsubmit: submitting(() => unlock(token.value.trim())) },
    logo("console"),
    h("p.muted", {}, "The token is in ", h("code", {}, "admin.token"), " in the data folder."),
    h("label", {}, "Admin token", token),
    h("p.error", { role: "alert" }, problem),
    h("button.primary", {}, "Unlock"),
  );
  show(() => h("div.gate", {}, form));
  token.focus();
}

function start(): void {
  const token = takeToken();
  if (token) unlock(token);
  else askForToken("");
}

// A link with a token, opened in a tab that shows the console already, loads no new page.
window.addEventListener("hashchange", () => {
  if (location.hash.startsWith("#token=")) start();
});
start();
