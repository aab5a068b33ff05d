// A Lua table reaches a client as an array or as a map, and can change between the two. These
// functions treat both alike, by the keys that the table has in Lua.

/** A map has no prototype, so keys such as "constructor" and "__proto__" are plain data. */
export type TableMap = Record<string, unknown>;
export type Table = TableMap | unknown[];

export function newMap(): TableMap {
  return Object.create(null) as TableMap;
}

export function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null;
}

export function keysOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.map((_, index) => String(index + 1));
  return isTable(value) ? Object.keys(value) : [];
}

/**
 * Returns the entry with this Lua key, or undefined. It works on arrays and on maps, and is safe
 * for keys such as "constructor".
 */
export function entry<Item>(
  table: Readonly<Record<string, Item>> | readonly Item[] | undefined,
  key: string | number,
): Item | undefined;
export function entry(table: unknown, key: string | number): unknown;
export function entry(table: unknown, key: string | number): unknown {
  if (Array.isArray(table)) {
    return String(Number(key)) === String(key) ? table[Number(key) - 1] : undefined;
  }
  return isTable(table) && Object.hasOwn(table, key) ? (table as TableMap)[key] : undefined;
}

/** A table's Lua keys, as strings, with their values. The keys of a list count from "1". */
export function entries<Item>(
  table: Readonly<Record<string, Item>> | readonly Item[] | undefined,
): [key: string, value: Item][] {
  return keysOf(table).map((key) => [key, entry(table, key) as Item]);
}

/** A table of the same shape, with each value replaced. */
export function mapTable(table: Table, replace: (value: unknown, key: string) => unknown): Table {
  if (Array.isArray(table)) return table.map((value, index) => replace(value, String(index + 1)));
  const result = newMap();
  for (const key of Object.keys(table)) result[key] = replace(table[key], key);
  return result;
}

/** Returns a value equal to `fresh`, which uses the tables of `old` wherever they are equal. */
export function reuse(old: unknown, fresh: unknown): unknown {
  if (!isTable(old) || !isTable(fresh)) return fresh;
  const result = mapTable(fresh, (value, key) => reuse(entry(old, key), value));
  const keys = keysOf(result);
  const isSame =
    Array.isArray(old) === Array.isArray(result) &&
    keys.length === keysOf(old).length &&
    keys.every((key) => entry(result, key) === entry(old, key));
  return isSame ? old : result;
}
