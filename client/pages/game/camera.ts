import type { Point, Terrain } from "troupe-client";
import type { Stage } from "../common/art/stage.js";

/** About so many cells show, whatever the window's size. */
const cellsInView = 430;
/** The player stays so many cells from any panel. */
const clearance = 1.5;
const sides = ["left", "right", "top", "bottom"] as const;

/** How many CSS pixels are covered from each side. */
type Insets = Record<(typeof sides)[number], number>;

/** Keeps the player in the middle, but shows little of the forest, and keeps clear of panels. */
export class Camera {
  #goal: Insets = { left: 0, right: 0, top: 0, bottom: 0 };
  readonly #insets = { ...this.#goal };

  constructor(private readonly stage: Stage) {}

  /** A wide panel takes room from the top or the bottom, and a narrow one from its side. */
  avoid(panels: Iterable<Element>): void {
    const { clientWidth, clientHeight } = this.stage.canvas;
    const goal = (this.#goal = { left: 0, right: 0, top: 0, bottom: 0 });
    for (const panel of panels) {
      const { left, right, top, bottom, width } = panel.getBoundingClientRect();
      if (width === 0) continue;
      const from = {
        left: right,
        right: clientWidth - left,
        top: bottom,
        bottom: clientHeight - top,
      };
      const across = from.left < from.right ? "left" : "right";
      const upright = from.top < from.bottom ? "top" : "bottom";
      const side = width > clientWidth * 0.4 ? upright : across;
      goal[side] = Math.max(goal[side], from[side]);
    }
  }

  follow(player: Point, terrain: Terrain, seconds: number): void {
    const { clientWidth, clientHeight } = this.stage.canvas;
    const cellSize = Math.sqrt((clientWidth * clientHeight) / cellsInView);
    const insets = this.#insets;
    for (const side of sides) {
      insets[side] += (this.#goal[side] - insets[side]) * Math.min(1, seconds * 10);
    }

    const onMap = (at: number, min: number, cells: number, pixels: number, margin: number) => {
      const slack = Math.max(0, cells / 2 + margin - pixels / cellSize / 2);
      const middle = min + (cells - 1) / 2;
      return clamp(at, middle - slack, middle + slack);
    };
    const inClear = (centre: number, at: number, pixels: number, low: number, high: number) => {
      const room = (inset: number) => (pixels / 2 - inset) / cellSize - clearance;
      return clamp(centre, at - room(high), at + room(low));
    };
    const x = onMap(player.x, terrain.minX, terrain.width, clientWidth, 5);
    const y = onMap(player.y, terrain.minY, terrain.height, clientHeight, 3);
    const centre = {
      x: inClear(x, player.x, clientWidth, insets.left, insets.right),
      y: inClear(y, player.y, clientHeight, insets.bottom, insets.top),
    };
    this.stage.look(centre, cellSize);
  }
}

/** Halfway between the limits if they cross. */
function clamp(value: number, min: number, max: number): number {
  return min > max ? (min + max) / 2 : Math.min(max, Math.max(min, value));
}
