import type { Pointer } from "capnp-es";
import { ExtensibleRoom } from "../extensible-room.js";
import * as wire from "../generated/world.js";
import { directionOf, offsets, type Point, Terrain } from "../grid.js";
import { reuse } from "../script/tables.js";
import type { Game, Untyped } from "../script/types.js";
import { plain, readAs } from "../wire.js";
import type { WorldEvents } from "./events.js";
import {
  type Creature,
  Figures,
  type Own,
  type Portal,
  type Projectile,
  readCreature,
  readOwn,
  readProjectile,
  readValues,
  stateOf,
  type WindUp,
} from "./objects.js";
import { forEachHandle, EventCursor } from "./event-cursor.js";

const Which = wire.Event_Which;

/** The client's copy of what the player sees of a world. docs/reference/frames.md has the rules. */
export abstract class WorldMirror<G extends Game = Untyped> extends ExtensibleRoom<
  WorldEvents<G>,
  G
> {
  terrain = new Terrain();
  /** The skills, buffs and monsters of the scene, by id. */
  figures = new Figures();
  portals: readonly Portal[] = [];
  /** Whether players can hurt each other. */
  pvp = false;
  /** What only this player is told. Undefined for a spectator. */
  own?: Own;

  readonly #creatures = new Map<number, Creature>();
  readonly #projectiles = new Map<number, Projectile>();

  /** The player's own creature, as the server last reported it. */
  get self(): Creature | undefined {
    return this.own && this.#creatures.get(this.own.handle);
  }

  /** All creatures in view, including dead ones. */
  get creatures(): Creature[] {
    return [...this.#creatures.values()];
  }

  /** The casts of creatures in view that are going to land on a cell. */
  get windUps(): WindUp[] {
    const now = this.now;
    return this.creatures.flatMap(({ windUps }) => windUps.filter(({ landsAt }) => landsAt > now));
  }

  /** Whether the two creatures are on different sides. */
  areEnemies(one: Creature, other: Creature): boolean {
    if (one.monster ?? other.monster) return !(one.monster && other.monster);
    return one !== other && this.pvp && (one.team === 0 || one.team !== other.team);
  }

  get projectiles(): Projectile[] {
    return [...this.#projectiles.values()];
  }

  protected applyScene(body: Pointer): void {
    const from = readAs(wire.Scene, body);
    this.applyExtension("scene", from.extension);
    const scene = plain(from);
    this.terrain = new Terrain(scene.terrain);
    this.figures = new Figures(scene);
    this.portals = scene.portals;
    this.pvp = scene.pvp;
  }

  protected applySnapshot(body: Pointer): void {
    const snapshot = readAs(wire.Snapshot, body);
    this.applyScriptAndExtension("snapshot", snapshot);
    const gone = new Map(this.creatures.map((creature) => [creature.id, creature]));
    const entered: Creature[] = [];
    this.#creatures.clear();
    this.#projectiles.clear();
    for (const from of snapshot.creatures) {
      const fresh = readCreature(from, this.figures, this.tick);
      const known = gone.get(fresh.id);
      this.#creatures.set(from.handle, known ? Object.assign(known, fresh) : fresh);
      if (!gone.delete(fresh.id)) entered.push(fresh);
    }
    this.#addProjectiles(snapshot.projectiles);
    this.own = snapshot._hasOwn() ? readOwn(plain(snapshot.own)) : undefined;
    for (const creature of gone.values()) this.emit("leave", creature);
    for (const creature of entered) this.emit("enter", creature);
  }

  protected applyFrame(body: Pointer): void {
    const frame = readAs(wire.Frame, body);
    this.applyScriptAndExtension("frame", frame);
    if (frame._hasDrains()) for (const drain of frame.drains) this.#applyDrain(drain);
    if (frame._hasEvents()) {
      for (const cursor = new EventCursor(frame.events); cursor.next();) this.#applyEvent(cursor);
    }
    if (frame._hasCreatures()) for (const from of frame.creatures) this.#addCreature(from);
    if (frame._hasValues()) for (const from of frame.values) this.#applyValues(from);
    if (frame._hasProjectiles()) this.#addProjectiles(frame.projectiles);
    if (frame._hasOwn()) this.own = readOwn(plain(frame.own));
  }

  #addCreature(from: wire.Creature): void {
    const { handle } = from;
    const fresh = readCreature(from, this.figures, this.tick);
    const known = this.#creatures.get(handle);
    if (known?.id === fresh.id) {
      const hasNewLevel = fresh.level > known.level;
      const values = reuse(known.values, fresh.values);
      const hasNewValues = values !== known.values;
      Object.assign(known, fresh, { values });
      if (hasNewLevel) this.emit("level", known);
      if (hasNewValues) this.emit("values", known);
      return;
    }
    this.#creatures.set(handle, fresh);
    if (known) this.emit("leave", known);
    this.emit("enter", fresh);
  }

  #applyValues(from: wire.Values): void {
    const creature = this.#creatures.get(from.who);
    if (!creature) return;
    creature.values = readValues(from);
    this.emit("values", creature);
  }

  #addProjectiles(projectiles: Iterable<wire.Projectile>): void {
    for (const from of projectiles) {
      this.#projectiles.set(from.handle, readProjectile(from, this.figures));
    }
  }

  #applyDrain({ amount, who }: wire.Drain): void {
    forEachHandle(who, (handle) => {
      const creature = this.#creatures.get(handle);
      if (!creature) return;
      creature.hp = Math.max(0, creature.hp - amount);
      this.emit("drain", creature, amount);
    });
  }

  #applyEvent(event: EventCursor): void {
    const { which, who } = event;
    if (which === Which.FLY || which === Which.VANISH || which === Which.CARRY) {
      const projectile = this.#projectiles.get(who);
      if (projectile) this.#applyToProjectile(event, projectile);
    } else {
      const creature = this.#creatures.get(who);
      if (creature) this.#applyToCreature(event, creature);
    }
  }

  #applyToProjectile(event: EventCursor, projectile: Projectile): void {
    if (event.which === Which.FLY) {
      advance(projectile);
    } else if (event.which === Which.CARRY) {
      projectile.skill = this.figures.skills.get(event.value);
    } else {
      this.#projectiles.delete(event.who);
      this.emit("vanish", projectile);
    }
  }

  #applyToCreature(event: EventCursor, creature: Creature): void {
    switch (event.which) {
      case Which.STEP_UP:
      case Which.STEP_DOWN:
      case Which.STEP_LEFT:
      case Which.STEP_RIGHT:
        creature.facing = directionOf(event.which - Which.STEP_UP);
        advance(creature);
        this.emit("step", creature);
        break;
      case Which.TURN:
        creature.facing = directionOf(event.first);
        break;
      case Which.STATE:
        creature.state = stateOf(event.first);
        break;
      case Which.HIT:
        this.#hurt(creature, event.second, this.#creatures.get(event.first));
        break;
      case Which.DAMAGE:
        this.#hurt(creature, event.value, undefined);
        break;
      case Which.HEAL:
        creature.hp += event.value;
        this.emit("heal", creature, event.value);
        break;
      case Which.ABSORB:
        this.emit("absorb", creature, event.value);
        break;
      case Which.EVADE:
        this.emit("evade", creature, this.#creatures.get(event.first));
        break;
      case Which.PROTECT:
      case Which.UNPROTECT:
        creature.isProtected = event.which === Which.PROTECT;
        break;
      case Which.CAST:
      case Which.MISS:
        this.#applySkill(event, creature);
        break;
      case Which.BUFF:
      case Which.BUFF_END:
        this.#applyBuff(event, creature);
        break;
      case Which.DIE:
        creature.state = "dead";
        creature.buffs = [];
        creature.windUps = [];
        creature.isProtected = false;
        this.emit("die", creature, this.#creatures.get(event.first));
        break;
      case Which.RESPAWN:
        this.#respawn(creature, this.#cellOf(event));
        break;
      case Which.LEAVE:
        if (creature === this.self) break;
        this.#creatures.delete(event.who);
        this.emit("leave", creature);
        break;
      case Which.LAUNCH:
        this.#launch(event, creature);
        break;
    }
  }

  #hurt(creature: Creature, amount: number, by: Creature | undefined): void {
    creature.hp = Math.max(0, creature.hp - amount);
    this.emit("damage", creature, amount, by);
  }

  #applySkill(event: EventCursor, caster: Creature): void {
    const skill = this.figures.skills.get(event.value);
    if (!skill) return;
    if (event.which === Which.MISS) {
      this.emit("miss", caster, skill);
      return;
    }
    if (this.own?.handle === event.who) {
      if (skill.cooldownTicks > 0) this.own.readyAt.set(skill.id, this.tick + skill.cooldownTicks);
      if (skill.gcdTicks > 0) this.own.gcdUntil = this.tick + skill.gcdTicks;
    }
    const target = event.nextIf(Which.AIM) ? this.#creatures.get(event.first) : undefined;
    this.emit("cast", caster, skill, target);
    if (!event.nextIf(Which.AIM_CELL)) return;
    const windUp = { ...this.#cellOf(event), skill, landsAt: this.tick + skill.castTicks };
    caster.windUps = [...caster.windUps, windUp].filter(({ landsAt }) => landsAt > this.tick);
    this.emit("windUp", caster, windUp);
  }

  #cellOf({ first: column, second: row }: EventCursor): Point {
    return { x: this.terrain.minX + column, y: this.terrain.minY + row };
  }

  #applyBuff(event: EventCursor, creature: Creature): void {
    const kind = this.figures.buffs.get(event.value);
    if (!kind) return;
    if (event.which === Which.BUFF_END) {
      creature.buffs = creature.buffs.filter((buff) => buff.kind.id !== kind.id);
      this.emit("buffEnd", creature, kind);
      return;
    }
    let buff = creature.buffs.find((held) => held.kind.id === kind.id);
    if (!buff) creature.buffs.push((buff = { kind, stacks: 0, expiry: 0 }));
    buff.stacks = Math.min(buff.stacks + 1, kind.maxStacks);
    buff.expiry = this.tick + kind.durationTicks;
    this.emit("buff", creature, kind);
  }

  #respawn(creature: Creature, { x, y }: Point): void {
    creature.x = x;
    creature.y = y;
    creature.hp = creature.maxHp;
    creature.state = "idle";
    creature.facing = "down";
    this.emit("respawn", creature);
  }

  #launch(event: EventCursor, owner: Creature): void {
    const projectile: Projectile = {
      skill: undefined,
      x: owner.x,
      y: owner.y,
      facing: owner.facing,
    };
    this.#projectiles.set(event.first, projectile);
    if (event.nextIf(Which.CARRY)) this.#applyToProjectile(event, projectile);
    this.emit("launch", projectile, owner);
  }
}

function advance(mover: Creature | Projectile): void {
  const { x, y } = offsets[mover.facing];
  mover.x += x;
  mover.y += y;
}
