// Parts of the display that worlds and battles share.
import type { Amount, Client, Room } from "troupe-client";
import { type Child, h } from "../common/dom.js";
import { until } from "../common/screen.js";
import { count, stat, toasts } from "../common/widgets.js";
import type { StallDetector } from "./stall-detector.js";
import { attempt } from "./feedback.js";

export const hudRefreshMs = 50;

export const tapOrClick = matchMedia("(pointer: coarse)").matches ? "Tap" : "Click";

export function wallet(balances: readonly Amount[]): HTMLElement {
  const tags = balances.map(({ name, amount }) =>
    h("span.tag.warn", {}, `${count(amount)} ${name}`),
  );
  return h("div.line.wallet", {}, tags);
}

/** Shows which nodes serve the player, and the latency. */
export function roomPanel(client: Client, room: Room, stallDetector: StallDetector): HTMLElement {
  const link = linkTag(client, room, stallDetector);
  const leave = {
    onclick: () => attempt(client.leave(), "Leaving… In a fight, this takes up to 10 seconds."),
    disabled: client.room !== room || stallDetector.wait !== undefined,
  };
  return h(
    "section.glass.room.stack",
    { "aria-label": "Room" },
    h("div.line", {}, h("h2.grow.clip", {}, room.name), link, h("button.small", leave, "Leave")),
    h("div.nodes", {}, stat("Room runs on", room.node), stat("Connected to", client.gateway)),
  );
}

function linkTag(client: Client, room: Room, stallDetector: StallDetector): Child {
  if (client.state !== "online") return h("span.tag.bad", {}, "Offline");
  if (client.room !== room) return undefined;
  if (stallDetector.isStalled) return h("span.tag.bad", {}, "Stalled");
  const latency = Math.round(client.latencyMs);
  const tone = latency < 150 ? "good" : "warn";
  return h(`span.tag.${tone}`, { title: "Latency" }, `${latency} ms`);
}

/** Shows the toasts in a part of the screen where they hide no panel, until `closed` aborts. */
export function hostToasts(host: HTMLElement, closed: AbortSignal): void {
  host.append(toasts);
  until(closed, () => document.body.append(toasts));
}

export function waitLine(text: string | undefined): HTMLElement | undefined {
  return text ? h("p.glass.wait", { role: "status" }, text) : undefined;
}

export function hints(...pairs: [keys: string, meaning: string][]): Child {
  const hint = ([keys, meaning]: [string, string]) => h("span", {}, h("kbd", {}, keys), meaning);
  return h("div.glass.hints", {}, pairs.map(hint));
}
