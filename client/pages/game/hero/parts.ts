// What the sample game's panels are made of.
import { itemPicture } from "../../common/art/items.js";
import { type Child, h } from "../../common/dom.js";
import { icon } from "../pictures.js";
import { attempt } from "../feedback.js";
import type { Item } from "./protocol.js";

/** The labels of the buttons whose requests have no answer yet. */
const pending = new Set<string>();
let lastClicked: EventTarget | null = null;

/**
 * A button for a request that may be refused. `subject` distinguishes it from other buttons with
 * the same verb. It is disabled until the answer comes, so that presses during a stall do not add
 * up.
 */
export function action(
  verb: string,
  subject: string,
  act: () => Promise<unknown>,
  style = "plain",
) {
  const label = `${verb} ${subject}`.trim();
  const onclick = (event: Event) => {
    // Ignore the second click of a double click, since another button may have taken this place.
    const isStray = (event as UIEvent).detail > 1 && event.currentTarget !== lastClicked;
    if (isStray || pending.has(label)) return;
    lastClicked = event.currentTarget;
    pending.add(label);
    attempt(act().finally(() => pending.delete(label)));
  };
  const attributes = { type: "button", "aria-label": label, disabled: pending.has(label) };
  return h(`button.small.${style}`, { ...attributes, onclick }, verb);
}

/** A handler for a form. It takes the focus from the form, so that keys steer the player again. */
export function withFields(act: (fields: FormData) => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    form.querySelector<HTMLElement>(":focus")?.blur();
    act(new FormData(form, (event as SubmitEvent).submitter));
  };
}

/** A line of a list. */
export function listing(key: string, picture: Child, title: Child, note: Child, ...end: Child[]) {
  const words = h("div.grow", {}, h("b.clip", {}, title), note && h("p.muted", {}, note));
  return h("div.line.listing", { "data-key": key }, picture, words, end);
}

/** A small card below the player's own. */
export function notice(label: string, ...children: Child[]): HTMLElement {
  return h("section.glass.notice", { "aria-label": label, "data-key": label }, children);
}

export function bonuses(stats: Record<string, number>): string {
  const given = Object.entries(stats).filter(([, value]) => value !== 0);
  return given.map(([what, value]) => `${value > 0 ? "+" : ""}${value} ${what}`).join(", ");
}

export function itemIcon(item: Item): HTMLElement {
  return icon(`item ${item.name}`, itemPicture(item.name, item.heal > 0 ? "potion" : item.slot));
}

export function itemListing(item: Item, amount: number, ...end: Child[]): HTMLElement {
  const { name, title, attack, hp, heal } = item;
  const note = heal > 0 ? `Heals ${heal} hp` : bonuses({ attack, hp });
  return listing(name, itemIcon(item), amount > 1 ? `${title} ×${amount}` : title, note, end);
}
