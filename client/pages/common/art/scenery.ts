import type { Point, Terrain } from "troupe-client";
import { type Area, type Cover, Landmarks } from "./landmarks.js";
import { noise, type Pen, pick, render, type Shades } from "./pen.js";
import type { Stage } from "./stage.js";

export const coverColors: Readonly<Record<Cover, string>> = {
  grass: "#8cc269",
  tree: "#5c9a55",
  stone: "#9aa3b5",
  water: "#58aee0",
  house: "#c8604c",
};

/** A dirt road. It is only for show. */
export interface Road {
  readonly width: number;
  readonly points: readonly Point[];
}

const chunkPixels = 512;
const maxChunks = 96;
/** With fewer pixels for a cell, no details are drawn. */
const leastDetailedCell = 12;
const forestDepth = 8;
const forestFloor = "#234d3a";

/** The parts of a room that never move. They are drawn in chunks, which are cached. */
export class Scenery {
  readonly landmarks: Landmarks;
  readonly #chunks = new Map<string, HTMLCanvasElement>();

  constructor(
    readonly terrain: Terrain,
    private readonly roads: readonly Road[],
  ) {
    this.landmarks = new Landmarks(terrain);
  }

  draw(stage: Stage): void {
    const pixels = stage.cellPixels;
    const side = Math.ceil(chunkPixels / pixels);
    const { minX, minY, maxX, maxY } = stage.visible;
    const start = (edge: number) => Math.floor((edge + 0.5) / side) * side;
    if (this.#chunks.size > maxChunks) this.#chunks.clear();
    for (let y = start(minY); y - 0.5 < maxY; y += side) {
      for (let x = start(minX); x - 0.5 < maxX; x += side) {
        const key = `${pixels} ${x} ${y}`;
        const area = { minX: x, minY: y, maxX: x + side - 1, maxY: y + side - 1 };
        const chunk = this.#chunks.get(key) ?? this.#renderChunk(area, pixels);
        this.#chunks.set(key, chunk);
        stage.pen.context.drawImage(chunk, x - 0.5, -area.maxY - 0.5, side, side);
      }
    }
  }

  /** Draws an area, with cell (x, y) at (x, -y). */
  paint(pen: Pen, area: Area): void {
    // Trees and shores reach into the cells around them.
    const eachCell = (cover: Cover, draw: (cell: Point) => void) => {
      for (let y = area.maxY + 2; y >= area.minY - 2; --y) {
        for (let x = area.minX - 2; x <= area.maxX + 2; ++x) {
          if (this.landmarks.coverAt({ x, y }) !== cover) continue;
          pen.at(x, -y, 1, () => draw({ x, y }));
        }
      }
    };
    const isWooded = (cell: Point) => this.landmarks.coverAt(cell) === "tree";
    const isWater = (cell: Point) => this.landmarks.coverAt(cell) === "water";
    const isOutside = (cell: Point) => !this.terrain.contains(cell);
    const [width, height] = [area.maxX - area.minX + 1, area.maxY - area.minY + 1];
    pen.box(coverColors.grass, area.minX - 1, -area.maxY - 1, width + 1, height + 1);
    eachCell("grass", (cell) => drawGrass(pen, cell));
    for (const road of this.roads) pen.line("#b9b877", road.width + 0.14, ...traceOf(road));
    for (const road of this.roads) drawRoad(pen, road);
    eachCell("tree", (cell) => drawPatch(pen, cell, isWooded, "#74ad5c", 0.04));
    eachCell("tree", (cell) => drawPatch(pen, cell, isOutside, forestFloor, 0.01));
    eachCell("water", (cell) => drawPatch(pen, cell, isWater, "#e3d5a4", 0.17));
    eachCell("water", (cell) => drawPatch(pen, cell, isWater, "#8fd2ee", 0.04));
    eachCell("water", (cell) => drawDeepWater(pen, cell, isWater));
    eachCell("stone", (cell) => drawStone(pen, cell));
    for (const house of this.landmarks.houses) drawHouse(pen, house);
    eachCell("tree", (cell) => {
      // The forest below the map is moved down, so that its trees hide no floor.
      if (cell.y < this.terrain.minY) pen.context.translate(0, 0.5);
      if (this.#depthOf(cell) <= forestDepth) drawTree(pen, cell, this.#depthOf(cell));
    });
  }

  #renderChunk(area: Area, pixels: number): HTMLCanvasElement {
    const picture = (pen: Pen) => {
      pen.context.translate(-(area.minX + area.maxX) / 2, (area.minY + area.maxY) / 2);
      if (pixels >= leastDetailedCell) this.paint(pen, area);
      else this.#paintPlainly(pen, area);
    };
    return render(picture, pixels, area.maxX - area.minX + 1);
  }

  #paintPlainly({ context }: Pen, area: Area): void {
    for (let y = area.minY; y <= area.maxY; ++y) {
      for (let x = area.minX; x <= area.maxX; ++x) {
        const color = coverColors[this.landmarks.coverAt({ x, y })];
        context.fillStyle = this.terrain.contains({ x, y }) ? color : forestFloor;
        context.fillRect(x - 0.5, -y - 0.5, 1, 1);
      }
    }
  }

  /** How far outside the map a cell is. */
  #depthOf({ x, y }: Point): number {
    const { minX, minY, width, height } = this.terrain;
    return Math.max(0, minX - x, minY - y, x - minX - width + 1, y - minY - height + 1);
  }
}

type Region = (cell: Point) => boolean;

/** A cell's part of a region with round corners, which reaches `margin` beyond its cells. */
function drawPatch(pen: Pen, { x, y }: Point, has: Region, color: string, margin: number): void {
  if (!has({ x, y })) return;
  const corner = (dx: number, dy: number) =>
    has({ x: x + dx, y }) || has({ x, y: y + dy }) ? margin : 0.46 + margin;
  const radii = [corner(-1, 1), corner(1, 1), corner(1, -1), corner(-1, -1)];
  pen.box(color, -0.5 - margin, -0.5 - margin, 1 + 2 * margin, 1 + 2 * margin, radii);
}

function drawDeepWater(pen: Pen, { x, y }: Point, isWater: Region): void {
  const others = [
    { x: x - 1, y },
    { x, y: y + 1 },
    { x: x - 1, y: y + 1 },
  ];
  if (!others.every(isWater)) return;
  pen.box(coverColors.water, -1.3, -1.3, 1.6, 1.6, 0.3);
  if (noise(x, y) < 0.4) pen.line("#ffffff70", 0.05, -1, -0.9, -0.75, -0.9);
}

function drawGrass(pen: Pen, { x, y }: Point): void {
  if ((x + y) % 2 === 0) pen.box("#ffffff0b", -0.5, -0.5, 1, 1);
  const [chance, dx, dy] = [noise(x, y), noise(x, y, 1) * 0.6 - 0.3, noise(x, y, 2) * 0.6 - 0.3];
  if (chance < 0.22) {
    pen.line(
      "#6fa955",
      0.04,
      dx - 0.09,
      dy - 0.09,
      dx - 0.04,
      dy,
      dx,
      dy - 0.13,
      dx + 0.04,
      dy,
      dx + 0.1,
      dy - 0.08,
    );
  } else if (chance < 0.28) {
    const petals = pick(["#fff8e8", "#ffd9e6", "#ffe58a"], noise(x, y, 3) * 3);
    pen.oval(petals, dx, dy, 0.07).oval("#eda63a", dx, dy, 0.028);
    pen.oval(petals, dx + 0.17, dy + 0.1, 0.045);
  }
}

function traceOf({ points }: Road): number[] {
  return points.flatMap(({ x, y }) => [x, -y]);
}

function drawRoad(pen: Pen, road: Road): void {
  const { width, points } = road;
  pen.line("#dcc690", width - 0.06, ...traceOf(road));
  points.reduce((from, to) => {
    const steps = Math.hypot(to.x - from.x, to.y - from.y) * width * 1.5;
    for (let i = 0; i < steps; ++i) {
      const scatter = (salt: number) => (noise(i, from.x + from.y, salt) - 0.5) * (width - 0.4);
      const x = from.x + ((to.x - from.x) * i) / steps + scatter(1) * 0.7;
      const y = from.y + ((to.y - from.y) * i) / steps + scatter(2) * 0.9;
      pen.oval(i % 3 === 0 ? "#ecdcb0" : "#c7b07a", x, -y, 0.06, 0.04);
    }
    return to;
  });
}

function drawStone(pen: Pen, { x, y }: Point): void {
  pen.box("#10281830", -0.46, 0.3, 1.04, 0.34, 0.1).box("#6f788c", -0.5, -0.3, 1, 0.8, 0.08);
  pen.line("#5b6376", 0.03, -0.46, 0.35, 0.46, 0.35).line("#5b6376", 0.03, 0, 0.2, 0, 0.35);
  pen.box(noise(x, y) < 0.5 ? "#aab2c2" : "#a1aabb", -0.5, -0.68, 1, 0.88, 0.08);
  if (noise(x, y, 1) < 0.3) pen.oval("#86ab74", noise(x, y, 2) * 0.4 - 0.2, -0.25, 0.18, 0.11);
}

/** Trees darken with their `depth` in the forest. */
function drawTree(pen: Pen, { x, y }: Point, depth: number): void {
  const hue = 128 + noise(x, y) * 26 + Math.min(depth, 4) * 5;
  const light = 37 - Math.min(depth, 4) * 4.6 + noise(x, y, 1) * 4;
  const leaves = (lighter: number) => `hsl(${hue - lighter} 40% ${light + lighter}%)`;
  const stray = (salt: number) => (noise(x, y, salt) - 0.5) * (depth > 0 ? 0.45 : 0.1);
  pen.at(stray(2), stray(3), 0.95 + noise(x, y, 4) * 0.2, () => {
    pen.oval("#10281838", 0.05, 0.38, 0.46, 0.16).box("#6b4a30", -0.08, 0.05, 0.16, 0.38, 0.04);
    if (noise(x, y, 5) < 0.4) {
      pen.shape(leaves(-6), -0.52, 0.24, 0, -0.55, 0.52, 0.24);
      pen.shape(leaves(0), -0.41, -0.12, 0, -0.88, 0.41, -0.12);
      pen.shape(leaves(5), -0.41, -0.12, 0, -0.88, -0.04, -0.12);
    } else {
      pen.oval(leaves(-6), 0, -0.16, 0.53, 0.44).oval(leaves(0), -0.03, -0.3, 0.45, 0.4);
      pen.oval(leaves(6), -0.13, -0.43, 0.23, 0.18);
    }
  });
}

function drawHouse(pen: Pen, { minX, minY, maxX, maxY }: Area): void {
  const [width, height] = [maxX - minX + 1, maxY - minY + 1];
  const [tiles, shade] = pick<Shades>(
    [
      ["#cf6a52", "#ad5140"],
      ["#5f83b8", "#4a6899"],
      ["#c99347", "#a87535"],
    ],
    noise(minX, minY) * 3,
  );
  const eaves = height - 1.45;
  pen.at(minX - 0.5, -maxY - 0.5, 1, () => {
    pen.box("#10281830", 0.2, 0.4, width, height - 0.22, 0.2);
    pen
      .box("#f2e6cc", 0.08, eaves, width - 0.16, 1.45)
      .box("#b9ab94", 0.08, height - 0.22, width - 0.16, 0.22);
    pen.box("#00000022", 0.08, eaves, width - 0.16, 0.28);
    for (let column = 0; column < width; ++column) {
      if (column === Math.floor(width / 2)) {
        pen.box("#7a4e2e", column + 0.18, height - 0.98, 0.64, 0.98, [0.3, 0.3, 0, 0]);
        pen.oval("#f5c05a", column + 0.68, height - 0.45, 0.04);
      } else {
        pen.box("#7a4e2e", column + 0.25, height - 1, 0.5, 0.52, 0.06);
        pen.box("#ffdf94", column + 0.31, height - 0.94, 0.38, 0.4, 0.03);
        pen.line("#7a4e2e", 0.04, column + 0.5, height - 0.94, column + 0.5, height - 0.54);
      }
    }
    pen.box(shade, -0.08, -0.15, width + 0.16, eaves + 0.27, 0.14);
    pen.box(tiles, -0.08, eaves * 0.3, width + 0.16, eaves * 0.7, [0, 0, 0.14, 0.14]);
    for (let y = eaves * 0.3 + 0.3, odd = 0; y < eaves - 0.15; y += 0.4, odd = 1 - odd) {
      for (let x = 0.25 + odd * 0.25; x < width - 0.2; x += 0.5) {
        pen.arc(shade, 0.035, x, y - 0.16, 0.25, 0.3, Math.PI - 0.3);
      }
    }
    pen.line("#ffffff38", 0.09, 0, eaves * 0.3, width, eaves * 0.3);
    pen
      .box("#8b93a5", width - 1.1, -0.35, 0.45, 0.75, 0.05)
      .box("#4b5262", width - 1.15, -0.42, 0.55, 0.18, 0.05);
  });
}
