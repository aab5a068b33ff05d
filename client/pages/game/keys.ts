import type { Direction } from "troupe-client";

/** Keys are identified by their position on the keyboard, so that other layouts work too. */
export const directionKeys: Partial<Record<string, Direction>> = {
  KeyW: "up",
  KeyS: "down",
  KeyA: "left",
  KeyD: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
};

/** The keys of a bar's slots, from the left. */
export const slotKeys = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "0", "-"];

export function slotOf({ code }: KeyboardEvent): number {
  return slotKeys.findIndex((key) => code === (key === "-" ? "Minus" : `Digit${key}`));
}

/** Whether a key is meant for the game, not for a text field or the browser. */
export function isForGame({ ctrlKey, metaKey, altKey, target }: KeyboardEvent): boolean {
  return !ctrlKey && !metaKey && !altKey && !(target instanceof HTMLInputElement);
}

export function onKey(closed: AbortSignal, act: (event: KeyboardEvent) => void): void {
  const listener = (event: KeyboardEvent) => isForGame(event) && act(event);
  window.addEventListener("keydown", listener, { signal: closed });
}

/** Whether a click came from the keyboard or a screen reader, and so without a pointer's press. */
export function isByKey(click: Event): boolean {
  return (click as UIEvent).detail === 0;
}
