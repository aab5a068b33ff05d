import type { Pointer } from "capnp-es";
import { Input } from "../generated/world.js";
import { checked, type Direction, numberOf, type Point } from "../grid.js";
import type { InputTracker } from "../room.js";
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
    (direction) => this.submitInput((body) => (initAs(Input, body).move = numberOf(direction))),
    () => this.sender.latencyMs(),
  );

  /** @internal */
  override readonly tracker: InputTracker = this.#walker;

  /** Where to draw the player: `self`, plus the moves that the server has not answered yet. */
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

  /** The player's mana now, including what has regenerated since the last update. */
  get mana(): number {
    if (!this.own) return 0;
    const { mana, maxMana, manaPerTick, manaTick } = this.own;
    return Math.min(maxMana, mana + manaPerTick * (this.now - manaTick));
  }

  /** How long until both the skill's cooldown and the global cooldown are over. */
  cooldownMs(skill: Skill): number {
    const readyAt = this.own?.readyAt.get(skill.id) ?? 0;
    const gcdUntil = skill.gcdTicks > 0 ? (this.own?.gcdUntil ?? 0) : 0;
    return Math.max(0, Math.max(readyAt, gcdUntil) - this.now) * this.tickMs;
  }

  /** Takes one step, as soon as the player's speed allows. Resolves when the server has made it. */
  move(direction: Direction): Promise<void> {
    return this.#walker.move(checked(direction));
  }

  /**
   * Keeps walking in this direction, as while a key is held. Call it without a direction to stop.
   */
  walk(direction?: Direction): void {
    this.#walker.hold(direction && checked(direction));
  }

  /**
   * Casts a skill, and resolves when the room has accepted it. Each argument is an object or its
   * id.
   */
  cast(skill: Skill | number, target: Creature | number = 0): Promise<void> {
    return this.submitInput((body) => {
      const cast = initAs(Input, body)._initCast();
      cast.skill = typeof skill === "number" ? skill : skill.id;
      cast.target = typeof target === "number" ? target : target.id;
    }).accepted;
  }

  /** Like `cast`, but aims at a cell. The skill must have `aimsAtCell`. */
  castAt(skill: Skill | number, { x, y }: Point): Promise<void> {
    if (![x, y].every((n) => Number.isInteger(n) && Math.abs(n) < 2 ** 15)) {
      throw new RangeError(`(${x}, ${y}) is not a cell`);
    }
    return this.submitInput((body) => {
      const cast = initAs(Input, body)._initCastAt();
      cast.skill = typeof skill === "number" ? skill : skill.id;
      cast.x = x;
      cast.y = y;
    }).accepted;
  }

  protected initInput(body: Pointer): Input {
    return initAs(Input, body);
  }
}
