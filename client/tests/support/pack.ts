import { encode } from "@msgpack/msgpack";

/** MessagePack as a node writes it. A Map can have integer keys. Each table has under 16 entries. */
export function pack(value: unknown): Buffer {
  if (typeof value !== "object" || value === null) return Buffer.from(encode(value));
  if (Array.isArray(value))
    return Buffer.concat([Buffer.of(0x90 + value.length), ...value.map(pack)]);
  const entries: unknown[][] = value instanceof Map ? [...value] : Object.entries(value);
  return Buffer.concat([Buffer.of(0x80 + entries.length), ...entries.flat().map(pack)]);
}
