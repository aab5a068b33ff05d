import type { ExtensibleEvents } from "../extensible-room.js";
import type { Game, Untyped } from "../script/types.js";
import type { BuffKind, Creature, Projectile, Skill, WindUp } from "./objects.js";

/**
 * The events of a world. Each is emitted after the mirror has changed. An attacker, target or
 * killer is undefined if it is out of view.
 */
export interface WorldEvents<G extends Game = Untyped> extends ExtensibleEvents<G> {
  /** The creature came into view. */
  enter: [creature: Creature];
  /** The creature left the view or the room. */
  leave: [creature: Creature];
  step: [creature: Creature];
  damage: [creature: Creature, amount: number, by: Creature | undefined];
  /** The creature lost hp to its buffs. */
  drain: [creature: Creature, amount: number];
  heal: [creature: Creature, amount: number];
  /** The creature's shields absorbed this much damage. */
  absorb: [creature: Creature, amount: number];
  /** The monster evaded an attack. */
  evade: [monster: Creature, by: Creature | undefined];
  /** A cast has begun. It lands `skill.castTicks` later. */
  cast: [caster: Creature, skill: Skill, target: Creature | undefined];
  /** Follows `cast` if the cast aims at a cell. */
  windUp: [caster: Creature, windUp: WindUp];
  /** A cast landed on nobody. */
  miss: [caster: Creature, skill: Skill];
  buff: [creature: Creature, kind: BuffKind];
  buffEnd: [creature: Creature, kind: BuffKind];
  die: [creature: Creature, killer: Creature | undefined];
  respawn: [creature: Creature];
  level: [creature: Creature];
  /** The script has changed the creature's `values`. */
  values: [creature: Creature];
  launch: [projectile: Projectile, owner: Creature];
  /** The projectile has ended or left the view. */
  vanish: [projectile: Projectile];
}
