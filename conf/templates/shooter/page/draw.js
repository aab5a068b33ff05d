// @ts-check
// Draws the game. Nothing in this file uses the network.

/** @typedef {{ x: number, y: number, aim: number, hp: number, score: number }} Ship */
/** @typedef {{ x: number, y: number, aim: number, owner: string }} Bullet */

/** Each name has a colour, which is the same in every tab. */
export function colorOf(/** @type {string} */ name) {
  const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0) * 47) % 360, 0);
  return `hsl(${hue} 90% 74%)`;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} name
 * @param {Ship} ship
 * @param {number} radius
 */
export function drawShip(pen, name, { x, y, aim, hp }, radius) {
  pen.save();
  pen.translate(x, y);
  pen.fillStyle = pen.strokeStyle = colorOf(name);
  // A small screen shrinks the arena, but a name must stay readable.
  const size = Math.max(13, (10 * pen.canvas.width) / pen.canvas.clientWidth);
  pen.font = `600 ${size}px system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.fillText(name, 0, -radius - 8);
  for (let i = 0; i < hp; ++i) pen.fillRect(10 * i - 5 * hp + 1, radius + 7, 8, 4);
  pen.rotate(aim);
  pen.scale(radius / 16, radius / 16);
  pen.fill(new Path2D("M 15 0 L -10 10 L -5 0 L -10 -10 Z"));
  pen.globalAlpha = 0.35;
  pen.beginPath();
  pen.arc(0, 0, 16, 0, 2 * Math.PI);
  pen.stroke();
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Bullet} bullet
 */
export function drawBullet(pen, { x, y, aim, owner }) {
  pen.save();
  pen.strokeStyle = colorOf(owner);
  pen.lineWidth = 4;
  pen.lineCap = "round";
  pen.beginPath();
  pen.moveTo(x, y);
  pen.lineTo(x - 14 * Math.cos(aim), y - 14 * Math.sin(aim));
  pen.stroke();
  pen.restore();
}
