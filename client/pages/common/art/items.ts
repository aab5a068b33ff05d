// An item is drawn by its name if that has a picture, and else by its kind.
import type { Pen, Picture } from "./pen.js";

const gold = "#f5c05a";

export function drawBlade(pen: Pen, color: string): void {
  pen.shape(color, -0.2, 0.1, 0.2, -0.32, 0.35, -0.35, 0.32, -0.2, -0.1, 0.2);
  pen.line("#a8744a", 0.08, -0.16, 0.16, -0.31, 0.31).line(gold, 0.07, -0.27, 0.03, -0.03, 0.27);
}

export function drawCrown(pen: Pen): void {
  for (const x of [-0.22, 0, 0.22]) pen.shape(gold, x - 0.12, 0.1, x * 1.4, -0.26, x + 0.12, 0.1);
  pen.box(gold, -0.34, 0.04, 0.68, 0.2, 0.04).oval("#d8362c", 0, 0.13, 0.06);
}

const pictures = new Map<string | undefined, Picture>(
  Object.entries<Picture>({
    crown: drawCrown,
    weapon: (pen) => drawBlade(pen, "#dbe4ee"),
    fang: (pen) => drawBlade(pen, "#b98cf2"),
    armor(pen) {
      pen
        .box("#b9784a", -0.24, -0.28, 0.48, 0.6, 0.08)
        .box("#b9784a", -0.35, -0.28, 0.7, 0.2, 0.08);
      pen
        .shape("#5b4030", -0.12, -0.28, 0.12, -0.28, 0, -0.06)
        .box("#5b4030", -0.24, 0.14, 0.48, 0.07);
    },
    potion(pen) {
      pen.box("#dbe4ee", -0.08, -0.3, 0.16, 0.25).box("#a8744a", -0.1, -0.36, 0.2, 0.1, 0.03);
      pen.oval("#dbe4ee", 0, 0.1, 0.26).oval("#f4675d", 0, 0.1, 0.21);
      pen.oval("#ffffffb0", -0.08, 0.03, 0.04, 0.06);
    },
    badge(pen) {
      pen.shape("#62b0f6", -0.2, -0.35, 0.2, -0.35, 0, 0.05);
      pen.oval(gold, 0, 0.13, 0.21).ring("#c27c22", 0.04, 0, 0.13, 0.12);
    },
  }),
);

function drawSack(pen: Pen): void {
  pen.shape("#a7b1c6", -0.17, -0.32, 0.17, -0.32, 0, 0).oval("#8e99b0", 0, 0.1, 0.28, 0.24);
  pen.line(gold, 0.05, -0.1, -0.14, 0.1, -0.14);
}

export function itemPicture(name: string, kind?: string): Picture {
  return pictures.get(name) ?? pictures.get(kind) ?? drawSack;
}
