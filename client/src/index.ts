export { Client, type ClientOptions, type JoinOptions } from "./client.js";
export type { ClientEvents } from "./client-events.js";
export type { Credentials } from "./connection.js";
export type { Room } from "./kinds.js";
export type { Amount, Chat, Profile, Reward, RoomInfo, RoomList, Settlement } from "./messages.js";
export { Refusal } from "./refusal.js";
export { type Direction, directions, neighbour, offsets, type Point, Terrain } from "./grid.js";

export { ScriptRoom } from "./script/script-room.js";
export type { RoomEvents } from "./room.js";
export type { Interpolated, InterpolationOptions } from "./script/interpolation.js";
export type { PathListener } from "./script/paths.js";
export { entries, entry } from "./script/tables.js";
export type { Game, Path } from "./script/types.js";

export { World } from "./world/world.js";
export type { WorldEvents } from "./world/events.js";
export type {
  Buff,
  BuffKind,
  Creature,
  MonsterKind,
  Own,
  Portal,
  Projectile,
  Skill,
  WindUp,
} from "./world/objects.js";
export type { Stance } from "./world/walker.js";
export { Scene_Skill_Kind as SkillKind } from "./generated/world.js";

export * from "./battle/battle.js";
export { Scene_Shape as RangeShape } from "./generated/battle.js";

export { CustomRoom } from "./custom-room.js";
export { Spectator } from "./spectator.js";
export { initAs, readAs } from "./wire.js";
/** The runtime of the classes that `troupe-schema` generates. */
export * as capnp from "./capnp.js";
