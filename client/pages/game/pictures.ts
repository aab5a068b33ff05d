import { type Direction, Terrain } from "troupe-client";
import { drawBase } from "../common/art/battle-painter.js";
import {
  drawFigure,
  enemyLook,
  type Look,
  monsterLook,
  operatorLook,
  playerLook,
} from "../common/art/figures.js";
import { noise, type Pen, type Picture, render } from "../common/art/pen.js";
import { Scenery } from "../common/art/scenery.js";
import { h } from "../common/dom.js";

const icons = new Map<string, string>();

/** Renders a picture of one cell as an image. The image is cached under `key`. */
export function icon(key: string, picture: Picture): HTMLElement {
  const source = icons.get(key) ?? render(picture, 128, 1).toDataURL();
  icons.set(key, source);
  return h("img.icon", { src: source, alt: "" });
}

export function portrait(look: Look): HTMLElement {
  return icon(look.key, (pen) => pen.at(0, 0.1, 0.76, () => drawFigure(pen, look, "down")));
}

/** An invented scene to decorate a menu. Each `seed` gives a different one. */
export function menuPicture(
  kind: string,
  seed: number,
  width: number,
  height: number,
): HTMLElement {
  const [minX, minY] = [seed * 40, 0];
  const terrain = new Terrain({ minX, minY, width: width + 4, height, walls: new Uint8Array() });
  const middle = { x: minX + 2 + (width - 1) / 2, y: height / 2 + 0.4 };
  const road = [minX, minX + width + 4].map((x) => ({ x, y: middle.y - 0.5 }));
  const scenery = new Scenery(terrain, [{ width: 0.9, points: road }]);

  const picture = (pen: Pen) => {
    const place = (look: Look, x: number, y: number, facing: Direction) =>
      pen.at(x, y, 1.1, () => drawFigure(pen, look, facing));
    pen.at(-middle.x, middle.y, 1, () =>
      scenery.paint(pen, { minX, minY, maxX: minX + width + 4, maxY: height }),
    );
    if (kind === "battle") {
      pen.at(2.4, 0.2, 1, () => drawBase(pen));
      place(operatorLook(seed), 0.9, -0.45, "left");
      for (let i = 0; i <= seed % 2; ++i) place(enemyLook(seed + i), -1 - i * 1.2, 0.3, "right");
    } else {
      place(playerLook(`${seed}`), -0.6, 0.3, "right");
      place(playerLook(`${seed + 3}`), -1.8, noise(seed, 0) * 0.9 - 0.2, "down");
      place(monsterLook(seed + 1), 1.5, 0.35, "left");
    }
  };
  return h("img.vignette", { src: render(picture, 88, width, height).toDataURL(), alt: "" });
}
