import { Battle } from "./battle/battle.js";
import { CustomRoom } from "./custom-room.js";
import type { RoomInfo } from "./messages.js";
import type { InputSender } from "./room.js";
import { ScriptRoom } from "./script/script-room.js";
import type { Game, Untyped } from "./script/types.js";
import { World } from "./world/world.js";

/** A room of any kind. Check `kind` to narrow the type. */
export type Room<G extends Game = Untyped> = ScriptRoom<G> | World<G> | Battle<G> | CustomRoom<G>;

export function makeRoom(info: RoomInfo, sender: InputSender): Room {
  if (info.kind === "script") return new ScriptRoom(info, sender);
  if (info.kind === "world") return new World(info, sender);
  return info.kind === "battle" ? new Battle(info, sender) : new CustomRoom(info, sender);
}
