// Plays the sample game's fights with the page's keys. It reads the page's mirror, as eyes would.
import type { Page } from "playwright-core";
import type { Point } from "troupe-client";

const steps = [
  { key: "d", x: 1, y: 0, facing: "right" },
  { key: "a", x: -1, y: 0, facing: "left" },
  { key: "w", x: 0, y: 1, facing: "up" },
  { key: "s", x: 0, y: -1, facing: "down" },
];

interface Sight {
  here: Point & { facing: string };
  /** The floor on which nobody else stands, as "x y,x y". One string is quick to send. */
  free: string;
  monsters: (Point & { name: string })[];
  circles: (Point & { radius: number })[];
  /** Each portal is all the floor of one column. */
  portalX?: number;
  missingHp: number;
  /** Those that can be cast now. */
  skills: { key: string; damage: number; heal: number; range: number; gcdTicks: number }[];
}

/** Undefined unless the player is alive in this room. */
function look(page: Page, room: string): Promise<Sight | undefined> {
  return page.evaluate((name) => {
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
    return {
      here: world.predicted,
      free: free.join(),
      monsters: others.filter((one) => one.monster).map(({ x, y, name }) => ({ x, y, name })),
      circles: world.windUps.map(({ x, y, skill }) => ({ x, y, radius: skill.radius })),
      portalX: portals[0]?.minX,
      missingHp: self.maxHp - self.hp,
      skills: world.skills
        .map((skill, index) => ({ ...skill, key: `${index + 1}` }))
        .filter((skill) => world.cooldownMs(skill) === 0 && world.mana >= skill.mana)
        .map(({ key, damage, heal, range, gcdTicks }) => ({ key, damage, heal, range, gcdTicks })),
    };
  }, room);
}

const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

type CellTest = (cell: Point) => boolean;

/** The first two steps of a shortest way, since the page takes no more taps at once. */
function stepsTo({ here, free }: Sight, isGoal: CellTest, mayCross: CellTest = () => true) {
  const unseen = new Set(free.split(","));
  const paths = [{ x: here.x, y: here.y, keys: [] as string[] }];
  for (const path of paths) {
    if (isGoal(path)) return path.keys.slice(0, 2);
    for (const { x, y, key } of steps) {
      const next = { x: path.x + x, y: path.y + y, keys: [...path.keys, key] };
      if (unseen.delete(`${next.x} ${next.y}`) && mayCross(next)) paths.push(next);
    }
  }
  return [];
}

/** The browser takes them in order, so a slow one need not answer each before the next. */
async function tap({ keyboard }: Page, keys: string[]): Promise<void> {
  await Promise.all(keys.flatMap((key) => [keyboard.down(key), keyboard.up(key)]));
}

/** One move towards the room's portal. One who was refused there must step out and in again. */
export async function headForPortal(page: Page, room: string): Promise<void> {
  const sight = await look(page, room);
  if (!sight) return;
  const isInPortal: CellTest = ({ x }) => x === sight.portalX;
  const isGoal: CellTest = (cell) => isInPortal(cell) !== isInPortal(sight.here);
  await tap(page, stepsTo(sight, isGoal));
}

/** One move of a careful player, who leaves red circles, heals, and fights what stands next to it. */
export async function fight(page: Page, room: string, prey: string): Promise<void> {
  const sight = await look(page, room);
  if (!sight) return;
  const { here, monsters, circles, missingHp, skills } = sight;
  const [foe] = monsters
    .filter((monster) => monster.name === prey || distance(monster, here) <= 1)
    .sort((a, b) => distance(a, here) - distance(b, here));
  if (!foe) return;

  const isSafe: CellTest = (cell) => circles.every((at) => distance(at, cell) > at.radius);
  const keys = isSafe(here)
    ? stepsTo(sight, (cell) => distance(cell, foe) <= 1, isSafe)
    : stepsTo(sight, isSafe);
  const toFoe = steps.find(({ x, y }) => here.x + x === foe.x && here.y + y === foe.y);
  if (keys.length === 0 && toFoe && toFoe.facing !== here.facing) keys.push(toFoe.key);

  const useful = skills
    .filter(({ heal, damage, range }) =>
      heal > 0 ? missingHp >= heal : damage > 0 && distance(here, foe) <= Math.max(1, range),
    )
    .sort((a, b) => b.heal - a.heal || b.damage - a.damage);
  const casts = useful.filter((skill, index) => index === 0 || skill.gcdTicks === 0);
  await tap(page, [...keys, ...casts.map(({ key }) => key), ...(missingHp >= 150 ? ["r"] : [])]);
}
