// Plays the sample game's fights with taps. It reads the page's mirror, as eyes would.
import type { Page } from "playwright-core";
import { directions, neighbour, type Point } from "troupe-client";
import { cameraOf } from "./screen.js";

interface Sight {
  here: Point;
  /** The floor on which nobody else stands, as "x y,x y". One string is quick to send. */
  free: string;
  monsters: (Point & { name: string })[];
  circles: (Point & { radius: number })[];
  /** Each portal is all the floor of one column. */
  portalX?: number;
  missingHp: number;
  /** Those that can be cast now. */
  skills: { name: string; damage: number; heal: number; range: number; gcdTicks: number }[];
  /** The middle of each button of the bar that is ready, by its name. */
  buttons: Record<string, Point>;
  /** Where a cell is on the screen, unless it is outside the part that no panel covers. */
  pointOf: (cell: Point) => Point | undefined;
}

/** Undefined unless the player is alive in this room. */
async function look(page: Page, room: string): Promise<Sight | undefined> {
  const { side, left, top } = await cameraOf(page);
  const seen = await page.evaluate((name) => {
    const world = window.troupe?.room;
    if (world?.kind !== "world" || world.blueprint !== name || !world.self?.hp) return undefined;
    const { self, terrain, portals } = world;
    const others = world.creatures.filter((one) => one !== self && one.hp > 0);
    const free = [];
    for (let x = terrain.minX; x < terrain.minX + terrain.width; ++x) {
      for (let y = terrain.minY; y < terrain.minY + terrain.height; ++y) {
        const isTaken = others.some((one) => one.x === x && one.y === y);
        if (terrain.isFloor({ x, y }) && !isTaken) free.push(`${x} ${y}`);
      }
    }
    const buttons: Record<string, Point> = {};
    for (const button of document.querySelectorAll(".slot:not([aria-disabled])")) {
      const { x, y, width, height } = button.getBoundingClientRect();
      buttons[button.ariaLabel ?? ""] = { x: x + width / 2, y: y + height / 2 };
    }
    return {
      here: world.predicted,
      free: free.join(),
      monsters: others.filter((one) => one.monster).map(({ x, y, name }) => ({ x, y, name })),
      circles: world.windUps.map(({ x, y, skill }) => ({ x, y, radius: skill.radius })),
      portalX: portals[0]?.minX,
      missingHp: self.maxHp - self.hp,
      skills: world.skills
        .filter(({ name }) => name in buttons)
        .map(({ name, damage, heal, range, gcdTicks }) => ({
          name,
          damage,
          heal,
          range,
          gcdTicks,
        })),
      buttons,
      viewport: document.querySelector(".viewport")?.getBoundingClientRect().toJSON() as DOMRect,
    };
  }, room);
  if (!seen) return undefined;
  const pointOf = (cell: Point) => {
    const [x, y, box] = [left + cell.x * side, top - cell.y * side, seen.viewport];
    const isClear = x > box.left && x < box.right && y > box.top && y < box.bottom;
    return isClear ? { x, y } : undefined;
  };
  return { ...seen, pointOf };
}

const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

type CellTest = (cell: Point) => boolean;

/** A tap that is near a monster aims at it, and does not walk. The boss is the widest. */
const isOpenGround = ({ monsters, pointOf }: Sight, cell: Point) =>
  !!pointOf(cell) && monsters.every((monster) => distance(monster, cell) > 2);

/** Where to tap to get as far as the screen shows, on a shortest way to the goal. */
function wayTo(sight: Sight, isGoal: CellTest): Point | undefined {
  const unseen = new Set(sight.free.split(","));
  const ways: { cell: Point; tap?: Point }[] = [{ cell: sight.here }];
  for (const way of ways) {
    if (isGoal(way.cell)) return way.tap;
    for (const cell of directions.map((direction) => neighbour(way.cell, direction))) {
      if (!unseen.delete(`${cell.x} ${cell.y}`)) continue;
      ways.push({ cell, tap: isOpenGround(sight, cell) ? sight.pointOf(cell) : way.tap });
    }
  }
  return undefined;
}

async function tap({ touchscreen }: Page, ...points: (Point | undefined)[]): Promise<void> {
  for (const point of points) if (point) await touchscreen.tap(point.x, point.y);
}

/** One move towards the room's portal. One who was refused there must step out and in again. */
export async function headForPortal(page: Page, room: string): Promise<void> {
  const sight = await look(page, room);
  if (!sight) return;
  const isInPortal: CellTest = ({ x }) => x === sight.portalX;
  const isGoal: CellTest = (cell) => isInPortal(cell) !== isInPortal(sight.here);
  await tap(page, wayTo(sight, isGoal));
}

/** One move of a careful player, who leaves red circles, heals, and fights what stands next to it. */
export async function fight(page: Page, room: string, prey: string): Promise<void> {
  const sight = await look(page, room);
  if (!sight) return;
  const { here, monsters, circles, missingHp, skills, buttons } = sight;
  const [foe] = monsters
    .filter((monster) => monster.name === prey || distance(monster, here) <= 1)
    .sort((a, b) => distance(a, here) - distance(b, here));
  if (!foe) return;

  const isSafe: CellTest = (cell) => circles.every((at) => distance(at, cell) > at.radius);
  let step: Point | undefined;
  if (!isSafe(here)) step = wayTo(sight, (cell) => isSafe(cell) && isOpenGround(sight, cell));
  else if (circles.length === 0 && distance(here, foe) > 1) {
    // The first tap on a monster aims at it, and the next walks up to it.
    step = sight.pointOf(foe) ?? wayTo(sight, (cell) => distance(cell, foe) <= 1);
  }

  const useful = skills
    .filter(({ heal, damage, range }) =>
      heal > 0 ? missingHp >= heal : damage > 0 && distance(here, foe) <= Math.max(1, range),
    )
    .sort((a, b) => b.heal - a.heal || b.damage - a.damage);
  const casts = useful.filter((skill, index) => index === 0 || skill.gcdTicks === 0);
  const potion = missingHp >= 150 ? buttons.Potion : undefined;
  await tap(page, step, ...casts.map(({ name }) => buttons[name]), potion);
}
