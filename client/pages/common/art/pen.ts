/**
 * Draws flat shapes. Pictures are measured in cells, from the middle of their cell, with y
 * downwards.
 */
export class Pen {
  constructor(readonly context: CanvasRenderingContext2D) {}

  oval(color: string, x: number, y: number, rx: number, ry = rx): this {
    this.context.beginPath();
    this.context.ellipse(x, y, rx, ry, 0, 0, Math.PI * 2);
    return this.#fill(color);
  }

  ring(color: string, width: number, x: number, y: number, rx: number, ry = rx): this {
    this.context.beginPath();
    this.context.ellipse(x, y, rx, ry, 0, 0, Math.PI * 2);
    return this.#stroke(color, width);
  }

  arc(
    color: string,
    width: number,
    x: number,
    y: number,
    r: number,
    from: number,
    to: number,
  ): this {
    this.context.beginPath();
    this.context.arc(x, y, r, from, to);
    return this.#stroke(color, width);
  }

  box(
    color: string,
    x: number,
    y: number,
    w: number,
    h: number,
    radii: number | number[] = 0,
  ): this {
    this.context.beginPath();
    this.context.roundRect(x, y, w, h, radii);
    return this.#fill(color);
  }

  /** `points` are x, y, x, y and so on. */
  shape(color: string, ...points: number[]): this {
    this.#trace(points);
    return this.#fill(color);
  }

  line(color: string, width: number, ...points: number[]): this {
    this.#trace(points);
    return this.#stroke(color, width);
  }

  /** Draws outlined text, which is readable on any ground. */
  text(color: string, size: number, x: number, y: number, text: string): this {
    const { context } = this;
    // Browsers lay out a font of less than a pixel badly, so it is set large and scaled down.
    const fontPixels = 24;
    return this.at(x, y, size / fontPixels, () => {
      context.font = `700 ${fontPixels}px Inter, system-ui, sans-serif`;
      context.textAlign = "center";
      context.lineJoin = "round";
      context.lineWidth = 5;
      context.strokeStyle = "#101820d0";
      context.fillStyle = color;
      context.strokeText(text, 0, 0);
      context.fillText(text, 0, 0);
    });
  }

  /** Draws with the origin moved and scaled, then puts everything back. */
  at(x: number, y: number, scale: number, draw: () => void): this {
    this.context.save();
    this.context.transform(scale, 0, 0, scale, x, y);
    draw();
    this.context.restore();
    return this;
  }

  #trace(points: number[]): void {
    this.context.beginPath();
    for (let i = 0; i < points.length; i += 2) {
      this.context.lineTo(points[i] ?? 0, points[i + 1] ?? 0);
    }
  }

  #fill(color: string): this {
    this.context.fillStyle = color;
    this.context.fill();
    return this;
  }

  #stroke(color: string, width: number): this {
    this.context.strokeStyle = color;
    this.context.lineWidth = width;
    this.context.lineCap = this.context.lineJoin = "round";
    this.context.stroke();
    return this;
  }
}

export type Shades = readonly [light: string, dark: string];
export type Picture = (pen: Pen) => void;

export function penOf(canvas: HTMLCanvasElement): Pen {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return new Pen(context);
}

/** A canvas of `width` x `height` cells with the picture in its middle. */
export function render(picture: Picture, cellPixels: number, width: number, height = width) {
  const canvas = document.createElement("canvas");
  canvas.width = Math.round(width * cellPixels);
  canvas.height = Math.round(height * cellPixels);
  const pen = penOf(canvas);
  pen.at(canvas.width / 2, canvas.height / 2, cellPixels, () => picture(pen));
  return canvas;
}

/** A random-looking number from 0 to 1, which is always the same for a cell. */
export function noise(x: number, y: number, salt = 0): number {
  let bits = Math.imul(x, 374761393) + Math.imul(y, 668265263) + Math.imul(salt, 1274126177);
  bits = Math.imul(bits ^ (bits >>> 13), 1103515245);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export function pick<Item>(items: readonly [Item, ...Item[]], index: number): Item {
  return items[Math.floor(index) % items.length] ?? items[0];
}
