import { type Direction, directions, neighbour, type Point, type World } from "troupe-client";
import { directionTo, distance } from "./geometry.js";

/** More than a screen shows. */
const maxSearchedCells = 2500;

const keyOf = ({ x, y }: Point) => `${x} ${y}`;

/**
 * Returns the first step of a shortest path to the goal, or to the nearest cell that can be
 * reached. The path avoids enemies. It may end in a portal, but does not cross one. Returns
 * undefined if the player is there already.
 */
export function firstStep(world: World, goal: Point): Direction | undefined {
  const { self, terrain, portals, predicted: start } = world;
  const enemies = world.creatures.filter(
    (other) => self && other.state !== "dead" && world.areEnemies(self, other),
  );
  const visited = new Set([start, ...enemies].map(keyOf));
  const isPortal = ({ x, y }: Point) =>
    portals.some(({ minX, minY, maxX, maxY }) => x >= minX && x <= maxX && y >= minY && y <= maxY);

  let nearest: { cell: Point; first?: Direction } = { cell: start };
  const queue = [nearest];
  for (const path of queue) {
    if (distance(path.cell, goal) < distance(nearest.cell, goal)) nearest = path;
    if (distance(nearest.cell, goal) === 0) break;
    if (queue.length >= maxSearchedCells || (path.first && isPortal(path.cell))) continue;
    // Of paths that are equally short, the straightest is found first.
    for (const direction of [directionTo(path.cell, goal), ...directions]) {
      const cell = neighbour(path.cell, direction);
      if (!terrain.isFloor(cell) || visited.has(keyOf(cell))) continue;
      visited.add(keyOf(cell));
      queue.push({ cell, first: path.first ?? direction });
    }
  }
  return nearest.first;
}
