import {
  type Battle,
  type Direction,
  type Enemy,
  offsets,
  type Operator,
  type OperatorKind,
  type Point,
  RangeShape,
} from "troupe-client";
import { angles, drawHealth, Effects, Motion } from "./effects.js";
import { enemyLook, operatorLook } from "./figures.js";
import type { Pen } from "./pen.js";
import { Scenery } from "./scenery.js";
import type { Stage } from "./stage.js";

/** An operator that is on the field, or one that the player is about to deploy. */
export type Placement = Pick<Operator, "x" | "y" | "facing" | "kind">;

/** Draws a battle, and shows its events as they happen. */
export class BattlePainter {
  readonly #motion = new Motion();
  readonly #effects = new Effects();
  #scenery?: Scenery;

  constructor(private readonly battle: Battle) {
    const effects = this.#effects;
    const at = (unit: Point) => this.#motion.placeOf(unit);
    battle.on("deploy", (operator) => effects.burst(operator, "#bfe6ff", 0.7));
    battle.on("retreat", (operator) => effects.burst(operator, "#bfe6ff", 0.7));
    battle.on("fall", (operator) => effects.burst(operator, "#ff8a80", 0.8));
    battle.on("kill", (enemy) => enemy && effects.burst(at(enemy), "#f4f0e6", 0.7));
    battle.on("leak", (enemy) => enemy && effects.burst(at(enemy), "#ff6b5e", 1.2));
    battle.on("damage", (unit, amount) => {
      const isOperator = "facing" in unit;
      effects.number(at(unit), isOperator ? "#ff8a80" : "#ffffff", `${amount}`, 0.22);
      if (isOperator) return;
      for (const operator of battle.operators) {
        if (reaches(operator, unit)) effects.bolt(operator, at(unit), "#ffd45e", 150);
      }
    });
  }

  draw(stage: Stage, seconds: number, preview?: Placement): void {
    const { battle } = this;
    const { pen } = stage;
    this.#currentScenery().draw(stage);
    for (const { points } of battle.scene.paths) {
      const [first, last] = [points[0], points.at(-1)];
      if (first) pen.at(first.x, -first.y, 1, () => drawLair(pen));
      if (last) pen.at(last.x, -last.y, 1, () => drawBase(pen));
    }
    if (preview) pen.at(preview.x, -preview.y, 1, () => drawPreview(stage, preview));
    for (const operator of battle.operators) {
      pen.at(operator.x, -operator.y, 1, () => drawOperator(stage, operator));
    }
    for (const enemy of battle.enemies) {
      const place = this.#motion.placeOf(enemy);
      const facing = enemy.x < place.x ? "left" : "right";
      this.#motion.glide(enemy, enemy.kind.speed, seconds);
      pen.at(place.x, -place.y, 1, () => drawEnemy(stage, enemy, facing));
    }
    this.#effects.draw(stage);
  }

  #currentScenery(): Scenery {
    const { terrain, scene } = this.battle;
    if (this.#scenery?.terrain !== terrain) {
      const roads = scene.paths.map(({ points }) => ({ width: 0.8, points }));
      this.#scenery = new Scenery(terrain, roads);
    }
    return this.#scenery;
  }
}

/** For drawing only: the server decides who is hit. */
export function reaches({ x, y, facing, kind }: Placement, point: Point): boolean {
  const [dx, dy, forward] = [point.x - x, point.y - y, offsets[facing]];
  const [ahead, aside] = [dx * forward.x + dy * forward.y, dx * forward.y + dy * forward.x];
  if (Math.hypot(dx, dy) > kind.range) return false;
  if (kind.shape === RangeShape.CIRCLE) return true;
  return ahead >= 0 && (kind.shape === RangeShape.FRONT || Math.abs(aside) <= 0.5);
}

function drawRange(pen: Pen, { shape, range }: OperatorKind, facing: Direction): void {
  const tint = "#ffffff26";
  pen.at(0, 0, 1, () => {
    pen.context.rotate(angles[facing]);
    if (shape === RangeShape.CIRCLE) pen.oval(tint, 0, 0, range);
    else if (shape === RangeShape.LINE) pen.box(tint, 0, -0.5, range, 1, 0.1);
    else pen.box(tint, 0, -range, range, 2 * range, [0, range, range, 0]);
    pen.context.strokeStyle = "#ffffffb0";
    pen.context.lineWidth = 0.025;
    pen.context.stroke();
  });
}

function drawPreview(stage: Stage, { kind, facing }: Placement): void {
  drawRange(stage.pen, kind, facing);
  stage.pen.context.globalAlpha = 0.7;
  stage.stamp(operatorLook(kind.id), facing, 0.9);
}

function drawOperator(stage: Stage, { kind, facing, hp }: Operator): void {
  stage.stamp(operatorLook(kind.id), facing, 0.9);
  if (hp < kind.hp) drawHealth(stage.pen, "#5fe08f", -0.76, hp / kind.hp);
}

function drawEnemy(stage: Stage, { id, kind, hp }: Enemy, facing: Direction): void {
  const size = Math.min(1.4, 0.25 + Math.log10(kind.hp + 10) * 0.3);
  const hop = Math.abs(Math.sin((performance.now() / 160) * kind.speed + id)) * 0.05;
  stage.pen.at(0, -0.1 - hop, 1, () => stage.stamp(enemyLook(kind.id), facing, size));
  drawHealth(stage.pen, "#f4675d", -0.3 - size * 0.45, hp / kind.hp);
}

function drawLair(pen: Pen): void {
  pen.oval("#10281838", 0, 0.36, 0.56, 0.14);
  pen.box("#6f788c", -0.52, -0.58, 1.04, 0.96, [0.5, 0.5, 0.08, 0.08]);
  pen.box("#9aa3b5", -0.46, -0.58, 0.88, 0.9, [0.44, 0.44, 0.08, 0.08]);
  pen.box("#241a2b", -0.3, -0.34, 0.6, 0.72, [0.3, 0.3, 0, 0]);
  pen.oval("#ff6b5e", -0.08, -0.02, 0.03).oval("#ff6b5e", 0.08, -0.02, 0.03);
}

export function drawBase(pen: Pen): void {
  pen.oval("#10281838", 0, 0.38, 0.52, 0.14).box("#c3cad8", -0.34, -0.45, 0.68, 0.85, 0.04);
  pen.box("#a1aabb", 0.14, -0.45, 0.2, 0.85, 0.04).box("#dbe1ec", -0.42, -0.58, 0.84, 0.22, 0.03);
  for (const x of [-0.42, -0.1, 0.22]) pen.box("#dbe1ec", x, -0.72, 0.2, 0.18, 0.03);
  pen
    .box("#7a4e2e", -0.14, 0.02, 0.28, 0.38, [0.14, 0.14, 0, 0])
    .box("#3e4860", -0.05, -0.26, 0.1, 0.16, 0.05);
  pen
    .line("#7a4e2e", 0.035, 0, -0.72, 0, -1.12)
    .shape("#4f8fe6", 0.02, -1.12, 0.38, -1, 0.02, -0.88);
}
