import {
  type Creature,
  type Direction,
  type Point,
  type Portal,
  type Skill,
  SkillKind,
  type Terrain,
  type WindUp,
  type World,
} from "troupe-client";
import { namedLook } from "./bosses.js";
import { angles, drawHealth, Effects, Motion } from "./effects.js";
import { grave, type Look, monsterLook, playerLook } from "./figures.js";
import type { Pen } from "./pen.js";
import { type Road, Scenery } from "./scenery.js";
import { buffColor, drawArrow, skillColor } from "./skills.js";
import type { Stage } from "./stage.js";

/** The server does not send other players' speeds, so this one is assumed. */
const usualSpeed = 10;
const leastCellSizeForBars = 12;
const leastCellSizeForNames = 24;
const longestName = 18;

export function lookOf({ monster, name, values }: Creature): Look {
  if (!monster) return playerLook(name, values.class);
  return namedLook(values.look, values.phase) ?? monsterLook(monster.id);
}

/** It cuts between characters, so never through an emoji's two halves. */
export function shorten(text: string, most: number): string {
  const characters = Array.from(text);
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

/** Draws a world, and shows its events as they happen. */
export class WorldPainter {
  readonly motion = new Motion();
  readonly effects = new Effects();
  /** The ground is in shadow, as in a dungeon. */
  isDark = false;
  #scenery?: Scenery;

  constructor(private readonly world: World) {
    const { effects } = this;
    const at = (creature: Creature) => this.motion.placeOf(creature);
    world.on("damage", (creature, amount) => {
      effects.number(at(creature), creature === world.self ? "#ff8a80" : "#ffffff", `${amount}`);
      effects.burst(at(creature), "#ffffff", 0.4);
    });
    world.on("drain", (creature, amount) => {
      // Some buffs do damage in every tick, and that many numbers would hide a crowd.
      if (amount > 1) effects.number(at(creature), "#d3b4ff", `${amount}`, 0.3);
    });
    world.on("heal", (creature, amount) => effects.number(at(creature), "#8af0b0", `+${amount}`));
    world.on("absorb", (creature, amount) =>
      effects.number(at(creature), "#9bd4ff", `(${amount})`),
    );
    world.on("evade", (monster) => effects.number(at(monster), "#d5dde9", "evade", 0.3));
    world.on("cast", (caster, skill, target) => this.#showCast(caster, skill, target));
    world.on("windUp", (_, { skill, x, y }) => {
      const castMs = skill.castTicks * world.tickMs;
      effects.burst({ x, y }, skillColor(world, skill), skill.radius || 0.7, castMs);
    });
    world.on("miss", (caster, skill) => {
      if (skill.kind !== SkillKind.MELEE) effects.number(at(caster), "#d5dde9", "miss", 0.3);
    });
    world.on("die", (creature) => effects.burst({ ...at(creature) }, "#f4f0e6", 0.9));
    world.on("respawn", (creature) => {
      Object.assign(at(creature), { x: creature.x, y: creature.y });
      effects.burst(at(creature), "#bfe6ff", 0.8);
    });
    world.on("level", (creature) => {
      effects.burst(at(creature), "#ffd45e", 1.8);
      effects.number(at(creature), "#ffd45e", `Level ${creature.level}`, 0.5);
    });
    world.on("launch", (projectile, owner) => {
      Object.assign(this.motion.placeOf(projectile), at(owner));
    });
  }

  #currentScenery(): Scenery {
    const { terrain, portals } = this.world;
    if (this.#scenery?.terrain !== terrain) {
      const roads = portals.map((portal) => roadFrom(portal, terrain));
      this.#scenery = new Scenery(terrain, roads);
    }
    return this.#scenery;
  }

  /** Advances the animation by this much time. Returns the creatures that are moving. */
  advance(seconds: number): Set<Creature> {
    const { world, motion } = this;
    for (const projectile of world.projectiles) {
      motion.glide(projectile, projectile.skill?.speed ?? usualSpeed, seconds);
    }
    const glide = (creature: Creature) =>
      creature === world.self
        ? motion.glide(creature, world.speed || usualSpeed, seconds, world.predicted)
        : motion.glide(creature, creature.monster?.speed ?? usualSpeed, seconds);
    return new Set(world.creatures.filter(glide));
  }

  draw(stage: Stage, walking: Set<Creature>, target?: Creature): void {
    const { world, motion } = this;
    const { pen } = stage;
    const atPlaceOf = (thing: Point, draw: () => void) =>
      pen.at(motion.placeOf(thing).x, -motion.placeOf(thing).y, 1, draw);
    const shown = world.creatures.filter((creature) => stage.shows(motion.placeOf(creature)));
    shown.sort((a, b) => motion.placeOf(b).y - motion.placeOf(a).y);

    this.drawGround(stage);
    for (const portal of world.portals) drawPortal(pen, portal, stage.cellSize);
    for (const windUp of world.windUps) drawWindUp(pen, windUp, world.now);
    if (target) atPlaceOf(target, () => pen.ring("#ff6b5e", 0.06, 0, 0.34, 0.48, 0.22));
    for (const one of shown) atPlaceOf(one, () => this.#drawBody(stage, one, walking.has(one)));
    for (const projectile of world.projectiles) {
      atPlaceOf(projectile, () => {
        pen.context.rotate(angles[projectile.facing]);
        drawArrow(pen);
      });
    }
    if (stage.cellSize >= leastCellSizeForBars) {
      for (const one of shown) atPlaceOf(one, () => this.#drawLabel(stage, one));
    }
    this.effects.draw(stage);
  }

  drawGround(stage: Stage): void {
    this.#currentScenery().draw(stage);
    if (!this.isDark) return;
    const { minX, minY, maxX, maxY } = stage.visible;
    stage.pen.box("#1b1238b8", minX, -maxY, maxX - minX, maxY - minY);
  }

  #facingOf(creature: Creature): Direction {
    return creature === this.world.self ? this.world.predicted.facing : creature.facing;
  }

  #drawBody(stage: Stage, creature: Creature, isWalking: boolean): void {
    const { pen } = stage;
    if (creature.state === "dead") {
      if (!creature.monster) stage.stamp(grave, "down");
      return;
    }
    if (creature === this.world.self) pen.ring("#fff3c8d0", 0.045, 0, 0.35, 0.42, 0.18);
    const beat = performance.now() / (isWalking ? 55 : 420) + creature.id;
    pen.context.translate(0, -Math.abs(Math.sin(beat)) * (isWalking ? 0.08 : 0.025));
    // When zoomed out, figures are drawn larger than their cells.
    const look = lookOf(creature);
    const size = look.size ?? 1;
    // A large figure's feet stay on its cell.
    pen.at(0, (1 - size) * 0.38, 1, () =>
      stage.stamp(look, this.#facingOf(creature), size * Math.max(1.1, 12 / stage.cellSize)),
    );
    if (creature.isProtected) pen.ring("#fff3c8", 0.05, 0, -0.1, 0.66);
    creature.buffs.forEach(({ kind }, index) => {
      if (kind.shield > 0)
        pen.oval("#74c3ff38", 0, -0.1, 0.62).ring("#bfe6ff", 0.03, 0, -0.1, 0.62);
      for (const turn of [0, 2.1, 4.2]) {
        const angle = performance.now() / 350 + turn + index;
        pen.oval(buffColor(kind), Math.cos(angle) * 0.42, Math.sin(angle) * 0.16, 0.06);
      }
    });
  }

  #drawLabel({ pen, cellSize }: Stage, creature: Creature): void {
    const { monster, hp, maxHp, displayName, state } = creature;
    if (state === "dead") return;
    if (hp < maxHp) {
      const top = monster ? 0.5 - 1.18 * (lookOf(creature).size ?? 1) : -0.86;
      drawHealth(pen, monster ? "#f4675d" : "#5fe08f", top, hp / maxHp);
    }
    if (monster || cellSize < leastCellSizeForNames) return;
    const short = shorten(displayName, longestName);
    const color = creature === this.world.self ? "#ffe29a" : "#ffffff";
    pen.text(color, Math.max(0.26, 9 / cellSize), 0, hp < maxHp ? -0.95 : -0.8, short);
  }

  #showCast(caster: Creature, skill: Skill, target: Creature | undefined): void {
    const { effects, motion, world } = this;
    const [from, color] = [motion.placeOf(caster), skillColor(world, skill)];
    const castMs = skill.castTicks * world.tickMs;
    if (castMs > 0) {
      effects.add(from, castMs, (pen, t) => drawHealth(pen, color, 0.56, t));
    }
    if (skill.kind === SkillKind.MELEE) effects.swing(from, caster.facing, castMs);
    if (!target) return;
    const [to, flightMs] = [motion.placeOf(target), 160];
    if (target !== caster) effects.bolt(from, to, color, flightMs, Math.max(0, castMs - flightMs));
    effects.burst(to, color, skill.radius || 0.7, castMs);
  }
}

/** From a portal towards the middle of the map, as far as the floor goes. */
function roadFrom({ minX, minY, maxX, maxY }: Portal, terrain: Terrain): Road {
  const start = { x: (minX + maxX) / 2, y: (minY + maxY) / 2 };
  const isTall = maxY - minY >= maxX - minX;
  const inwards = (from: number, min: number, size: number) => (from < min + size / 2 ? 1 : -1);
  const dx = isTall ? inwards(start.x, terrain.minX, terrain.width) : 0;
  const dy = isTall ? 0 : inwards(start.y, terrain.minY, terrain.height);
  const along = (cells: number) => ({ x: start.x + dx * cells, y: start.y + dy * cells });
  const isFloor = ({ x, y }: Point) => terrain.isFloor({ x: Math.round(x), y: Math.round(y) });
  let length = 0;
  while (isFloor(along(length + 3))) ++length;
  return { width: 2.2, points: [start, along(length)] };
}

/** Draws the area that a cast will hit. It fills from the middle until the cast lands. */
function drawWindUp(pen: Pen, { skill, x, y, landsAt }: WindUp, now: number): void {
  const radius = skill.radius + 0.4;
  const done = Math.max(0, 1 - (landsAt - now) / Math.max(1, skill.castTicks));
  pen.at(x, -y, 1, () => {
    pen.oval("#ff4b3e48", 0, 0, radius).oval("#ff4b3e80", 0, 0, radius * done);
    pen.ring("#3a0a08", 0.16, 0, 0, radius).ring("#ff6b5e", 0.09, 0, 0, radius);
    pen.text("#ffd9d4", 0.36, 0, radius - 0.35, skill.name);
  });
}

function drawPortal(pen: Pen, portal: Portal, cellSize: number): void {
  const [rx, ry] = [(portal.maxX - portal.minX + 1) / 2, (portal.maxY - portal.minY + 1) / 2];
  pen.at(portal.minX + rx - 0.5, 0.5 - portal.minY - ry, 1, () => {
    pen.oval("#9d7bff50", 0, 0, rx + 0.25, ry + 0.2).oval("#5b3fc4", 0, 0, rx, ry);
    for (const offset of [0, 1 / 3, 2 / 3]) {
      const t = 1 - ((performance.now() / 1800 + offset) % 1);
      pen.ring(`rgb(200 180 255 / ${t})`, 0.07, 0, 0, rx * t, ry * t);
    }
    pen.ring("#e6dcff", 0.08, 0, 0, rx, ry);
    pen.text("#e6dcff", Math.max(0.32, 10 / cellSize), 0, -ry - 0.35, `To ${portal.destination}`);
  });
}
