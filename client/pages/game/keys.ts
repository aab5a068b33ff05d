import type { Direction } from "troupe-client";

/** By a key's place on the keyboard, so that other layouts work too. */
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

/** Keys that are meant for the game, not for a text field or the browser. */
export function onKey(closed: AbortSignal, act: (event: KeyboardEvent) => void): void {
  const listener = (event: KeyboardEvent) => {
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (!isShortcut && !(event.target instanceof HTMLInputElement)) act(event);
  };
  window.addEventListener("keydown", listener, { signal: closed });
}
