import type { Direction, Point, Terrain } from "troupe-client";
import { drawFigure, type Look } from "./figures.js";
import type { Area } from "./landmarks.js";
import { type Pen, penOf, render } from "./pen.js";

const spriteCells = 1.75;
const maxSprites = 512;

/** A canvas that shows a room. Within `animate`, its pen draws cell (x, y) at (x, -y). */
export class Stage {
  readonly canvas = document.createElement("canvas");
  readonly pen: Pen = penOf(this.canvas);
  /** A whole number of the device's pixels, so that chunks of scenery meet without a seam. */
  cellPixels = 1;
  #centre: Point = { x: 0, y: 0 };
  #frameRequest = 0;
  readonly #sprites = new Map<string, HTMLCanvasElement>();

  /** A cell's side in CSS pixels. */
  get cellSize(): number {
    return this.cellPixels / devicePixelRatio;
  }

  get visible(): Area {
    const { x, y } = this.#centre;
    const halfWidth = this.canvas.width / this.cellPixels / 2;
    const halfHeight = this.canvas.height / this.cellPixels / 2;
    return { minX: x - halfWidth, maxX: x + halfWidth, minY: y - halfHeight, maxY: y + halfHeight };
  }

  /** Calls `draw` for each animation frame until `stop`. `draw` must begin with `look` or `fit`. */
  animate(draw: (seconds: number) => void): void {
    let last = performance.now();
    const drawFrame = () => {
      this.#frameRequest = requestAnimationFrame(drawFrame);
      const now = performance.now();
      if (this.#matchSize()) draw((now - last) / 1000);
      last = now;
    };
    this.stop();
    this.#frameRequest = requestAnimationFrame(drawFrame);
  }

  stop(): void {
    cancelAnimationFrame(this.#frameRequest);
  }

  /** Puts `centre` in the middle of a part of the canvas, which is given in CSS pixels. */
  look(centre: Point, cellSize: number, part = this.#whole()): void {
    const pixels = (this.cellPixels = Math.max(1, Math.floor(cellSize * devicePixelRatio)));
    const { width, height } = this.canvas;
    const x = (part.x + part.width / 2) * devicePixelRatio;
    const y = (part.y + part.height / 2) * devicePixelRatio;
    const snap = (offset: number) => Math.round(offset - pixels / 2) + pixels / 2;
    const [left, top] = [snap(x - centre.x * pixels), snap(y + centre.y * pixels)];
    this.#centre = { x: (width / 2 - left) / pixels, y: (top - height / 2) / pixels };
    this.pen.context.setTransform(pixels, 0, 0, pixels, left, top);
  }

  /** Shows the whole map, with a margin in cells. */
  fit({ minX, minY, width, height }: Terrain, margin: number, part = this.#whole()): void {
    const across = part.width / (width + 2 * margin);
    const down = part.height / (height + 2 * margin);
    const centre = { x: minX + (width - 1) / 2, y: minY + (height - 1) / 2 };
    this.look(centre, Math.min(across, down), part);
  }

  shows({ x, y }: Point): boolean {
    const { minX, minY, maxX, maxY } = this.visible;
    return x > minX - 2 && x < maxX + 2 && y > minY - 2 && y < maxY + 2;
  }

  /** This and the next method convert between cells and CSS pixels in the canvas. */
  toRoom({ x, y }: Point): Point {
    return { x: this.visible.minX + x / this.cellSize, y: this.visible.maxY - y / this.cellSize };
  }

  toScreen({ x, y }: Point): Point {
    return {
      x: (x - this.visible.minX) * this.cellSize,
      y: (this.visible.maxY - y) * this.cellSize,
    };
  }

  /** Draws a figure at the origin. Each is rendered once, since a crowd has hundreds. */
  stamp(look: Look, facing: Direction, size = 1): void {
    const key = `${look.key} ${facing} ${this.cellPixels * size}`;
    let sprite = this.#sprites.get(key);
    if (!sprite) {
      if (this.#sprites.size >= maxSprites) this.#sprites.clear();
      sprite = render((pen) => drawFigure(pen, look, facing), this.cellPixels * size, spriteCells);
      this.#sprites.set(key, sprite);
    }
    const side = spriteCells * size;
    this.pen.context.drawImage(sprite, -side / 2, -side / 2, side, side);
  }

  #whole(): DOMRect {
    return new DOMRect(0, 0, this.canvas.clientWidth, this.canvas.clientHeight);
  }

  /** Returns false while the canvas has no size on the page. */
  #matchSize(): boolean {
    const { canvas } = this;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (width === 0 || height === 0) return false;
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
    return true;
  }
}
