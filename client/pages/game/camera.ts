import type { Point, Terrain } from "troupe-client";
import type { Stage } from "../common/art/stage.js";

/** About this many cells are visible, whatever the window's size. */
const cellsInView = 430;
/** In CSS pixels. A finger cannot hit a smaller cell. */
const minCellSize = 30;
/**
 * How many cells of forest are visible beside the map. The player is kept this far from the panels.
 */
const margin = 1.5;
const measures = ["x", "y", "width", "height"] as const;

/** Keeps the player in the middle of the part of the screen that no panel covers. */
export class Camera {
  /**
   * The uncovered area. It moves smoothly when a panel opens, and jumps when the screen rotates.
   */
  #area = new DOMRect();
  #screenWidth = 0;

  constructor(
    private readonly stage: Stage,
    private readonly viewport: Element,
  ) {}

  follow(player: Point, terrain: Terrain, seconds: number): void {
    const { clientWidth, clientHeight } = this.stage.canvas;
    const goal = this.viewport.getBoundingClientRect();
    if (clientWidth !== this.#screenWidth) [this.#area, this.#screenWidth] = [goal, clientWidth];
    const area = this.#area;
    for (const measure of measures) {
      area[measure] += (goal[measure] - area[measure]) * Math.min(1, seconds * 10);
    }

    const cellSize = Math.max(minCellSize, Math.sqrt((clientWidth * clientHeight) / cellsInView));
    const onMap = (at: number, min: number, cells: number, pixels: number) => {
      const slack = Math.max(0, cells / 2 + margin - pixels / cellSize / 2);
      const middle = min + (cells - 1) / 2;
      return Math.min(middle + slack, Math.max(middle - slack, at));
    };
    const x = onMap(player.x, terrain.minX, terrain.width, area.width);
    const y = onMap(player.y, terrain.minY, terrain.height, area.height);
    this.stage.look({ x, y }, cellSize, area);
  }
}
