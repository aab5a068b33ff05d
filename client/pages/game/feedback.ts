import { type Amount, type Client, entry, Refusal } from "troupe-client";
import { count, toast } from "../common/widgets.js";
import { waitFor } from "./waits.js";

const sentences: Record<string, string> = {
  alreadyInParty: "One player can be in only one party",
  alreadyInRoom: "You are in that room already",
  alreadyQueued: "You are in the queue already",
  answerLost: "The answer was lost on the way. Check whether it worked",
  badChat: "A line of chat is plain text, and not too long",
  badName: "That name is empty or too long. It may have 64 bytes",
  badOffer: "An offer needs some gold or an item",
  badToken: "That token is expired or wrongly signed",
  banned: "You are banned from this server",
  battleOver: "The battle is over",
  busy: "The server is too busy. Try again in a moment",
  classChosen: "You have a class already",
  connectionLost: "The connection to the server was lost",
  copiesNotAllowed: "Everyone shares this world: join it by its name",
  dead: "You are dead",
  draining: "The server is shutting down",
  globalCooldown: "That is not ready yet",
  guestsNotAllowed: "This server takes no guests: log in with a token",
  insufficientBalance: "You cannot afford that",
  issuerUnavailable: "The server cannot check your token now. Try again in a moment",
  kicked: "An operator removed you",
  muted: "An operator has muted you",
  nameTaken: "That name belongs to another player",
  nodeLost: "The server has failed",
  noLineOfSight: "Something is in the way",
  noRoomHost: "No server can open a room now. Try again in a moment",
  noSuchOffer: "That offer was changed or withdrawn",
  noSuchPlayer: "That player is not here",
  noSuchRoom: "That room is gone",
  noTarget: "There is nobody to aim at",
  notBought: "The merchant does not want that",
  notDeployable: "Operators cannot stand there",
  notEnoughCost: "You need more cost for that operator",
  notEnoughMana: "You need more mana",
  notInParty: "You are in no party",
  notInRoom: "You are not in the room",
  notInvited: "That invitation is no longer open",
  notOwned: "You do not have that",
  notQueued: "You are not in the queue",
  notSold: "The merchant does not sell that",
  occupied: "An operator stands there already",
  onCooldown: "That is not ready yet",
  operatorLimit: "No more operators may be deployed",
  outcomeUnknown: "No answer came in time. Check whether it worked",
  outOfRange: "The target is too far away",
  partyFull: "The party is full",
  portalRequired: "Only a portal leads there",
  questDone: "You have had that reward",
  questTaken: "You have that quest already",
  questUnfinished: "The quest is not finished yet",
  queuedTooSoon: "Wait a moment before you queue again",
  replaced: "You logged in somewhere else",
  requestPending: "Your last request is still under way",
  resumeExpired: "You were away for too long",
  rewound: "The server went back in time, so that was undone",
  roomClosed: "An operator closed the room",
  roomFailed: "The room has failed",
  roomFull: "The room is full",
  roomLocked: "The room takes no more players",
  roomUnreachable: "The room does not answer",
  seatLost: "You lost your place in the room",
  storeUnavailable: "The server cannot reach its database. Try again in a moment",
  serviceFailed: "That part of the game has failed. Try again in a moment",
  stunned: "You are stunned",
  ticketRequired: "That room needs a ticket",
  timedOut: "You were away for too long",
  tooManyCalls: "You are asking too fast",
  tooManyChats: "You are chatting too fast",
  tooManyInvitations: "You are inviting too fast",
  tooManyRooms: "You have opened too many rooms",
  unmatched: "No match could be made. Queue again in a moment",
  unreachable: "The server does not answer",
  unreadable: "This page does not understand the server. Reload it",
  wrongTarget: "That skill cannot hit this target",
  wrongVersion: "This page does not understand the server. Reload it",
};

/** These reasons need no message, because the player sees the screen change. */
const departures = ["asked", "closed", "finished", "portal", "summoned"];

/** A reason in words: "tooManyCasts" is "Too many casts". A game's own sentence stays as it is. */
export function phrase(reason: string): string {
  if (!/^[a-z][A-Za-z]*$/.test(reason)) return reason;
  const words = reason.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return entry(sentences, reason) ?? words.charAt(0).toUpperCase() + words.slice(1);
}

/** Only a ban's detail is written for players. The others name addresses and settings. */
export function explain(error: unknown): string {
  if (!(error instanceof Refusal)) return String(error);
  const { reason, detail } = error;
  if (departures.includes(reason)) return "You left the room first";
  return reason === "banned" && detail ? `${phrase(reason)}: ${detail}` : phrase(reason);
}

/** Tells the player if the action takes long or fails. `wait` is a text to show at once. */
export function attempt(action: Promise<unknown>, wait?: string): void {
  waitFor(action, wait).catch((error: unknown) => {
    const hasLeft = error instanceof Refusal && departures.includes(error.reason);
    if (!hasLeft) toast(explain(error), "bad");
  });
}

/** Services know only accounts. For a player in view, the room knows the display name. */
export function displayNameOf({ room }: Client, account: string): string {
  const creatures = room?.kind === "world" ? room.creatures : [];
  return (
    creatures.find(({ name, monster }) => !monster && name === account)?.displayName ?? account
  );
}

export const newLevel = (level: number): string => `You reached level ${level}`;

export function gain({ name, amount }: Amount): string {
  return `${amount < 0 ? "" : "+"}${count(amount)} ${name}`;
}
