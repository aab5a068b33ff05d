import { callListener } from "../emitter.js";
import { entry, keysOf } from "./tables.js";
import type { Path } from "./types.js";

/** Callbacks for the values at a path. `keys` are the keys that the path's wildcards matched. */
export interface PathListener<Value> {
  added?: (value: Value, ...keys: string[]) => void;
  /** A table counts as changed when anything inside it has changed. */
  changed?: (value: Value, previous: Value, ...keys: string[]) => void;
  removed?: (previous: Value, ...keys: string[]) => void;
}

/** Compares each version of a table with the last, along one path. */
export class PathWatcher<Value> {
  readonly #path: readonly string[];
  #seen: unknown;
  #isStopped = false;

  constructor(
    path: Path,
    private readonly listener: PathListener<Value>,
  ) {
    if (typeof path !== "string") this.#path = path.map(String);
    else this.#path = path === "" ? [] : path.split(".");
  }

  update(table: unknown): void {
    const previous = this.#seen;
    this.#seen = table;
    this.#compare(previous, table, 0, []);
  }

  stop(): void {
    this.#isStopped = true;
  }

  // Two versions share the tables that have not changed, so each of those costs one comparison.
  #compare(previous: unknown, value: unknown, depth: number, keys: string[]): void {
    if (previous === value || this.#isStopped) return;
    const step = this.#path[depth];
    if (step === undefined) {
      callListener(() =>
        this.#report(previous as Value | undefined, value as Value | undefined, keys),
      );
    } else if (step === "*") {
      for (const key of new Set([...keysOf(previous), ...keysOf(value)])) {
        this.#compare(entry(previous, key), entry(value, key), depth + 1, [...keys, key]);
      }
    } else {
      this.#compare(entry(previous, step), entry(value, step), depth + 1, keys);
    }
  }

  #report(previous: Value | undefined, value: Value | undefined, keys: string[]): void {
    if (previous === undefined) this.listener.added?.(value as Value, ...keys);
    else if (value === undefined) this.listener.removed?.(previous, ...keys);
    else this.listener.changed?.(value, previous, ...keys);
  }
}
