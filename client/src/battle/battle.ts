import type { Pointer } from "capnp-es";
import { type ExtensibleEvents, ExtensibleRoom } from "../extensible-room.js";
import * as wire from "../generated/battle.js";
import { type Direction, directionOf, numberOf, type Point, Terrain } from "../grid.js";
import type { Game, Untyped } from "../script/types.js";
import { initAs, type Plain, plain, readAs } from "../wire.js";

export type BattleScene = Plain<wire.Scene>;
export type OperatorKind = Plain<wire.Scene_OperatorKind>;
export type EnemyKind = Plain<wire.Scene_EnemyKind>;

/** An operator or an enemy. It is the same object for as long as it is on the field. */
export interface Unit<Kind> extends Point {
  readonly id: number;
  readonly kind: Kind;
  readonly hp: number;
}

export type Enemy = Unit<EnemyKind>;

export interface Operator extends Unit<OperatorKind> {
  readonly facing: Direction;
}

export interface BattleEvents<G extends Game = Untyped> extends ExtensibleEvents<G> {
  deploy: [operator: Operator];
  retreat: [operator: Operator];
  /** Enemies killed an operator. */
  fall: [operator: Operator];
  /** A unit that is still on the field lost hp. */
  damage: [unit: Enemy | Operator, amount: number];
  /** An enemy was killed. It is undefined if it appeared and died within one tick. */
  kill: [enemy: Enemy | undefined];
  /** An enemy reached the base. */
  leak: [enemy: Enemy | undefined];
}

/** A battle as its player sees it, and what the player can do there. */
export class Battle<G extends Game = Untyped> extends ExtensibleRoom<BattleEvents<G>, G> {
  readonly kind = "battle";

  /** The level's paths, deploy rows, kinds of units and limits. */
  scene!: BattleScene;
  terrain = new Terrain();
  /** The points that the player can spend on operators. */
  cost = 0;
  baseHp = 0;
  enemiesToCome = 0;
  operators: readonly Operator[] = [];
  enemies: readonly Enemy[] = [];

  /** Whether operators can stand on this cell, occupied or not. */
  isDeployable(cell: Point): boolean {
    return this.scene.deployRows.includes(cell.y) && this.terrain.isFloor(cell);
  }

  /**
   * Deploys an operator, and resolves when it is on the field. The default kind is the scene's
   * first.
   */
  deploy(cell: Point, facing: Direction, kind: OperatorKind | number = 0): Promise<void> {
    return this.submitInput((body) => {
      const deploy = initAs(wire.Input, body)._initDeploy();
      deploy.x = cell.x;
      deploy.y = cell.y;
      deploy.facing = numberOf(facing);
      deploy.kind = typeof kind === "number" ? kind : kind.id;
    }).accepted;
  }

  /** Takes an operator off the field, which refunds a part of its cost. */
  retreat(operator: Operator): Promise<void> {
    return this.submitInput((body) => (initAs(wire.Input, body).retreat = operator.id)).accepted;
  }

  protected initInput(body: Pointer): wire.Input {
    return initAs(wire.Input, body);
  }

  protected applyScene(body: Pointer): void {
    const scene = readAs(wire.Scene, body);
    this.applyExtension("scene", scene.extension);
    this.scene = plain(scene);
    this.terrain = new Terrain(this.scene.terrain);
  }

  protected applySnapshot(body: Pointer): void {
    const snapshot = readAs(wire.Snapshot, body);
    this.applyScriptAndExtension("snapshot", snapshot);
    this.#replaceState(snapshot);
  }

  protected applyFrame(body: Pointer): void {
    const frame = readAs(wire.Frame, body);
    this.applyScriptAndExtension("frame", frame);
    const { operators, enemies } = this;
    const hpBefore = new Map([...operators, ...enemies].map((unit) => [unit, unit.hp]));
    this.#replaceState(frame.state);

    for (const [unit, hp] of hpBefore) if (unit.hp < hp) this.emit("damage", unit, hp - unit.hp);
    if (!frame._hasEvents()) return;
    for (const { kind, id } of frame.events) {
      const operator = [...operators, ...this.operators].find((unit) => unit.id === id);
      const enemy = enemies.find((unit) => unit.id === id);
      if (kind === wire.Event_Kind.KILL) this.emit("kill", enemy);
      if (kind === wire.Event_Kind.LEAK) this.emit("leak", enemy);
      if (operator && kind === wire.Event_Kind.DEPLOY) this.emit("deploy", operator);
      if (operator && kind === wire.Event_Kind.RETREAT) this.emit("retreat", operator);
      if (operator && kind === wire.Event_Kind.FALL) this.emit("fall", operator);
    }
  }

  #replaceState(state: wire.Snapshot): void {
    this.cost = state.cost;
    this.baseHp = state.baseHp;
    this.enemiesToCome = state.enemiesToCome;
    this.enemies = updateInPlace(
      this.enemies,
      state.enemies.flatMap((from) => readUnit(from, this.scene.enemies)),
    );
    this.operators = updateInPlace(
      this.operators,
      state.operators.flatMap((from) =>
        readUnit(from, this.scene.operators).map((unit) => ({
          ...unit,
          facing: directionOf(from.facing),
        })),
      ),
    );
  }
}

/** Returns a list with the unit, or an empty list if the scene does not have its kind. */
function readUnit<Kind extends { id: number }>(
  { id, kind: kindId, x, y, hp }: wire.Enemy | wire.Operator,
  kinds: readonly Kind[],
): Unit<Kind>[] {
  const kind = kinds.find((row) => row.id === kindId);
  return kind ? [{ id, kind, x, y, hp }] : [];
}

/** Returns the fresh units. A unit that was known before keeps its object. */
function updateInPlace<Item extends { id: number }>(old: readonly Item[], fresh: Item[]): Item[] {
  const known = new Map(old.map((item) => [item.id, item]));
  return fresh.map((item) => Object.assign(known.get(item.id) ?? item, item));
}
