import type { Direction, Point } from "troupe-client";
import type { Pen } from "./pen.js";
import type { Stage } from "./stage.js";

const maxEffects = 200;

/** On the canvas, where y is downwards. */
export const angles: Readonly<Record<Direction, number>> = {
  right: 0,
  down: Math.PI / 2,
  left: Math.PI,
  up: -Math.PI / 2,
};

interface Effect {
  readonly at: Point;
  readonly startsAt: number;
  readonly lastsMs: number;
  /** `t` runs from 0 to 1. */
  readonly draw: (pen: Pen, t: number) => void;
}

/** Short visual effects. Each one follows its point if that moves. */
export class Effects {
  #effects: Effect[] = [];

  add(at: Point, lastsMs: number, draw: Effect["draw"], delayMs = 0): void {
    if (this.#effects.length >= maxEffects) this.#effects.shift();
    this.#effects.push({ at, lastsMs, draw, startsAt: performance.now() + delayMs });
  }

  number({ x, y }: Point, color: string, text: string, size = 0.38): void {
    const drift = Math.random() - 0.5;
    this.add({ x, y }, 900, (pen, t) => {
      pen.context.globalAlpha = Math.min(1, 3 * (1 - t));
      pen.text(color, size, drift * (0.4 + t * 0.5), -0.55 - Math.sqrt(t) * 0.9, text);
    });
  }

  /** Stays long enough to be read. */
  caption(at: Point, text: string, delayMs: number): void {
    const draw = (pen: Pen, t: number) => {
      pen.context.globalAlpha = Math.min(1, 4 * (1 - t));
      pen.text("#ffd45e", 0.36, 0, -1.25 - t * 1.6, text);
    };
    this.add(at, 2200, draw, delayMs);
  }

  burst(at: Point, color: string, radius: number, delayMs = 0): void {
    const draw = (pen: Pen, t: number) => {
      const reach = radius * Math.sqrt(t);
      pen.context.globalAlpha = 1 - t;
      pen.oval(`${color}50`, 0, 0, reach).ring(color, 0.07, 0, 0, reach);
      for (let angle = 0.3; angle < 6.3; angle += 0.785) {
        pen.oval(color, Math.cos(angle) * reach * 1.2, Math.sin(angle) * reach * 1.2, 0.06);
      }
    };
    this.add(at, 450, draw, delayMs);
  }

  swing(at: Point, facing: Direction, delayMs: number): void {
    const draw = (pen: Pen, t: number) => {
      const tip = angles[facing] - 0.6 + t * 1.6;
      pen.context.globalAlpha = 1 - t * t;
      pen.arc("#ffffff", 0.12, 0, 0, 0.9, tip - 0.7, tip);
    };
    this.add(at, 200, draw, delayMs);
  }

  bolt(from: Point, to: Point, color: string, lastsMs: number, delayMs = 0): void {
    const draw = (pen: Pen, t: number) => {
      const [dx, dy, tail] = [to.x - from.x, from.y - to.y, Math.max(0, t - 0.3)];
      pen.line(`${color}80`, 0.12, dx * tail, dy * tail, dx * t, dy * t);
      pen.oval(color, dx * t, dy * t, 0.13).oval("#ffffff", dx * t, dy * t, 0.06);
    };
    this.add(from, lastsMs, draw, delayMs);
  }

  draw(stage: Stage): void {
    const now = performance.now();
    this.#effects = this.#effects.filter((effect) => now < effect.startsAt + effect.lastsMs);
    for (const { at, startsAt, lastsMs, draw } of this.#effects) {
      if (now < startsAt || !stage.shows(at)) continue;
      stage.pen.at(at.x, -at.y, 1, () => draw(stage.pen, (now - startsAt) / lastsMs));
    }
  }
}

export function drawHealth(pen: Pen, color: string, y: number, part: number): void {
  pen.box("#101820c0", -0.36, y, 0.72, 0.13, 0.065);
  if (part > 0) pen.box(color, -0.335, y + 0.025, 0.67 * Math.min(1, part), 0.08, 0.04);
}

/**
 * The positions at which things are drawn. They move smoothly to the true ones, or jump if those
 * are far.
 */
export class Motion {
  readonly #places = new WeakMap<object, { x: number; y: number }>();

  placeOf(thing: Point): { x: number; y: number } {
    const place = this.#places.get(thing) ?? { x: thing.x, y: thing.y };
    this.#places.set(thing, place);
    return place;
  }

  /** Returns whether the thing is still moving. The further behind it is, the faster it moves. */
  glide(thing: Point, speed: number, seconds: number, goal: Point = thing): boolean {
    const place = this.placeOf(thing);
    const distance = Math.hypot(goal.x - place.x, goal.y - place.y);
    const stride = speed * Math.max(1, distance) * seconds;
    const part = distance > 8 || stride >= distance ? 1 : stride / distance;
    place.x += (goal.x - place.x) * part;
    place.y += (goal.y - place.y) * part;
    return distance > 0.01;
  }
}
