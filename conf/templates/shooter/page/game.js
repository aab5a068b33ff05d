// @ts-check
// The player's own ship is predicted, so it responds to the keys at once. Everything else is
// interpolated, and drawn slightly in the past. The rules are in shooter.lua.
import { readInput } from "./controls.js";
import { colorOf, drawBullet, drawShip } from "./draw.js";
import { Client, entries, entry, Refusal } from "./sdk/troupe.js";

/** @typedef {import("./draw.js").Ship} Ship */
/** @typedef {import("./controls.js").Input} Input */
/** @typedef {{ width: number, height: number, radius: number, speed: number }} Rules */
/**
 * @typedef {object} Shooter
 * @property {{ rules: Rules, ships: Record<string, Ship>,
 *   bullets: Record<string, import("./draw.js").Bullet> }} state
 * @property {{ inputs: Input[] }} view
 * @property {{ input(input: Input): null }} handlers
 * @property {{ kill: { killer: string, victim: string } }} messages
 */
/** @typedef {import("./sdk/troupe.js").Room<Shooter>} Room */

/** During a stall, the ship stops once this many inputs are waiting for the room. */
const maxAhead = 30;

const element = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const notify = (text = "") => (element("notice").textContent = text);

/** @param {unknown} error */
function report(error) {
  if (!(error instanceof Refusal)) notify(String(error));
  else if (["unreachable", "connectionLost"].includes(error.reason))
    notify("The server does not answer.");
  else notify(error.message);
}

/**
 * What shooter.lua does with one input.
 * @param {Rules} rules
 * @param {Ship} ship
 * @param {Input} input
 */
function step({ width, height, radius, speed }, ship, { move, fire }) {
  const aim = fire ?? move ?? ship.aim;
  if (move === undefined) return { ...ship, aim };
  const x = Math.max(radius, Math.min(ship.x + speed * Math.cos(move), width - radius));
  const y = Math.max(radius, Math.min(ship.y + speed * Math.sin(move), height - radius));
  return { ...ship, x, y, aim };
}

/**
 * The ship as the room has it, after the inputs that wait there and those that are on their way.
 * @param {Room} room
 * @param {string} me
 */
function predict(room, me) {
  const play = step.bind(null, room.state.rules);
  const ship = entry(room.state.ships, me);
  return ship && room.predict("input", room.view.inputs.reduce(play, ship), play);
}

/** @param {Room} room */
function showScores(room) {
  const ranking = entries(room.state.ships).sort(([, one], [, other]) => other.score - one.score);
  const rows = ranking.map(([name, { score }]) => {
    const row = document.createElement("li");
    row.textContent = `${name}: ${score}`;
    row.style.color = colorOf(name);
    return row;
  });
  element("scores").replaceChildren(...rows);
}

/**
 * @param {Client} client
 * @param {Room} room
 */
function play(client, room) {
  const me = client.account;
  const past = room.interpolate(() => room.state, { angles: ["aim"], maxStep: 50 });
  const update = () => showScores(room);
  room.listen("ships.*.score", { added: update, changed: update, removed: update });
  room.on(
    "message",
    (name, kill) => name === "kill" && notify(`${kill.killer} shot ${kill.victim} down`),
  );
  room.on("change", () => {
    const { width, height } = room.state.rules;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
  });

  let dueAt = 0;
  /** @type {Ship | undefined} The ship before the last input. */
  let before;

  /** @param {number} now */
  function sendInputs(now) {
    for (dueAt = Math.max(dueAt, now - 100); dueAt <= now;) {
      const waiting = room.view.inputs.length;
      before = predict(room, me);
      const input = before && readInput(canvas, before);
      if (input && waiting + room.pending("input").length < maxAhead)
        void room.send("input", input);
      // The room applies only one input a tick, so the page sends a little slower until the queue
      // is empty.
      dueAt += room.tickMs * (waiting > 2 ? 1.2 : 1);
    }
  }

  /** @param {number} now */
  function drawFrame(now) {
    if (client.room !== room) return;
    sendInputs(now);
    const { rules, ships, bullets } = past.value;
    pen.clearRect(0, 0, canvas.width, canvas.height);
    for (const [, bullet] of entries(bullets)) drawBullet(pen, bullet);
    for (const [name, ship] of entries(ships))
      if (name !== me) drawShip(pen, name, ship, rules.radius);

    // The screen is redrawn more often than the room ticks, so the ship's last step is animated.
    const own = predict(room, me);
    if (own && before) {
      const rest = Math.min(1, (dueAt - now) / room.tickMs);
      const [x, y] = [own.x + (before.x - own.x) * rest, own.y + (before.y - own.y) * rest];
      drawShip(pen, me, { ...own, x, y }, rules.radius);
    }
    requestAnimationFrame(drawFrame);
  }
  requestAnimationFrame(drawFrame);
  element("login").hidden = true;
  element("arena").hidden = false;
}

/** @param {string} name */
async function logIn(name) {
  const client = await Client.connect({ url: location.origin.replace("http", "ws"), guest: name });
  client.on("room", (room) => play(client, room));
  client.on("left", (_, reason) => notify(`You are out of the room: ${reason}`));
  client.on("disconnect", () => notify("Reconnecting…"));
  client.on("resume", () => notify());
  client.on("end", report);
  // A player who has reloaded the page still has a ship.
  if (!(await client.rejoin())) await client.join("shooter");
}

element("login").onsubmit = (event) => {
  event.preventDefault();
  logIn(/** @type {HTMLInputElement} */ (element("name")).value).catch(report);
};
