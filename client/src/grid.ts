import type * as wire from "./generated/grid.js";
import type { Plain } from "./wire.js";

/** In the order of their numbers on the wire. `up` is +y and `right` is +x. */
export const directions = ["up", "down", "left", "right"] as const;
export type Direction = (typeof directions)[number];

export interface Point {
  readonly x: number;
  readonly y: number;
}

export const offsets: Readonly<Record<Direction, Point>> = {
  up: { x: 0, y: 1 },
  down: { x: 0, y: -1 },
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
};

/** The cell that is one step away in this direction. */
export function neighbour(cell: Point, direction: Direction): Point {
  return { x: cell.x + offsets[direction].x, y: cell.y + offsets[direction].y };
}

export function directionOf(number: number): Direction {
  return directions[number] ?? "down";
}

/** Throws if the value is not a direction, which can happen in plain JavaScript. */
export function checked(direction: Direction): Direction {
  if (directions.includes(direction)) return direction;
  throw new TypeError(`a direction is one of ${directions.join(", ")}, not '${direction}'`);
}

export function numberOf(direction: Direction): wire.Direction {
  return directions.indexOf(checked(direction)) as wire.Direction;
}

/** A room's walls. */
export class Terrain {
  readonly minX: number;
  readonly minY: number;
  readonly width: number;
  readonly height: number;
  readonly #walls: Uint8Array;

  constructor(from?: Plain<wire.Terrain>) {
    this.minX = from?.minX ?? 0;
    this.minY = from?.minY ?? 0;
    this.width = from?.width ?? 0;
    this.height = from?.height ?? 0;
    this.#walls = from?.walls ?? new Uint8Array();
  }

  contains({ x, y }: Point): boolean {
    const [column, row] = [x - this.minX, y - this.minY];
    return column >= 0 && column < this.width && row >= 0 && row < this.height;
  }

  /** Returns false for a wall, and for a cell outside the map. */
  isFloor(cell: Point): boolean {
    const index = (cell.y - this.minY) * this.width + (cell.x - this.minX);
    return this.contains(cell) && ((this.#walls[index >> 3] ?? 0) & (1 << (index & 7))) === 0;
  }
}
