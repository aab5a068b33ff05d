import {
  type Battle,
  type Client,
  type Direction,
  directions,
  type OperatorKind,
  type Point,
} from "troupe-client";
import { BattlePainter, type Placement, reaches } from "../common/art/battle-painter.js";
import { operatorLook } from "../common/art/figures.js";
import { Stage } from "../common/art/stage.js";
import { h, patch } from "../common/dom.js";
import { figure } from "../common/widgets.js";
import { directionKeys, onKey, slotKeys, slotOf } from "./keys.js";
import { hints, hudRefreshMs, roomPanel } from "./hud.js";
import { portrait } from "./pictures.js";
import { repeat, type Screen, until } from "../common/screen.js";
import { attempt } from "./words.js";

/** What the player is about to deploy, and where. */
class Orders {
  slot = 0;
  hovered?: Point;
  /** Unless the player turns it, an operator faces the way that covers most of the paths. */
  facing?: Direction;

  constructor(private readonly battle: Battle) {}

  placementAt(cell: Point): Placement | undefined {
    const { operators, scene } = this.battle;
    const kind = scene.operators[this.slot];
    const standing = operators.find(({ x, y }) => x === cell.x && y === cell.y);
    return (
      standing ?? (kind && { ...cell, kind, facing: this.facing ?? this.#bestFacing(cell, kind) })
    );
  }

  /** Deploys on an empty cell, and retreats from a taken one. */
  carryOut(cell: Point): void {
    const placement = this.placementAt(cell);
    const standing = this.battle.operators.find((operator) => operator === placement);
    if (standing) attempt(this.battle.retreat(standing));
    else if (placement) attempt(this.battle.deploy(cell, placement.facing, placement.kind));
    this.facing = undefined;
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

/** About two points a cell. */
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

export function battleScreen(client: Client, battle: Battle): Screen {
  return (closed) => {
    const stage = new Stage();
    const painter = new BattlePainter(battle);
    const orders = new Orders(battle);

    const [pads, score, room, bar] = [
      h("div.pads"),
      h("div.top-left"),
      h("div.top-right"),
      h("div"),
    ];
    stage.animate((seconds) => {
      stage.fit(battle.terrain, 0.6, 90);
      painter.draw(stage, seconds, orders.hovered && orders.placementAt(orders.hovered));
      const { x, y } = stage.toScreen({ x: -0.5, y: 0.5 });
      pads.style.cssText = `left: ${x}px; top: ${y}px; --cell: ${stage.cellSize}px`;
    });
    until(closed, () => stage.stop());

    const layPads = () =>
      pads.replaceChildren(...deployCells(battle).map((cell) => pad(cell, orders)));
    battle.on("scene", layPads);
    layPads();

    onKey(closed, (event) => {
      orders.facing = directionKeys[event.code] ?? orders.facing;
      if (battle.scene.operators[slotOf(event)]) orders.slot = slotOf(event);
    });
    repeat(closed, hudRefreshMs, () => {
      patch(score, scoreboard(battle));
      patch(room, roomPanel(client, battle));
      patch(bar, operatorBar(battle, orders));
    });

    const keys = hints(["Click", "deploy or retreat"], ["1-9", "choose"], ["WASD", "turn"]);
    return h(
      "div.play",
      {},
      stage.canvas,
      pads,
      score,
      room,
      h("div.bottom", {}, h("div"), bar, keys),
    );
  };
}

function deployCells(battle: Battle): Point[] {
  const { minX, width } = battle.terrain;
  return battle.scene.deployRows
    .flatMap((y) => Array.from({ length: width }, (_, column) => ({ x: minX + column, y })))
    .filter((cell) => battle.isDeployable(cell));
}

function pad(cell: Point, orders: Orders): HTMLElement {
  const [enter, leave] = [() => (orders.hovered = cell), () => (orders.hovered = undefined)];
  return h("button.pad", {
    "aria-label": `Cell ${cell.x}, ${cell.y}`,
    "--x": cell.x,
    "--y": cell.y,
    onclick: () => orders.carryOut(cell),
    onpointerenter: enter,
    onpointerleave: leave,
    onfocus: enter,
    onblur: leave,
  });
}

function scoreboard({ baseHp, cost, enemies, enemiesToCome, operators, scene }: Battle) {
  return h(
    "section.glass.scoreboard",
    { "aria-label": "Battle" },
    figure("Base", `${baseHp} / ${scene.baseHp}`),
    figure("Cost", cost),
    figure("Operators", `${operators.length} / ${scene.maxOperators}`),
    figure("Enemies left", enemies.length + enemiesToCome),
  );
}

function operatorBar(battle: Battle, orders: Orders): HTMLElement {
  const slot = ({ id, name, cost, damage, range, hp }: OperatorKind, index: number) =>
    h(
      "button.slot",
      {
        "aria-pressed": String(index === orders.slot),
        "aria-disabled": cost > battle.cost,
        title: `${name} · damage ${damage} · range ${range} · hp ${hp}`,
        onclick: () => (orders.slot = index),
      },
      h("span.face", {}, portrait(operatorLook(id))),
      h("span.clip", {}, name),
      h("span.price", {}, `${cost} cost`),
      index < slotKeys.length && h("kbd", {}, slotKeys[index]),
    );
  return h("div.glass.bar", {}, battle.scene.operators.map(slot));
}
