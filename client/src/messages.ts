// The messages of schema/protocol.capnp that reach the SDK's users.
import type * as wire from "./generated/protocol.js";
import type { Plain } from "./wire.js";

export type Amount = Plain<wire.Amount>;
export type Chat = Plain<wire.Chat>;
export type Profile = Plain<wire.Profile>;
export type Reward = Plain<wire.Reward>;
export type RoomInfo = Plain<wire.RoomInfo>;
export type RoomList = Plain<wire.RoomList>;
export type Settlement = Plain<wire.Settlement>;
export type Welcome = Plain<wire.Welcome>;
