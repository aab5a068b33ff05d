import type { Point, Terrain } from "troupe-client";
import type { Stage } from "../common/art/stage.js";

const largestCell = 96;

/** Shows the whole room, until the operator zooms with the wheel or drags. */
export class Camera {
  #chosen?: { centre: Point; cellSize: number };
  #wholeCellSize = 1;

  constructor(private readonly stage: Stage) {
    const { canvas } = stage;
    canvas.addEventListener("wheel", (event) => this.#zoom(event), { passive: false });
    canvas.onpointermove = (event) => this.#drag(event);
    canvas.ondblclick = () => (this.#chosen = undefined);
  }

  aim(terrain: Terrain): void {
    this.stage.fit(terrain, 0.5);
    this.#wholeCellSize = this.stage.cellSize;
    if (this.#chosen) this.stage.look(this.#chosen.centre, this.#chosen.cellSize);
  }

  /** What is under the pointer stays there. */
  #zoom(event: WheelEvent): void {
    event.preventDefault();
    const { stage } = this;
    const wanted = (this.#chosen?.cellSize ?? stage.cellSize) * Math.exp(-event.deltaY / 400);
    const cellSize = Math.min(wanted, largestCell);
    const anchor = stage.toRoom({ x: event.offsetX, y: event.offsetY });
    const centre = {
      x: anchor.x - (event.offsetX - stage.canvas.clientWidth / 2) / cellSize,
      y: anchor.y + (event.offsetY - stage.canvas.clientHeight / 2) / cellSize,
    };
    this.#chosen = cellSize > this.#wholeCellSize ? { centre, cellSize } : undefined;
    if (this.#chosen) stage.look(centre, cellSize);
  }

  #drag({ buttons, movementX, movementY }: PointerEvent): void {
    if (buttons !== 1 || !this.#chosen) return;
    const { centre, cellSize } = this.#chosen;
    this.#chosen.centre = {
      x: centre.x - movementX / cellSize,
      y: centre.y + movementY / cellSize,
    };
  }
}
