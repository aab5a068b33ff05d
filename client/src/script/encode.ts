import { Encoder } from "@msgpack/msgpack";
import type { Message } from "../generated/protocol.js";
import { Refusal } from "../refusal.js";

const maxDepth = 16;
const encoder = new Encoder({ ignoreUndefined: true });

/** A name, and a value as MessagePack. */
export interface Encoded {
  readonly name: string;
  readonly value: Uint8Array;
}

/**
 * Encodes a message, or returns a Refusal if a node would not accept it. `maxBytes` also limits the
 * work, however large the value is.
 */
export function encodeMessage(name: string, message: unknown, maxBytes: number): Encoded | Refusal {
  try {
    checkText(name, "the name");
    new Checker(maxBytes).check(message, "message", 0);
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
  const isNil = message === undefined || message === null;
  return { name, value: isNil ? new Uint8Array() : encoder.encode(message) };
}

export function writeMessage(out: Message, { name, value }: Encoded): void {
  out.name = name;
  if (value.length > 0) out._initValue(value.length).copyBuffer(value);
}

export function tooLarge(maxBytes: number): Refusal {
  return new Refusal("tooLarge", `a message may have ${maxBytes} bytes`);
}

function badValue(path: string, problem: string): Refusal {
  return new Refusal("badValue", `${path} ${problem}, which cannot be sent`);
}

function checkText(text: unknown, path: string): void {
  if (typeof text !== "string") throw badValue(path, `is ${typeof text}`);
  if (/\p{Surrogate}/u.test(text)) throw badValue(path, "has half of a surrogate pair");
}

class Checker {
  /** A lower bound of the encoded size of what has been checked. */
  #bytes = 0;

  constructor(private readonly maxBytes: number) {}

  check(value: unknown, path: string, depth: number): void {
    this.#bytes += 1 + (typeof value === "string" ? value.length : 0);
    if (this.#bytes > this.maxBytes) throw tooLarge(this.maxBytes);
    if (value === null || value === undefined || typeof value === "boolean") return;
    if (typeof value === "string") checkText(value, path);
    else if (typeof value === "object") this.#checkTable(value, path, depth + 1);
    else if (typeof value !== "number") throw badValue(path, `is a ${typeof value}`);
    else if (!Number.isFinite(value)) throw badValue(path, `is ${value}`);
  }

  #checkTable(table: object, path: string, depth: number): void {
    if (depth > maxDepth) throw badValue(path, `is more than ${maxDepth} deep`);
    if (Array.isArray(table)) {
      for (const [index, item] of table.entries()) this.check(item, `${path}[${index}]`, depth);
      return;
    }
    const type = Object.prototype.toString.call(table).slice("[object ".length, -1);
    if (type !== "Object") throw badValue(path, `is a ${type}`);
    for (const [key, item] of Object.entries(table)) {
      if (item === undefined) continue;
      this.check(key, `a key of ${path}`, depth);
      this.check(item, `${path}.${key}`, depth);
    }
  }
}
