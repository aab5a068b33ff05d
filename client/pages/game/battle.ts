import type { Battle, Client, OperatorKind, Point } from "troupe-client";
import { BattlePainter } from "../common/art/battle-painter.js";
import { operatorLook } from "../common/art/figures.js";
import { Stage } from "../common/art/stage.js";
import { type Child, h, patch } from "../common/dom.js";
import { repeat, type Screen, until } from "../common/screen.js";
import { stat } from "../common/widgets.js";
import { directionTo, distance } from "./geometry.js";
import { hints, hostToasts, hudRefreshMs, roomPanel, tapOrClick, waitLine } from "./hud.js";
import { directionKeys, isByKey, onKey, slotKeys, slotOf } from "./keys.js";
import { Deployment } from "./deployment.js";
import { portrait } from "./pictures.js";
import { StallDetector } from "./stall-detector.js";

/** In CSS pixels. A finger moves a little in every tap. */
const shortestDrag = 16;

/** The screen of a battle: its map, its score, and the bar of operators. */
export function battleScreen(client: Client, battle: Battle): Screen {
  return (closed) => {
    const stage = new Stage();
    const painter = new BattlePainter(battle);
    const deployment = new Deployment(battle);
    const stallDetector = new StallDetector(client, battle, closed);

    const [cellButtons, viewport, advice] = [h("div.pads"), h("div.viewport"), h("div.advice")];
    const [score, room, bar] = [h("div.score"), h("div.where"), h("div.operators")];
    stage.animate((seconds) => {
      stage.fit(battle.terrain, 0.3, viewport.getBoundingClientRect());
      painter.draw(stage, seconds, deployment.preview);
      const { x, y } = stage.toScreen({ x: -0.5, y: 0.5 });
      cellButtons.style.cssText = `left: ${x}px; top: ${y}px; --cell: ${stage.cellSize}px`;
    });
    stage.canvas.onclick = () => deployment.deselect();
    until(closed, () => stage.stop());

    const layOutCells = () =>
      cellButtons.replaceChildren(
        ...deployCells(battle).map((cell) => cellButton(cell, deployment)),
      );
    battle.on("scene", layOutCells);
    layOutCells();

    onKey(closed, (event) => {
      deployment.facing = directionKeys[event.code] ?? deployment.facing;
      if (battle.scene.operators[slotOf(event)]) deployment.slot = slotOf(event);
    });
    repeat(closed, hudRefreshMs, () => {
      patch(score, scoreboard(battle));
      patch(room, roomPanel(client, battle, stallDetector));
      patch(advice, waitLine(stallDetector.wait) ?? nextStep(battle, deployment));
      patch(bar, operatorBar(battle, deployment));
    });

    const keys = hints(["1-9", "choose"], ["WASD", "turn"]);
    const news = h("div.news");
    hostToasts(news, closed);
    const top = h("div.top", {}, score, news, room);
    return h("div.play.battle", {}, stage.canvas, cellButtons, top, viewport, advice, bar, keys);
  };
}

function deployCells(battle: Battle): Point[] {
  const { minX, width } = battle.terrain;
  return battle.scene.deployRows
    .flatMap((y) => Array.from({ length: width }, (_, column) => ({ x: minX + column, y })))
    .filter((cell) => battle.isDeployable(cell));
}

/**
 * The button on a cell. A press previews the operator, a drag turns it, and the release deploys it.
 */
function cellButton(cell: Point, deployment: Deployment): HTMLElement {
  const button = h("button.pad", {
    "aria-label": `Cell ${cell.x}, ${cell.y}`,
    "--x": cell.x,
    "--y": cell.y,
  });
  // The room's y grows upwards.
  const pointOf = ({ clientX, clientY }: PointerEvent) => ({ x: clientX, y: -clientY });
  let pressedAt: Point | undefined;

  button.onpointerenter = () => (deployment.hovered = cell);
  button.onfocus = () => button.matches(":focus-visible") && (deployment.hovered = cell);
  button.onpointerleave = () => (deployment.hovered = undefined);
  button.onblur = () => deployment.hovered === cell && (deployment.hovered = undefined);
  button.onpointerdown = (event) => {
    if (event.button !== 0) return;
    pressedAt = pointOf(event);
    button.setPointerCapture(event.pointerId);
  };
  button.onpointermove = (event) => {
    if (pressedAt && distance(pressedAt, pointOf(event)) >= shortestDrag) {
      deployment.facing = directionTo(pressedAt, pointOf(event));
    }
  };
  button.onpointerup = () => pressedAt && deployment.deployOrSelect(cell);
  button.onlostpointercapture = () => (pressedAt = undefined);
  button.onclick = (event) => isByKey(event) && deployment.deployOrSelect(cell);
  return button;
}

function nextStep({ operators, scene }: Battle, deployment: Deployment): Child {
  const kind = deployment.selected?.kind;
  if (kind) {
    const refund = Math.floor((kind.cost * kind.refund) / 100);
    const words = `${kind.name} returns ${refund} of its ${kind.cost} cost.`;
    const retreat = h("button.small.danger", { onclick: () => deployment.retreat() }, "Retreat");
    return h("div.glass.line", {}, h("span", {}, words), retreat);
  }
  const words =
    operators.length < scene.maxOperators
      ? `Defend your tower. ${tapOrClick} a dashed cell to deploy an operator, or drag from the cell to turn it.`
      : `All your operators are out. ${tapOrClick} one to see its range or to retreat it.`;
  return h("p.glass", {}, words);
}

function scoreboard({ baseHp, cost, enemies, enemiesToCome, operators, scene }: Battle) {
  return h(
    "section.glass.scoreboard",
    { "aria-label": "Battle" },
    stat("Base", `${baseHp} / ${scene.baseHp}`),
    stat("Cost", cost),
    stat("Operators", `${operators.length} / ${scene.maxOperators}`),
    stat("Enemies left", enemies.length + enemiesToCome),
  );
}

function operatorBar(battle: Battle, deployment: Deployment): HTMLElement {
  const slot = ({ id, name, cost, damage, range, hp }: OperatorKind, index: number) =>
    h(
      "button.slot",
      {
        "aria-pressed": String(index === deployment.slot),
        "aria-disabled": cost > battle.cost,
        title: `${name} · damage ${damage} · range ${range} · hp ${hp}`,
        onclick: () => (deployment.slot = index),
      },
      h("span.face", {}, portrait(operatorLook(id))),
      h("span.clip", {}, name),
      h("span.price", {}, `${cost} cost`),
      index < slotKeys.length && h("kbd", {}, slotKeys[index]),
    );
  return h("div.glass.bar", {}, battle.scene.operators.map(slot));
}
