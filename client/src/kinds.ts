import { Battle } from "./battle/battle.js";
import { CustomRoom } from "./custom-room.js";
import type { RoomInfo } from "./messages.js";
import type { Seat } from "./room.js";
import { ScriptRoom } from "./script/script-room.js";
import type { Game, Untyped } from "./script/types.js";
import { World } from "./world/world.js";

/** Tell them apart by `kind`. */
export type Room<G extends Game = Untyped> = ScriptRoom<G> | World<G> | Battle<G> | CustomRoom<G>;

export function makeRoom(info: RoomInfo, seat: Seat): Room {
  if (info.kind === "script") return new ScriptRoom(info, seat);
  if (info.kind === "world") return new World(info, seat);
  return info.kind === "battle" ? new Battle(info, seat) : new CustomRoom(info, seat);
}
