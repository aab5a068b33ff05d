// The messages of schema/protocol.capnp that reach the SDK's users.
import type * as wire from "./generated/protocol.js";
import { type Plain, plain } from "./wire.js";

export type Address = Plain<wire.Address>;
export type Amount = Plain<wire.Amount>;
export type Chat = Plain<wire.Chat>;
export type RoomInfo = Plain<wire.RoomInfo>;
export type RoomList = Plain<wire.RoomList>;
export type Settlement = Plain<wire.Settlement>;

export interface Profile extends Omit<Plain<wire.Profile>, "loadout"> {
  /**
   * The skills and operators that the game's backend allows. If a list is absent, the content
   * decides.
   */
  readonly loadout: Partial<Plain<wire.Loadout>>;
}

export interface Reward {
  /** The amounts are negative for a debit. The list is empty if only the loadout changed. */
  readonly items: readonly Amount[];
  readonly profile: Profile;
}

export function readChat(from: wire.Chat): Chat {
  return { ...plain(from), displayName: from.displayName || from.name };
}

export function readProfile(from: wire.Profile): Profile {
  // Reading an absent list turns it into an empty one, so the loadout is read first.
  const loadout = {
    skills: from.loadout._hasSkills() ? plain(from.loadout.skills) : undefined,
    operators: from.loadout._hasOperators() ? plain(from.loadout.operators) : undefined,
  };
  return { ...plain(from), loadout };
}
