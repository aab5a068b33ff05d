// @ts-check
// Turns keys, the mouse and touches into the angles at which the ship moves and fires.

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ move?: number, fire?: number }} Input */

/** A touch must move this many pixels before it has a direction. */
const deadZone = 10;

/** @type {Set<string>} */
const keys = new Set();
onkeydown = (event) => void keys.add(event.code);
onkeyup = (event) => void keys.delete(event.code);
onblur = () => keys.clear();

/** @type {Map<number, { start: PointerEvent, last: PointerEvent }>} The pointers that are down. */
const pointers = new Map();
onpointerdown = (event) => {
  const isOnForm = event.target instanceof Element && event.target.closest("form");
  if (!isOnForm) pointers.set(event.pointerId, { start: event, last: event });
};
onpointermove = (event) => {
  const pointer = pointers.get(event.pointerId);
  if (pointer) pointer.last = event;
};
onpointerup = onpointercancel = (event) => void pointers.delete(event.pointerId);

function angleOfKeys() {
  const held = (/** @type {string[]} */ ...codes) => Number(codes.some((code) => keys.has(code)));
  const x = held("KeyD", "ArrowRight") - held("KeyA", "ArrowLeft");
  const y = held("KeyS", "ArrowDown") - held("KeyW", "ArrowUp");
  return x || y ? Math.atan2(y, x) : undefined;
}

/**
 * The mouse fires at where it points. A finger is a stick: it moves the ship if it came down on the
 * left half of the screen, and fires if on the right.
 * @param {HTMLCanvasElement} canvas
 * @param {Point} ship
 * @returns {Input | undefined}
 */
export function readInput(canvas, ship) {
  let move = angleOfKeys();
  let fire;
  for (const { start, last } of pointers.values()) {
    if (start.pointerType === "touch") {
      const [x, y] = [last.clientX - start.clientX, last.clientY - start.clientY];
      if (Math.hypot(x, y) < deadZone) continue;
      if (start.clientX < innerWidth / 2) move = Math.atan2(y, x);
      else fire = Math.atan2(y, x);
    } else {
      const box = canvas.getBoundingClientRect();
      const x = ((last.clientX - box.left) * canvas.width) / box.width;
      const y = ((last.clientY - box.top) * canvas.height) / box.height;
      fire = Math.atan2(y - ship.y, x - ship.x);
    }
  }
  return move === undefined && fire === undefined ? undefined : { move, fire };
}
