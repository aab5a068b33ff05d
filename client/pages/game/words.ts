import { type Amount, Refusal } from "troupe-client";
import { count, toast } from "../common/widgets.js";

const sentences: Partial<Record<string, string>> = {
  alreadyInParty: "One player can be in only one party",
  alreadyQueued: "You are in the queue already",
  badChat: "A line of chat is plain text of up to 200 characters",
  badName: "A name is one line of up to 64 bytes",
  badOffer: "An offer needs some gold or an item",
  badToken: "That token is expired or wrongly signed",
  busy: "The server is too busy. Try again in a moment",
  classChosen: "You have a class already",
  copiesNotAllowed: "Everyone shares this world: join it by its name",
  dead: "You are dead",
  guestsNotAllowed: "This server takes no guests: log in with a token",
  insufficientBalance: "You cannot afford that",
  kicked: "An operator removed you",
  muted: "An operator has muted you",
  noSuchOffer: "That offer was changed or withdrawn",
  noSuchPlayer: "That player is not here",
  notBought: "The merchant does not want that",
  notDeployable: "Operators cannot stand there",
  notInParty: "You are in no party",
  notInvited: "That invitation is no longer open",
  notOwned: "You do not have that",
  notQueued: "You are not in the queue",
  notSold: "The merchant does not sell that",
  onCooldown: "That is not ready yet",
  operatorLimit: "No more operators may be deployed",
  partyFull: "The party is full",
  portalRequired: "Only a portal leads there",
  questDone: "You have had that reward",
  questTaken: "You have that quest already",
  questUnfinished: "The quest is not finished yet",
  replaced: "You logged in somewhere else",
  resumeExpired: "You were away for too long",
  rewound: "The server went back in time, so that was undone",
  tooManyChats: "You are chatting too fast",
  tooManyInvitations: "You are inviting too fast",
  unmatched: "No match could be made. Queue again in a moment",
  unreachable: "The server does not answer",
};

/** A reason in words: "outOfRange" is "Out of range". */
export function phrase(reason: string): string {
  const words = reason.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return sentences[reason] ?? words.charAt(0).toUpperCase() + words.slice(1);
}

export function explain(error: unknown): string {
  if (!(error instanceof Refusal)) return String(error);
  const hasSentence = error.reason in sentences;
  return error.detail && !hasSentence
    ? `${phrase(error.reason)}: ${error.detail}`
    : phrase(error.reason);
}

/** Tells the player if it fails. */
export function attempt(action: Promise<unknown>): void {
  action.catch((error: unknown) => toast(explain(error), "bad"));
}

export function gain({ name, amount }: Amount): string {
  return `${amount < 0 ? "" : "+"}${count(amount)} ${name}`;
}
