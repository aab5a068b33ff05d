import type { Room } from "./kinds.js";
import type { Chat, Reward, Settlement } from "./messages.js";
import type { Refusal } from "./refusal.js";
import type { Untyped } from "./script/types.js";

/** The events of a `Client`, each with the arguments of its listeners. */
export interface ClientEvents {
  /**
   * The player has entered a room, and its mirror is ready. Follows a join, a portal or a login.
   */
  room: [room: Room];
  /** The player has left a room. The reason is a name such as "asked", "portal" or "finished". */
  left: [room: Room, reason: string];
  /** The room now runs on another node. */
  moved: [room: Room];
  chat: [line: Chat];
  /** The player's profile has changed, and the change is stored. */
  reward: [reward: Reward];
  /** A room has ended with a result for the player, as a battle does. */
  settlement: [settlement: Settlement];
  /** An operator has sent a text to all players. */
  announcement: [text: string];
  /** A message from `room:tell`, `room:announce` or the game's backend. */
  message: [name: string, message: Untyped];
  /** An input or a portal was refused. */
  refused: [refusal: Refusal];
  /** A portal was refused. This follows `refused`, and exists because a portal has no promise. */
  portalRefused: [refusal: Refusal];
  /** The connection is lost. `resume` or `end` follows. */
  disconnect: [cause: Refusal];
  resume: [];
  /** The login is over. To play again, connect a new client. */
  end: [cause: Refusal];
}
