import type { ExtensibleEvents } from "../extensible-room.js";
import type { Game, Untyped } from "../script/types.js";
import type { BuffKind, Creature, Projectile, Skill, WindUp } from "./objects.js";

/** Each comes after the mirror has changed. Other creatures that one names may be out of view. */
export interface WorldEvents<G extends Game = Untyped> extends ExtensibleEvents<G> {
  /** Came into view. */
  enter: [creature: Creature];
  /** Left the view or the room. */
  leave: [creature: Creature];
  step: [creature: Creature];
  damage: [creature: Creature, amount: number, by: Creature | undefined];
  /** Lost hp to its buffs. */
  drain: [creature: Creature, amount: number];
  heal: [creature: Creature, amount: number];
  /** Its shields took so much. */
  absorb: [creature: Creature, amount: number];
  /** A blow did nothing to this monster. */
  evade: [monster: Creature, by: Creature | undefined];
  /** It lands `skill.castTicks` later. */
  cast: [caster: Creature, skill: Skill, target: Creature | undefined];
  /** Follows a cast that aims at a cell. */
  windUp: [caster: Creature, windUp: WindUp];
  miss: [caster: Creature, skill: Skill];
  buff: [creature: Creature, kind: BuffKind];
  buffEnd: [creature: Creature, kind: BuffKind];
  die: [creature: Creature, killer: Creature | undefined];
  respawn: [creature: Creature];
  level: [creature: Creature];
  /** The script has changed its `values`. */
  values: [creature: Creature];
  launch: [projectile: Projectile, owner: Creature];
  /** Ended or left the view. */
  vanish: [projectile: Projectile];
}
