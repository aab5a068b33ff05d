// Reads the values and patches of docs/reference/script-protocol.md. The common MessagePack
// packages cannot be used: they refuse the key "__proto__", or treat the keys -1 and "-1" as the
// same.
import { entry, isTable, newMap, reuse, type Table } from "./tables.js";

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
const listOfTwo = 0x92;

/** Decodes a value. Nil and no bytes both give null. Negative keys are looked up in `names`. */
export function decodeValue(bytes: Uint8Array, names?: readonly string[]): unknown {
  return bytes.length === 0 ? null : new Reader(bytes, names).value();
}

/** Returns a patched copy of `table`. The parts that do not change are shared with the original. */
export function applyPatch(table: unknown, patch: Uint8Array, names?: readonly string[]): unknown {
  return patch.length === 0 ? table : new Reader(patch, names).change(table);
}

class Reader {
  readonly #view: DataView;
  #at = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly names?: readonly string[],
  ) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  value(): unknown {
    return this.#valueOf(this.#unsigned(1));
  }

  change(old: unknown): unknown {
    const type = this.#unsigned(1);
    if (type === listOfTwo) return this.#applyColumns(this.change(old));
    const size = this.#sizeOfMap(type);
    if (size === undefined) {
      const value = this.#valueOf(type);
      return Array.isArray(value) ? reuse(old, value[0]) : value;
    }
    if (!isTable(old)) throw new TypeError("a patch changes a table that is not there");
    const table = Array.isArray(old) ? [...old] : Object.assign(newMap(), old);
    for (let left = size; left > 0; --left) {
      const key = this.#key();
      setEntry(table, key, this.change(entry(table, key)));
    }
    return table;
  }

  /** `table` must be a fresh copy. Each of its entries that changes is copied once. */
  #applyColumns(table: unknown): unknown {
    const copies = new Set<Table>();
    for (let columns = this.#sizeOfNextMap(); columns > 0; --columns) {
      const field = this.#key();
      for (let cells = this.#sizeOfNextMap(); cells > 0; --cells) {
        const key = this.#key();
        const old = isTable(table) ? entry(table, key) : undefined;
        if (!isTable(table) || !isTable(old))
          throw new TypeError("a column does not fit its table");
        const row: Table = copies.has(old) ? old : Object.assign(newMap(), old);
        copies.add(row);
        setEntry(row, field, this.value());
        setEntry(table, key, row);
      }
    }
    return table;
  }

  #sizeOfNextMap(): number {
    const size = this.#sizeOfMap(this.#unsigned(1));
    if (size === undefined) throw new TypeError("a patch with columns lacks a map");
    return size;
  }

  #valueOf(type: number): unknown {
    if (type < 0x80) return type;
    if (type >= 0xe0) return type - 0x100;
    const size = this.#sizeOfMap(type);
    if (size !== undefined) return this.#map(size);
    if (type < 0xa0) return this.#list(type - 0x90);
    if (type < 0xc0) return this.#text(type - 0xa0);
    if (type === 0xc0) return null;
    if (type === 0xc2 || type === 0xc3) return type === 0xc3;
    if (type === 0xca) return this.#view.getFloat32(this.#skip(4));
    if (type === 0xcb) return this.#view.getFloat64(this.#skip(8));
    if (type >= 0xcc && type <= 0xcf) return this.#unsigned(1 << (type - 0xcc));
    if (type >= 0xd0 && type <= 0xd3) return this.#signed(1 << (type - 0xd0));
    if (type >= 0xd9 && type <= 0xdb) return this.#text(this.#unsigned(1 << (type - 0xd9)));
    if (type === 0xdc || type === 0xdd) return this.#list(this.#unsigned(2 << (type - 0xdc)));
    throw new TypeError(`a value has the MessagePack type 0x${type.toString(16)}`);
  }

  /** Returns undefined if the type is not a map. */
  #sizeOfMap(type: number): number | undefined {
    if (type >= 0x80 && type < 0x90) return type - 0x80;
    return type === 0xde || type === 0xdf ? this.#unsigned(2 << (type - 0xde)) : undefined;
  }

  #map(size: number): Table {
    const map = newMap();
    for (let left = size; left > 0; --left) map[this.#key()] = this.value();
    return map;
  }

  #list(size: number): Table {
    const list = [];
    while (list.length < size) list.push(this.value());
    return list;
  }

  #key(): string | number {
    const key = this.value();
    if (typeof key === "string") return key;
    if (typeof key !== "number") throw new TypeError("a key is no string or integer");
    const name = key < 0 && this.names ? this.names[-key - 1] : key;
    if (name === undefined) throw new RangeError(`there is no short name ${-key}`);
    return name;
  }

  #text(length: number): string {
    return utf8.decode(this.bytes.subarray(this.#skip(length), this.#at));
  }

  #unsigned(size: number): number {
    const at = this.#skip(size);
    if (size === 1) return this.#view.getUint8(at);
    if (size === 2) return this.#view.getUint16(at);
    return size === 4 ? this.#view.getUint32(at) : Number(this.#view.getBigUint64(at));
  }

  #signed(size: number): number {
    const at = this.#skip(size);
    if (size === 1) return this.#view.getInt8(at);
    if (size === 2) return this.#view.getInt16(at);
    return size === 4 ? this.#view.getInt32(at) : Number(this.#view.getBigInt64(at));
  }

  /** Advances by `size` bytes, and returns the position before. */
  #skip(size: number): number {
    this.#at += size;
    if (this.#at > this.bytes.length) throw new RangeError("a value is cut short");
    return this.#at - size;
  }
}

function setEntry(table: Table, key: string | number, value: unknown): void {
  if (Array.isArray(table)) {
    const index = Number(key) - 1;
    if (value === null) table.length = Math.min(table.length, index);
    else table[index] = value;
  } else if (value === null) {
    Reflect.deleteProperty(table, key);
  } else {
    table[key] = value;
  }
}
