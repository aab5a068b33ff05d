import type { StateView } from "@colyseus/schema";
import type { Body } from "./body.ts";

const SQUARE_SIDE = 11;

export interface Square {
  readonly column: number;
  readonly row: number;
  readonly bodies: Set<Body>;
  readonly views: Set<StateView>;
  near: Square[];
}

function touch(a: Square, b: Square): boolean {
  return Math.abs(a.column - b.column) <= 1 && Math.abs(a.row - b.row) <= 1;
}

/** Keeps in each player's view the bodies of the 3 x 3 squares around it. */
export class Interest {
  private readonly columns: number;
  private readonly squares: Square[];

  constructor(mapSide: number) {
    const columns = (this.columns = Math.ceil(mapSide / SQUARE_SIDE));
    this.squares = Array.from({ length: columns * columns }, (_, i) => ({
      column: i % columns,
      row: Math.floor(i / columns),
      bodies: new Set(),
      views: new Set(),
      near: [],
    }));
    for (const a of this.squares) a.near = this.squares.filter((b) => touch(a, b));
  }

  /** Call it after a body has moved or appeared. */
  update(body: Body): void {
    const { square: from, view, entity } = body;
    const row = (body.y / SQUARE_SIDE) | 0;
    const to = this.squares[row * this.columns + ((body.x / SQUARE_SIDE) | 0)];
    if (to === from) return;

    this.remove(body);
    for (const square of from?.near ?? []) {
      if (touch(square, to)) continue;
      for (const watcher of square.views) watcher.remove(entity);
      if (view) for (const other of square.bodies) view.remove(other.entity);
    }
    for (const square of to.near) {
      if (from && touch(square, from)) continue;
      for (const watcher of square.views) watcher.add(entity);
      if (view) for (const other of square.bodies) view.add(other.entity);
    }
    body.square = to;
    to.bodies.add(body);
    if (view) to.views.add(view);
    if (!from) view?.add(entity);
  }

  remove(body: Body): void {
    body.square?.bodies.delete(body);
    if (body.view) body.square?.views.delete(body.view);
  }

  watchersOf(body: Body): number {
    let count = 0;
    for (const square of body.square?.near ?? []) count += square.views.size;
    return count;
  }
}
