import {
  type Creature,
  type Direction,
  type Point,
  type Skill,
  SkillKind,
  type World,
} from "troupe-client";
import { lookOf } from "../common/art/world-painter.js";
import { directionTo, distance } from "./geometry.js";
import { onKey, slotOf } from "./keys.js";
import type { Walking } from "./walking.js";
import { attempt } from "./feedback.js";

/** How near to a figure's middle a tap must be, in cells. */
const tapRadius = 0.7;
/** A creature that is further away than this is off every screen. */
const cellsInSight = 16;

/** Keeps the player's target, and casts at it. */
export class Aiming {
  /** The target that the player chose. It stays until the player changes it or walks far away. */
  #chosen?: Creature;
  /** The target that the page picked. It is picked again for each cast. */
  #automatic?: Creature;

  constructor(
    private readonly world: World,
    private readonly walking: Walking,
    closed: AbortSignal,
  ) {
    onKey(closed, (event) => this.#press(event));
    const forget = (creature: Creature) => {
      if (creature === this.#chosen) this.#chosen = undefined;
      if (creature === this.#automatic) this.#automatic = undefined;
    };
    world.on("leave", forget);
    world.on("die", forget);
    world.on("frame", () => {
      const chosen = this.#chosen;
      const isFar = chosen && distance(world.predicted, chosen) > cellsInSight;
      if (isFar && !this.#isInReach(chosen)) forget(chosen);
    });
    world.on("damage", (creature, _amount, by) => {
      if (by === world.self && creature.hp > 0 && !this.target) this.#automatic = creature;
    });
  }

  get target(): Creature | undefined {
    const automatic = this.#automatic;
    return this.#chosen ?? (automatic && this.#isInReach(automatic) ? automatic : undefined);
  }

  choose(target: Creature | undefined): void {
    this.#chosen = target;
    this.#automatic = undefined;
  }

  /** The creature, other than the player, that is drawn at this point. */
  creatureAt(point: Point): Creature | undefined {
    return this.#othersAround(point).find((creature) => {
      const { size = 1 } = lookOf(creature);
      const middle = { x: creature.x, y: creature.y + (size - 1) / 2 };
      return distance(middle, point) < tapRadius * size;
    });
  }

  isChosen(creature: Creature): boolean {
    return creature === this.#chosen;
  }

  cast(skill: Skill): void {
    const { world } = this;
    if (world.cooldownMs(skill) > 0) return;
    if (skill.kind !== SkillKind.MELEE && skill.kind !== SkillKind.PROJECTILE) {
      attempt(world.cast(skill, this.#targetFor(skill)));
      return;
    }
    // Only a move turns a player. It does so even if it is refused because the enemy is in the way.
    const [turn, cast] = [this.#turnFor(skill), () => world.cast(skill)];
    attempt(turn ? world.move(turn).then(cast, cast) : cast());
  }

  #press(event: KeyboardEvent): void {
    const skill = this.world.skills[slotOf(event)];
    if (skill) this.cast(skill);
    else if (event.code === "KeyQ") this.#chooseNext();
    else if (event.code === "Escape") this.choose(undefined);
    else return;
    event.preventDefault();
  }

  /**
   * Unless the chosen target suits the skill, a harmful skill aims at the nearest enemy, and a
   * helpful one at the caster.
   */
  #targetFor(skill: Skill): Creature | undefined {
    const chosen = this.#chosen;
    if (!skill.hitsEnemies) {
      return chosen && skill.hitsAllies && !this.#isEnemy(chosen) ? chosen : this.world.self;
    }
    if (chosen && this.#isEnemy(chosen)) return chosen;
    this.#chosen = undefined;
    return (this.#automatic = this.#enemies()[0]);
  }

  /**
   * For a skill that goes straight ahead: the direction in which a standing player must turn to
   * hit.
   */
  #turnFor(skill: Skill): Direction | undefined {
    if (this.walking.isWalking) return undefined;
    const here = this.world.predicted;
    const inLine = this.#enemies().filter(
      (enemy) => (enemy.x === here.x || enemy.y === here.y) && this.#reaches(skill, enemy),
    );
    const chosen = inLine.find((enemy) => this.isChosen(enemy));
    const ways = (chosen ? [chosen] : inLine).map((enemy) => directionTo(here, enemy));
    return ways.includes(here.facing) ? undefined : ways[0];
  }

  #chooseNext(): void {
    const nearest = this.#enemies().slice(0, 5);
    const index = nearest.findIndex((enemy) => enemy === this.target);
    this.choose(nearest[(index + 1) % nearest.length]);
  }

  #isInReach(creature: Creature): boolean {
    return this.world.skills.some((skill) => this.#reaches(skill, creature));
  }

  #reaches(skill: Skill, creature: Creature): boolean {
    const range = skill.kind === SkillKind.MELEE ? 1 : skill.range;
    return distance(this.world.predicted, creature) <= range;
  }

  #isEnemy(creature: Creature): boolean {
    const { self } = this.world;
    return !!self && this.world.areEnemies(self, creature);
  }

  #enemies(): Creature[] {
    return this.#othersAround(this.world.predicted).filter((creature) => this.#isEnemy(creature));
  }

  /** The other living creatures, nearest first. */
  #othersAround(point: Point): Creature[] {
    const { creatures, self } = this.world;
    const living = creatures.filter((creature) => creature !== self && creature.state !== "dead");
    return living.sort((a, b) => distance(a, point) - distance(b, point));
  }
}
