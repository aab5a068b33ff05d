// Parts of the display that worlds and battles share.
import type { Amount, Client, Room } from "troupe-client";
import { type Child, h } from "../common/dom.js";
import { count, figure } from "../common/widgets.js";
import { attempt } from "./words.js";

export const hudRefreshMs = 50;

export function wallet(balances: readonly Amount[]): HTMLElement {
  const tags = balances.map(({ name, amount }) =>
    h("span.tag.warn", {}, `${count(amount)} ${name}`),
  );
  return h("div.line.wallet", {}, tags);
}

/** Which nodes serve the player, and how far away they are. */
export function roomPanel(client: Client, room: Room): HTMLElement {
  const latency = Math.round(client.latencyMs);
  const link =
    client.state === "online"
      ? h(latency < 150 ? "span.tag.good" : "span.tag.warn", { title: "Latency" }, `${latency} ms`)
      : h("span.tag.bad", {}, "Resuming…");
  const leave = { onclick: () => attempt(client.leave()), disabled: client.room !== room };
  return h(
    "section.glass.room.stack",
    { "aria-label": "Room" },
    h("div.line", {}, h("h2.grow.clip", {}, room.name), link, h("button.small", leave, "Leave")),
    h("div.nodes", {}, figure("Room runs on", room.node), figure("Connected to", client.gateway)),
  );
}

export function hints(...pairs: [keys: string, meaning: string][]): Child {
  const hint = ([keys, meaning]: [string, string]) => h("span", {}, h("kbd", {}, keys), meaning);
  return h("div.glass.hints", {}, pairs.map(hint));
}
