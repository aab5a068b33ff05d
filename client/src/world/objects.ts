// What a world holds, and how each is read from the wire.
import type * as wire from "../generated/world.js";
import { type Direction, directionOf, type Point } from "../grid.js";
import { decodeValue } from "../script/decode.js";
import { newMap } from "../script/tables.js";
import type { Untyped } from "../script/types.js";
import { bytesOf, type Plain } from "../wire.js";

export type WorldScene = Plain<wire.Scene>;
export type Skill = Plain<wire.Scene_Skill>;
export type BuffKind = Plain<wire.Scene_Buff>;
export type MonsterKind = Plain<wire.Scene_Monster>;
export type Portal = Plain<wire.Scene_Portal>;

const states = ["idle", "moving", "skill", "dead"] as const;

export interface Buff {
  readonly kind: BuffKind;
  stacks: number;
  /** The tick at which it ends. */
  expiry: number;
}

/** A cast that is going to land on this cell. */
export interface WindUp extends Point {
  readonly skill: Skill;
  /** The tick at which it lands. */
  readonly landsAt: number;
}

/** A player or a monster. It is the same object for as long as it stays in view. */
export interface Creature {
  readonly id: number;
  /** A player's account, or a monster's name. */
  name: string;
  /**
   * The name to show. It is `name` unless the login token gave another, which need not be unique.
   */
  displayName: string;
  /** Undefined for a player. */
  monster: MonsterKind | undefined;
  x: number;
  y: number;
  facing: Direction;
  state: (typeof states)[number];
  level: number;
  hp: number;
  maxHp: number;
  /** Oldest first. */
  buffs: Buff[];
  /** Players of one team are allies. 0 means no team. */
  team: number;
  /** True while nobody can harm this player. */
  isProtected: boolean;
  /** The creature's casts that will land on a cell. Casts that have landed may still be listed. */
  windUps: WindUp[];
  /** The values that the room's script has set on this creature. */
  values: Readonly<Record<string, Untyped>>;
}

export interface Projectile {
  skill: Skill | undefined;
  x: number;
  y: number;
  readonly facing: Direction;
}

/** What only the player itself is told. Times are ticks. */
export interface Own extends Omit<Plain<wire.Own>, "skills" | "gcdUntil"> {
  /**
   * The tick from which each skill can be cast, by skill id. It lists every skill that the player
   * knows.
   */
  readonly readyAt: Map<number, number>;
  gcdUntil: number;
}

/** A scene's tables, by id. */
export class Figures {
  readonly skills: ReadonlyMap<number, Skill>;
  readonly buffs: ReadonlyMap<number, BuffKind>;
  readonly monsters: ReadonlyMap<number, MonsterKind>;

  constructor(scene?: WorldScene) {
    this.skills = new Map(scene?.skills.map((row) => [row.id, row]));
    this.buffs = new Map(scene?.buffs.map((row) => [row.id, row]));
    this.monsters = new Map(scene?.monsters.map((row) => [row.id, row]));
  }
}

export function stateOf(number: number): Creature["state"] {
  return states[number] ?? "idle";
}

export function readCreature(from: wire.Creature, figures: Figures, tick: number): Creature {
  const monster = figures.monsters.get(from.monster);
  const name = monster?.name ?? from.name;
  const readBuff = ({ buff, stacks, ticksLeft }: wire.Creature_Buff): Buff[] => {
    const kind = figures.buffs.get(buff);
    return kind ? [{ kind, stacks, expiry: tick + ticksLeft }] : [];
  };
  const readWindUp = ({ skill: id, x, y, ticksLeft }: wire.Creature_WindUp): WindUp[] => {
    const skill = figures.skills.get(id);
    return skill ? [{ skill, x, y, landsAt: tick + ticksLeft }] : [];
  };
  return {
    id: from.id,
    name,
    displayName: from.displayName || name,
    monster,
    x: from.x,
    y: from.y,
    facing: directionOf(from.facing),
    state: stateOf(from.state),
    level: from.level,
    hp: from.hp,
    maxHp: from.maxHp,
    buffs: from._hasBuffs() ? from.buffs.flatMap(readBuff) : [],
    team: from.team,
    isProtected: from.isProtected,
    windUps: from._hasWindUps() ? from.windUps.flatMap(readWindUp) : [],
    values: readValues(from),
  };
}

export function readValues(from: wire.Creature | wire.Values): Creature["values"] {
  const values = from._hasValues() ? decodeValue(bytesOf(from.values)) : null;
  return Object.assign(newMap(), values);
}

export function readProjectile(from: wire.Projectile, figures: Figures): Projectile {
  const skill = figures.skills.get(from.skill);
  return { skill, x: from.x, y: from.y, facing: directionOf(from.facing) };
}

export function readOwn({ skills, ...own }: Plain<wire.Own>): Own {
  return { ...own, readyAt: new Map(skills.map((known) => [known.skill, known.readyAt])) };
}
