// The keys and the pointer that the player holds down. This state is not part of a screen, so that
// a walk continues through a portal.
import type { Direction, Point } from "troupe-client";
import { directionKeys, isForGame } from "./keys.js";

/** A finger or the mouse's button, in CSS pixels. */
interface HeldPointer extends Point {
  readonly id: number;
  readonly since: number;
}

/** Oldest first. */
const keys = new Set<string>();
let pointer: HeldPointer | undefined;

export function heldDirection(): Direction | undefined {
  return directionKeys[[...keys].at(-1) ?? ""];
}

export function heldPointer(): HeldPointer | undefined {
  return pointer;
}

/** Follows the pointer that has just gone down, until it is released. */
export function holdPointer({ pointerId, clientX, clientY }: PointerEvent): void {
  pointer = { id: pointerId, x: clientX, y: clientY, since: performance.now() };
}

function releasePointer({ pointerId }: PointerEvent): void {
  if (pointerId === pointer?.id) pointer = undefined;
}

window.addEventListener("keydown", (event) => {
  if (isForGame(event) && directionKeys[event.code]) keys.add(event.code);
});
window.addEventListener("keyup", ({ code }) => keys.delete(code));
window.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
  if (pointerId === pointer?.id) pointer = { ...pointer, x: clientX, y: clientY };
});
window.addEventListener("pointerup", releasePointer);
window.addEventListener("pointercancel", releasePointer);
window.addEventListener("blur", () => {
  keys.clear();
  pointer = undefined;
});
