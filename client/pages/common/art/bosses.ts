// The figures that a script can ask for, with a creature's value `look`.
import type { Look } from "./figures.js";
import { drawCrown } from "./items.js";
import { type Pen, pick } from "./pen.js";

function warden(pen: Pen, glow: string): void {
  pen.box("#4a2545", -0.36, -0.14, 0.72, 0.48, [0.2, 0.2, 0.04, 0.04]);
  pen.box("#3e4860", -0.2, 0.18, 0.16, 0.2, 0.04).box("#3e4860", 0.04, 0.18, 0.16, 0.2, 0.04);
  pen
    .box("#7d889f", -0.25, -0.16, 0.5, 0.4, 0.1)
    .shape(glow, 0, -0.06, 0.08, 0.04, 0, 0.14, -0.08, 0.04);
  pen.line("#8a5a35", 0.05, 0.4, 0.3, 0.44, -0.3).box("#59627a", 0.3, -0.44, 0.29, 0.19, 0.04);
  for (const side of [-1, 1]) {
    pen.oval("#a7b1c6", side * 0.28, -0.1, 0.13, 0.11).oval("#59627a", side * 0.38, 0.1, 0.08);
  }
  pen.box("#a7b1c6", -0.16, -0.42, 0.32, 0.3, 0.09).box("#20242e", -0.12, -0.32, 0.24, 0.09, 0.04);
  pen.oval(glow, -0.05, -0.275, 0.03).oval(glow, 0.06, -0.275, 0.03);
  pen.at(0, -0.49, 0.5, () => drawCrown(pen));
}

function shade(pen: Pen): void {
  pen.box("#b9a6f0d0", -0.26, -0.4, 0.52, 0.56, [0.26, 0.26, 0, 0]);
  for (const x of [-0.17, 0, 0.17]) pen.shape("#b9a6f0d0", x - 0.09, 0.16, x, 0.33, x + 0.09, 0.16);
  pen.oval("#2d2340", -0.06, -0.15, 0.045, 0.07).oval("#2d2340", 0.12, -0.15, 0.045, 0.07);
}

/** The warden's glow tells its phase. */
export function namedLook(name: unknown, phase: unknown): Look | undefined {
  if (name === "shade") return { key: name, draw: shade };
  if (name !== "warden") return undefined;
  const glow = pick(["#ff4b3e", "#74e3ff", "#ffd45e"], Number(phase) || 1);
  return { key: `warden${glow}`, size: 2.1, draw: (pen) => warden(pen, glow) };
}
