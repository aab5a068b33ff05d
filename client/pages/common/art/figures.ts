// Players, monsters and the units of a battle. Side views face right.
import type { Direction } from "troupe-client";
import { type Pen, pick, type Shades } from "./pen.js";

/** A figure, and a key that is the same for all that look alike. */
export interface Look {
  readonly key: string;
  /** How many times larger than a player it stands in a world. */
  readonly size?: number;
  draw(pen: Pen, facing: Direction): void;
}

const ink = "#20242e";
const skin = "#f6d2ae";
const steel = "#dbe4ee";
const wood = "#8a5a35";

const cloaks = [
  ["#4f8fe6", "#356bb8"],
  ["#e2645a", "#b2453f"],
  ["#a678e2", "#7d55b8"],
  ["#f0a63f", "#c27c22"],
  ["#35b5ad", "#23867f"],
  ["#ea7fb4", "#bb5689"],
  ["#b9784a", "#8d5631"],
  ["#5a6785", "#3e4860"],
] as const;

function eyes(pen: Pen, facing: Direction, y: number, color = ink): void {
  if (facing === "up") return;
  const x = facing === "down" ? 0 : 0.08;
  pen.oval(color, x - 0.075, y, 0.028, 0.04).oval(color, x + 0.075, y, 0.028, 0.04);
}

function hooded(pen: Pen, facing: Direction, [light, dark]: Shades): void {
  pen.box(ink, -0.16, 0.22, 0.13, 0.16, 0.05).box(ink, 0.03, 0.22, 0.13, 0.16, 0.05);
  pen.box(dark, -0.26, -0.1, 0.52, 0.4, [0.22, 0.22, 0.08, 0.08]);
  if (facing !== "up") pen.box("#00000040", -0.25, 0.14, 0.5, 0.06).oval("#f5c05a", 0, 0.17, 0.04);
  pen.oval(light, 0, -0.24, 0.29, 0.27).oval("#fff3d6", 0, -0.53, 0.07);
  if (facing !== "up") pen.oval(skin, facing === "down" ? 0 : 0.07, -0.2, 0.19, 0.17);
  eyes(pen, facing, -0.2);
}

function sword(pen: Pen): void {
  pen.line(steel, 0.07, 0.31, 0.08, 0.43, -0.3).line(wood, 0.06, 0.23, 0.04, 0.4, 0.09);
  pen.oval(skin, 0.29, 0.14, 0.06);
}

function bow(pen: Pen): void {
  pen.arc(wood, 0.06, 0.14, 0, 0.32, -1.15, 1.15).line(steel, 0.015, 0.27, -0.29, 0.27, 0.29);
}

function lance(pen: Pen): void {
  pen.line(wood, 0.05, 0.33, 0.36, 0.33, -0.5).shape(steel, 0.25, -0.46, 0.33, -0.76, 0.41, -0.46);
}

function staff(pen: Pen): void {
  pen.line(wood, 0.05, 0.31, 0.36, 0.36, -0.36).oval(skin, 0.31, 0.1, 0.06);
  pen.oval("#74c3ff70", 0.37, -0.44, 0.15).oval("#bfe6ff", 0.37, -0.44, 0.085);
}

function swordAndShield(pen: Pen): void {
  sword(pen);
  pen.at(-0.46, 0.02, 0.8, () => shield(pen));
}

function shield(pen: Pen): void {
  pen.box(steel, 0.06, -0.12, 0.4, 0.5, [0.05, 0.05, 0.2, 0.2]);
  pen
    .box("#356bb8", 0.11, -0.07, 0.3, 0.39, [0.03, 0.03, 0.15, 0.15])
    .oval("#f5c05a", 0.26, 0.1, 0.06);
}

function slime(pen: Pen, facing: Direction): void {
  pen.box("#2f9fc4", -0.37, -0.22, 0.74, 0.58, [0.37, 0.37, 0.16, 0.16]);
  pen.box("#5fd0ea", -0.33, -0.22, 0.66, 0.48, [0.33, 0.33, 0.16, 0.16]);
  pen.oval("#ffffffa0", -0.15, -0.08, 0.08, 0.05);
  eyes(pen, facing, 0.07);
}

function legs(pen: Pen, color: string): void {
  for (const x of [-0.28, -0.14, 0.08, 0.2]) pen.line(color, 0.09, x, 0.15, x, 0.33);
}

function wolf(pen: Pen): void {
  legs(pen, "#59627a");
  pen.line("#7d889f", 0.12, -0.32, 0, -0.48, -0.16).oval("#8e99b0", -0.04, 0.05, 0.34, 0.2);
  pen.shape("#59627a", 0.1, -0.2, 0.14, -0.44, 0.26, -0.26);
  pen
    .shape("#7d889f", 0.22, -0.24, 0.33, -0.44, 0.38, -0.18)
    .oval("#a7b1c6", 0.25, -0.11, 0.19, 0.17);
  pen.box("#dfe5f0", 0.3, -0.11, 0.23, 0.13, 0.06).oval(ink, 0.51, -0.07, 0.035);
  pen.oval("#b3261e", 0.31, -0.16, 0.03);
}

function spider(pen: Pen, facing: Direction): void {
  for (const side of [-1, 1]) {
    for (const leg of [0, 1, 2]) {
      const [knee, foot] = [0.4 - leg * 0.04, 0.52 - leg * 0.1];
      pen.line(
        "#2d2340",
        0.045,
        0,
        0.08,
        side * knee,
        leg * 0.14 - 0.2,
        side * foot,
        0.16 + leg * 0.1,
      );
    }
  }
  pen
    .oval("#4b3a6b", 0, -0.1, 0.26, 0.25)
    .shape("#f47a72", 0, -0.28, 0.07, -0.16, 0, -0.06, -0.07, -0.16);
  pen.oval("#362a4e", 0, 0.15, 0.19, 0.16);
  eyes(pen, facing, 0.15, "#ff8f85");
}

function boar(pen: Pen): void {
  legs(pen, "#4a3022");
  pen.shape(
    "#4a3022",
    -0.34,
    -0.12,
    -0.24,
    -0.33,
    -0.14,
    -0.22,
    -0.04,
    -0.38,
    0.05,
    -0.24,
    0.17,
    -0.36,
    0.24,
    -0.1,
  );
  pen.oval("#8a5a3c", -0.03, 0.02, 0.4, 0.27).oval("#9c6a48", 0.25, 0.04, 0.21);
  pen
    .oval("#e3a08f", 0.45, 0.09, 0.07, 0.09)
    .line("#fff6e0", 0.045, 0.32, 0.17, 0.39, 0.12, 0.38, 0);
  pen.oval(ink, 0.28, -0.04, 0.03);
}

function goblin(pen: Pen, facing: Direction, hide: string): void {
  pen.box(ink, -0.15, 0.22, 0.12, 0.15, 0.05).box(ink, 0.03, 0.22, 0.12, 0.15, 0.05);
  pen.box("#5b4030", -0.21, -0.04, 0.42, 0.33, [0.16, 0.16, 0.06, 0.06]);
  pen.line(wood, 0.07, 0.22, 0.16, 0.38, -0.08).oval(wood, 0.4, -0.12, 0.09);
  pen.shape(hide, -0.44, -0.34, 0, -0.26, 0.44, -0.34, 0, -0.02).oval(hide, 0, -0.18, 0.24, 0.21);
  eyes(pen, facing, -0.2, "#fff7d6");
  pen.line(ink, 0.025, 0, -0.08, 0.14, -0.08);
}

function hash(text: string): number {
  let sum = 0;
  for (let i = 0; i < text.length; ++i) sum = (sum * 31 + text.charCodeAt(i)) % 1009;
  return sum;
}

function armed(cloak: number, weapon: (pen: Pen) => void): Look["draw"] {
  return (pen, facing) => {
    hooded(pen, facing, pick<Shades>(cloaks, cloak));
    weapon(pen);
  };
}

/** A player keeps its colour wherever it goes. The sample game's classes have their own arms. */
export function playerLook(name: string, heroClass?: unknown): Look {
  const cloak = hash(name) % cloaks.length;
  const arms = [sword, swordAndShield, staff] as const;
  const choice = ["warrior", "mage"].findIndex((known) => known === heroClass) + 1;
  return { key: `player${cloak} ${choice}`, draw: armed(cloak, pick(arms, choice)) };
}

// The content names no pictures. They are assigned by id, in the order of the sample content's
// rows.

export function monsterLook(id: number): Look {
  return { key: `monster${id}`, draw: pick<Look["draw"]>([boar, slime, wolf, spider], id) };
}

export function operatorLook(id: number): Look {
  const draw = pick([armed(7, shield), armed(0, sword), armed(4, bow), armed(2, lance)], id);
  return { key: `operator${id}`, draw };
}

export function enemyLook(id: number): Look {
  const hide = pick(["#8a6fc0", "#4f9440", "#d9953a", "#cf5548"], id);
  return { key: `enemy${id}`, draw: (pen, facing) => goblin(pen, facing, hide) };
}

export const grave: Look = {
  key: "grave",
  draw(pen) {
    pen.box("#9aa3b5", -0.2, -0.16, 0.4, 0.5, [0.2, 0.2, 0.03, 0.03]);
    pen.line("#6c7588", 0.05, 0, -0.04, 0, 0.2).line("#6c7588", 0.05, -0.08, 0.04, 0.08, 0.04);
  },
};

export function drawFigure(pen: Pen, look: Look, facing: Direction): void {
  pen.at(0, 0, 1, () => {
    pen.oval("#10281838", 0, 0.36, 0.33, 0.11);
    if (facing === "left") pen.context.scale(-1, 1);
    look.draw(pen, facing);
  });
}
