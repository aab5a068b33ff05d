import type { Pointer } from "capnp-es";
import { Input } from "../generated/world.js";
import { checked, type Direction, numberOf, type Point } from "../grid.js";
import type { Receipts } from "../room.js";
import type { Game, Untyped } from "../script/types.js";
import { initAs } from "../wire.js";
import { WorldMirror } from "./mirror.js";
import type { Creature, Skill } from "./objects.js";
import { type Stance, Walker } from "./walker.js";

/** A world as its player sees it, and what the player can do there. */
export class World<G extends Game = Untyped> extends WorldMirror<G> {
  readonly kind = "world";

  readonly #walker: Walker = new Walker(
    this as World,
    (direction) => this.submitPlay((body) => (initAs(Input, body).move = numberOf(direction))),
    () => this.seat.latencyMs(),
  );

  /** @internal */
  override readonly receipts: Receipts = this.#walker;

  /** Where to draw the player: `self`, plus the moves that the server has yet to answer. */
  get predicted(): Stance {
    return this.#walker.stance;
  }

  /** The player's cells per second, after buffs. */
  get speed(): number {
    return this.#walker.speed;
  }

  /** The skills that the player knows. */
  get skills(): Skill[] {
    return [...(this.own?.readyAt.keys() ?? [])].flatMap((id) => this.figures.skills.get(id) ?? []);
  }

  get mana(): number {
    if (!this.own) return 0;
    const { mana, maxMana, manaPerTick, manaTick } = this.own;
    return Math.min(maxMana, mana + manaPerTick * (this.now - manaTick));
  }

  /** How long until the skill's cooldown and the global one are over. */
  cooldownMs(skill: Skill): number {
    const readyAt = this.own?.readyAt.get(skill.id) ?? 0;
    const gcdUntil = skill.gcdTicks > 0 ? (this.own?.gcdUntil ?? 0) : 0;
    return Math.max(0, Math.max(readyAt, gcdUntil) - this.now) * this.tickMs;
  }

  /** One step, sent when it is due. Resolves when the server has made it. */
  move(direction: Direction): Promise<void> {
    return this.#walker.move(checked(direction));
  }

  /** Keeps walking that way, as while a key is held. Call it with nothing to stop. */
  walk(direction?: Direction): void {
    this.#walker.hold(direction && checked(direction));
  }

  /** Resolves when the room has accepted the cast. Takes the objects or their ids. */
  cast(skill: Skill | number, target: Creature | number = 0): Promise<void> {
    return this.submitPlay((body) => {
      const cast = initAs(Input, body)._initCast();
      cast.skill = typeof skill === "number" ? skill : skill.id;
      cast.target = typeof target === "number" ? target : target.id;
    }).taken;
  }

  /** The same for a skill that `aimsAtCell`. */
  castAt(skill: Skill | number, { x, y }: Point): Promise<void> {
    if (![x, y].every((n) => Number.isInteger(n) && Math.abs(n) < 2 ** 15)) {
      throw new RangeError(`(${x}, ${y}) is not a cell`);
    }
    return this.submitPlay((body) => {
      const cast = initAs(Input, body)._initCastAt();
      cast.skill = typeof skill === "number" ? skill : skill.id;
      cast.x = x;
      cast.y = y;
    }).taken;
  }

  protected initInput(body: Pointer): Input {
    return initAs(Input, body);
  }
}
