// @ts-check
// The page shows the room's state and sends the player's choices. The rules are in cards.lua.
import { Client, entries, Refusal } from "./sdk/troupe.js";

/**
 * @typedef {object} Cards
 * @property {{ hands?: Record<string, number>, deck?: number, top?: string, turn?: string,
 *   turn_ends?: number }} state
 * @property {{ hand: string[] }} view
 * @property {{ play(index: number): null, draw(): null }} handlers
 * @property {{ too_slow: string }} messages
 */
/** @typedef {import("./sdk/troupe.js").Room<Cards>} Room */

/** @type {Record<string, string>} */
const suits = { clubs: "♣", diamonds: "♦", hearts: "♥", spades: "♠" };
/** @type {Record<string, string>} */
const reasons = {
  connectionLost: "The connection to the server was lost.",
  doesNotMatch: "That card does not match.",
  notYourTurn: "It is not your turn.",
  unreachable: "The server does not answer.",
};

const element = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));

/** Players' names are in some of these texts, so they are never read as HTML. */
const write = (/** @type {string} */ id, text = "") => (element(id).textContent = text);

/** @param {unknown} error */
function report(error) {
  write(
    "notice",
    error instanceof Refusal ? (reasons[error.reason] ?? error.message) : String(error),
  );
}

/**
 * @param {string} [card] Such as "Q of hearts". Without one, it shows the back.
 * @param {() => void} [onClick]
 */
function makeCard(card, onClick) {
  const [rank, suit = "back"] = card?.split(" of ") ?? [];
  const button = document.createElement("button");
  button.className = `card ${suit}`;
  button.textContent = card ? `${rank}\n${suits[suit]}` : "";
  button.ariaLabel = card ?? "A hidden card";
  button.disabled = !onClick;
  button.onclick = onClick ?? null;
  return button;
}

/**
 * @param {Room} room
 * @param {string} me
 */
function draw(room, me) {
  const { hands, deck, top, turn, turn_ends: turnEnds = 0 } = room.state;
  const [rival = "", count = 0] = entries(hands).find(([name]) => name !== me) ?? [];
  const play = (/** @type {number} */ index) => () => room.send("play", index + 1);
  write("rival", rival);
  write("deck", String(deck));
  write("notice");
  if (turn) write("status", turn === me ? "Your turn" : `${turn} is thinking`);
  else write("status", "Waiting for a second player. Open this page in another tab.");
  element("piles").hidden = element("clock").hidden = !turn;
  element("deck").toggleAttribute("disabled", turn !== me);
  element("top").replaceChildren(makeCard(top));
  element("rival-hand").replaceChildren(...Array.from({ length: count }, () => makeCard()));
  element("hand").replaceChildren(
    ...room.view.hand.map((card, index) => makeCard(card, turn === me ? play(index) : undefined)),
  );
  element("clock").setAttribute("max", String(turnEnds - room.tick * room.tickMs));
}

/**
 * @param {Room} room
 * @param {string} me
 */
function sitDown(room, me) {
  room.on("change", () => draw(room, me));
  room.on("message", (name, who) => {
    if (name === "too_slow") write("notice", `${who} took too long, and drew a card.`);
  });
  element("deck").onclick = () => room.send("draw");
  element("login").hidden = element("again").hidden = true;
  element("table").hidden = false;
}

/** @param {string} name */
async function logIn(name) {
  const client = await Client.connect({ url: location.origin.replace("http", "ws"), guest: name });
  client.on("room", (room) => sitDown(room, client.account));
  client.on("refused", report);
  client.on("disconnect", () => write("notice", "Reconnecting…"));
  client.on("resume", () => write("notice"));
  client.on("end", report);
  client.on("settlement", ({ result }) => {
    write("status", result === client.account ? "You win!" : `${result} wins.`);
  });
  client.on("left", () => {
    for (const card of document.querySelectorAll(".card")) card.toggleAttribute("disabled", true);
    element("clock").hidden = true;
    element("again").hidden = false;
  });
  element("again").onclick = () => client.join("cards").catch(report);
  setInterval(() => {
    /** @type {Room | undefined} */
    const room = client.room;
    const msLeft = room ? (room.state.turn_ends ?? 0) - room.now * room.tickMs : 0;
    element("clock").setAttribute("value", String(msLeft));
  }, 100);

  // A player who has reloaded the page still has a seat.
  if (!(await client.rejoin())) await client.join("cards");
}

element("login").onsubmit = (event) => {
  event.preventDefault();
  logIn(/** @type {HTMLInputElement} */ (element("name")).value).catch(report);
};
