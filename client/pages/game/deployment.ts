import {
  type Battle,
  type Direction,
  directions,
  type Operator,
  type OperatorKind,
  type Point,
} from "troupe-client";
import { type Placement, reaches } from "../common/art/battle-painter.js";
import { isSameCell } from "./geometry.js";
import { attempt } from "./feedback.js";

/**
 * The player's choices in a battle: which operator to deploy and where, or which one to retreat.
 */
export class Deployment {
  slot = 0;
  hovered?: Point;
  /** Unless the player turns it, an operator faces the way that covers most of the paths. */
  facing?: Direction;
  #selected?: Operator;
  /** The cells whose deployment the room has yet to answer. */
  readonly #pending = new Set<Point>();

  constructor(private readonly battle: Battle) {}

  /** The operator that the player may now retreat. */
  get selected(): Operator | undefined {
    return this.battle.operators.find((operator) => operator === this.#selected);
  }

  /** The operator, real or planned, whose range is shown. */
  get preview(): Placement | undefined {
    const cell = this.hovered;
    return cell ? (this.#operatorAt(cell) ?? this.#placementAt(cell)) : this.selected;
  }

  /**
   * Deploys on an empty cell. On an occupied one it selects the operator, so a double click is
   * harmless.
   */
  deployOrSelect(cell: Point): void {
    const placement = this.#placementAt(cell);
    this.#selected = this.#operatorAt(cell);
    this.facing = undefined;
    if (this.#selected || !placement || this.#pending.has(cell)) return;
    this.#pending.add(cell);
    const deployed = this.battle.deploy(cell, placement.facing, placement.kind);
    attempt(deployed.finally(() => this.#pending.delete(cell)));
  }

  deselect(): void {
    this.#selected = undefined;
  }

  retreat(): void {
    if (this.selected) attempt(this.battle.retreat(this.selected));
    this.deselect();
  }

  #operatorAt(cell: Point): Operator | undefined {
    return this.battle.operators.find((operator) => isSameCell(operator, cell));
  }

  #placementAt(cell: Point): Placement | undefined {
    const kind = this.battle.scene.operators[this.slot];
    return kind && { ...cell, kind, facing: this.facing ?? this.#bestFacing(cell, kind) };
  }

  #bestFacing(cell: Point, kind: OperatorKind): Direction {
    const samples = this.battle.scene.paths.flatMap(({ points }) => alongPath(points));
    const cover = (facing: Direction) =>
      samples.filter((point) => reaches({ ...cell, kind, facing }, point)).length;
    return directions.reduce(
      (best, facing) => (cover(facing) > cover(best) ? facing : best),
      "down",
    );
  }
}

/** Returns about two points for each cell of the path. */
function alongPath(points: readonly Point[]): Point[] {
  return points.flatMap((to, index) => {
    const from = points[index - 1] ?? to;
    const length = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) * 2);
    return Array.from({ length }, (_, i) => ({
      x: from.x + ((to.x - from.x) * i) / length,
      y: from.y + ((to.y - from.y) * i) / length,
    }));
  });
}
