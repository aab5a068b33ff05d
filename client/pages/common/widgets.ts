import { type Child, h } from "./dom.js";

const toastMs = 4000;
const maxToasts = 4;
export const toasts = document.body.appendChild(h("div.toasts", { role: "status" }));

/** A short notice. The same text again replaces the last. */
export function toast(text: string, tone: "plain" | "good" | "bad" = "plain"): void {
  for (const shown of [...toasts.children]) if (shown.textContent === text) shown.remove();
  if (toasts.children.length >= maxToasts) toasts.firstChild?.remove();
  const notice = toasts.appendChild(h(`div.toast.${tone}`, {}, text));
  setTimeout(() => notice.remove(), toastMs);
}

export function meter(tone: string, value: number, max: number, label?: Child): HTMLElement {
  const fill = max > 0 ? Math.min(1, value / max).toFixed(3) : 0;
  return h(`div.meter.${tone}`, { "--fill": fill }, label !== undefined && h("span", {}, label));
}

export function stat(label: string, value: Child): HTMLElement {
  return h("div.stat", {}, h("span", {}, label), h("b", {}, value));
}

export function table(headings: string[], rows: Child[], whenEmpty: string): HTMLElement {
  if (rows.length === 0) return h("p.empty", {}, whenEmpty);
  const head = h("tr", {}, ...headings.map((heading) => h("th", {}, heading)));
  return h("table", {}, h("thead", {}, head), h("tbody", {}, rows));
}

export function row(key: string | number, ...cells: Child[]): HTMLElement {
  return h("tr", { "data-key": key }, ...cells.map((cell) => h("td", {}, cell)));
}

export function logo(suffix?: string): HTMLElement {
  const mark = h("i", {}, h("i"), h("i"), h("i"));
  return h("div.logo", {}, mark, "Troupe", suffix && h("small", {}, suffix));
}

export const count = (number: number): string => Math.round(number).toLocaleString("en");

export const plural = (number: number, noun: string): string =>
  `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
