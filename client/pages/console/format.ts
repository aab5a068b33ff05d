import { h } from "../common/dom.js";
import type { PlayerRow } from "./api-types.js";
import type { Cluster } from "./cluster.js";

const short = (number: number) => number.toLocaleString("en", { maximumSignificantDigits: 3 });

export const milliseconds = (ms: number): string =>
  ms > 0 && ms < 1 ? `${short(Math.round(ms * 1000))} µs` : `${short(ms)} ms`;

export const traffic = (bytes: number): string => `${size(Math.round(bytes))}/s`;

export function size(bytes: number): string {
  if (bytes < 1e3) return `${bytes} B`;
  return bytes >= 1e6 ? `${short(bytes / 1e6)} MB` : `${short(bytes / 1e3)} kB`;
}

/** Formats a load as a share of one core. */
export const load = (microsecondsPerSecond: number): string =>
  `${(microsecondsPerSecond / 1e4).toFixed(2)}%`;

export function age(ms: number): string {
  const units = [
    ["d", 86_400_000],
    ["h", 3_600_000],
    ["min", 60_000],
  ] as const;
  const [unit, length] = units.find(([, least]) => ms >= least) ?? ["s", 1000];
  return `${Math.floor(ms / length)} ${unit}`;
}

/** A time of day, with the date unless that is today's. */
export function moment(ms: number): string {
  const date = new Date(ms);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, {
    dateStyle: isToday ? undefined : "medium",
    timeStyle: "medium",
  });
}

/** Escapes the Unicode direction marks, with which a name could reverse the rest of a sentence. */
export function escapeDirection(sentence: string): string {
  const code = (mark: string) => mark.charCodeAt(0).toString(16).padStart(4, "0");
  return sentence.replace(/\p{Bidi_Control}/gu, (mark) => `\\u${code(mark)}`);
}

export function nodeName(cluster: Cluster, node: string | null): HTMLElement {
  if (node === null) return h("span.muted", {}, "none");
  return h("span.node-name", { "--tone": cluster.colorOf(node) }, node);
}

/** The name of a room's owner. A room without one is in trouble, so that is highlighted. */
export function ownerName(cluster: Cluster, node: string | null): HTMLElement {
  return node === null ? h("span.tag.bad", {}, "waits for a node") : nodeName(cluster, node);
}

export function roomLink(id: number, label: string): HTMLElement {
  return h("a.clip", { href: `#rooms/${id}` }, label);
}

export function serviceLink(address: string): HTMLElement {
  return h("a.clip", { href: `#services?address=${encodeURIComponent(address)}` }, address);
}

/** Display names need not be unique, so the account's name always comes first. */
export function playerLabel({ name, display_name: displayName }: PlayerRow): string {
  return displayName === null || displayName === name ? name : `${name} (${displayName})`;
}

export function playerLink(name: string): HTMLElement {
  return h("a.clip.name", { href: `#players?name=${encodeURIComponent(name)}` }, name);
}
