import { Client, type Credentials } from "troupe-client";
import { h, takeToken } from "../common/dom.js";
import { waitLine } from "./hud.js";
import { loginScreen } from "./login.js";
import { show } from "../common/screen.js";
import { play } from "./navigation.js";
import { explain } from "./feedback.js";

declare global {
  interface Window {
    /** The page's client, to try the SDK from the browser's console. */
    troupe?: Client;
  }
}

async function logIn(credentials: Credentials): Promise<void> {
  const url = new URL(".", location.href).href.replace(/^http/, "ws");
  const client = await Client.connect({ url, ...credentials });
  window.troupe = client;
  sessionStorage.clear();
  for (const [kind, text] of Object.entries<string>(credentials))
    sessionStorage.setItem(kind, text);
  client.on("end", (cause) => askForLogin(cause.reason === "closed" ? "" : explain(cause)));
  play(client);
}

function askForLogin(problem: string): void {
  sessionStorage.clear();
  show(loginScreen(logIn, problem));
}

// After a reload, the tab logs in again as the same player.
const [token, guest] = [takeToken(), sessionStorage.getItem("guest")];
const remembered = token ? { token } : guest ? { guest } : undefined;
if (remembered) {
  show(() => h("div.login", {}, waitLine("Logging in…")));
  logIn(remembered).catch((error: unknown) => askForLogin(explain(error)));
} else askForLogin("");
