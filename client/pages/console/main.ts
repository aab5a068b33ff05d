import { h, submitting, takeToken } from "../common/dom.js";
import { show } from "../common/screen.js";
import { logo } from "../common/widgets.js";
import { Api, hasStatus } from "./api.js";
import { shellScreen } from "./shell.js";

const wrongToken = "That is not this cluster's admin token.";

/**
 * Only a refused token keeps the operator out. During an outage, the console opens and explains it.
 */
async function unlock(token: string): Promise<void> {
  const api = new Api(token);
  show(() => h("div.gate.muted", {}, "Connecting…"));
  let status;
  try {
    status = await api.status();
  } catch (error) {
    if (hasStatus(error, 401)) {
      askForToken(wrongToken);
      return;
    }
  }
  sessionStorage.setItem("token", token);
  show(shellScreen(api, status, (wasRefused) => askForToken(wasRefused ? wrongToken : "")));
}

function askForToken(problem: string): void {
  sessionStorage.clear();
  const token = h("input", { type: "password", required: true, autocomplete: "off" });
  const form = h(
    "form.panel.stack",
    { onsubmit: submitting(() => void unlock(token.value.trim())) },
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
  if (token) void unlock(token);
  else askForToken("");
}

// A link with a token, opened in a tab that shows the console already, loads no new page.
window.addEventListener("hashchange", () => {
  if (location.hash.startsWith("#token=")) start();
});
start();
