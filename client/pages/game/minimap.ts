import type { World } from "troupe-client";
import { Stage } from "../common/art/stage.js";
import type { WorldPainter } from "../common/art/world-painter.js";
import { until } from "../common/screen.js";

/** The whole map, with a dot for each creature in view. */
export function minimap(world: World, painter: WorldPainter, closed: AbortSignal): HTMLElement {
  const stage = new Stage();
  const { pen } = stage;
  stage.animate(() => {
    stage.fit(world.terrain, 0);
    painter.drawGround(stage);
    const pixel = 1 / stage.cellSize;
    for (const { minX, minY, maxX, maxY } of world.portals) {
      pen.box("#7a58f0", minX - 0.5, -maxY - 0.5, maxX - minX + 1, maxY - minY + 1);
    }
    for (const { x, y, monster, state } of world.creatures) {
      if (state !== "dead") pen.oval(monster ? "#d8362c" : "#ffffff", x, -y, 2 * pixel);
    }
    const { x, y } = world.predicted;
    pen.oval("#20242e", x, -y, 4.5 * pixel).oval("#ffd45e", x, -y, 3 * pixel);
  });
  until(closed, () => stage.stop());
  stage.canvas.className = "glass minimap";
  return stage.canvas;
}
