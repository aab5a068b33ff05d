// A scene says only which cells are walls. How a wall is drawn follows from the shape that it is
// part of.
import { directions, neighbour, type Point, type Terrain } from "troupe-client";

export type Cover = "grass" | "tree" | "stone" | "water" | "house";

export interface Area {
  readonly minX: number;
  readonly minY: number;
  readonly maxX: number;
  readonly maxY: number;
}

/** On a larger map, all walls are stone. */
const maxSurveyedCells = 1 << 18;

export class Landmarks {
  readonly houses: Area[] = [];
  readonly #covers = new Map<number, Cover>();

  constructor(private readonly terrain: Terrain) {
    const { minX, minY, width, height } = terrain;
    if (width * height > maxSurveyedCells) return;
    for (let y = minY; y < minY + height; ++y) {
      for (let x = minX; x < minX + width; ++x) {
        if (this.#isUnsurveyedWall({ x, y })) this.#survey({ x, y });
      }
    }
  }

  /** Forest surrounds the map. */
  coverAt(cell: Point): Cover {
    if (!this.terrain.contains(cell)) return "tree";
    return this.terrain.isFloor(cell)
      ? "grass"
      : (this.#covers.get(this.#indexOf(cell)) ?? "stone");
  }

  #indexOf({ x, y }: Point): number {
    return (y - this.terrain.minY) * this.terrain.width + x - this.terrain.minX;
  }

  #isUnsurveyedWall(cell: Point): boolean {
    const { terrain } = this;
    return (
      terrain.contains(cell) && !terrain.isFloor(cell) && !this.#covers.has(this.#indexOf(cell))
    );
  }

  #survey(first: Point): void {
    const cells = [first];
    const area = { minX: first.x, maxX: first.x, minY: first.y, maxY: first.y };
    this.#covers.set(this.#indexOf(first), "stone");
    for (const cell of cells) {
      area.minX = Math.min(area.minX, cell.x);
      area.maxX = Math.max(area.maxX, cell.x);
      area.maxY = Math.max(area.maxY, cell.y);
      for (const next of around(cell).filter((other) => this.#isUnsurveyedWall(other))) {
        this.#covers.set(this.#indexOf(next), "stone");
        cells.push(next);
      }
    }
    const cover = this.#coverOf(cells, area);
    if (cover === "house") this.houses.push(area);
    for (const cell of cells) this.#covers.set(this.#indexOf(cell), cover);
  }

  #coverOf(cells: Point[], area: Area): Cover {
    const { terrain } = this;
    const [width, height] = [area.maxX - area.minX + 1, area.maxY - area.minY + 1];
    const isAtEdge = cells.some((cell) => around(cell).some((next) => !terrain.contains(next)));
    if (isAtEdge || cells.length <= 3) return "tree";
    const isBlock = cells.length === width * height && Math.min(width, height) >= 3;
    if (isBlock && cells.length > 9 && Math.max(width, height) <= 8) return "house";
    const inner = cells.filter((cell) => around(cell).every((next) => !terrain.isFloor(next)));
    return inner.length * 10 >= cells.length ? "water" : "stone";
  }
}

function around(cell: Point): Point[] {
  return directions.map((direction) => neighbour(cell, direction));
}
