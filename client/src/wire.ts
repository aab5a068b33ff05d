import { Data, List, Message, type Pointer, Struct, type StructCtor, utils } from "capnp-es";
import { ClientMessage, ServerMessage } from "./generated/protocol.js";

const headerBytes = 4;
const maxMessageBytes = 64 << 20;

/** Encodes a client's message, with its length in front. */
export function encode(fill: (message: ClientMessage) => void): Uint8Array {
  const message = new Message();
  fill(message.initRoot(ClientMessage));
  const body = new Uint8Array(message.toArrayBuffer());
  const framed = new Uint8Array(headerBytes + body.length);
  new DataView(framed.buffer).setUint32(0, body.length, true);
  framed.set(body, headerBytes);
  return framed;
}

/** The size of an encoded message as a gateway counts it, which is without the length. */
export function sizeOf(framed: Uint8Array): number {
  return framed.length - headerBytes;
}

/** The bytes of a field, without a copy. */
export function bytesOf(data: Data): Uint8Array {
  return data.length === 0 ? new Uint8Array() : data.toUint8Array();
}

export function readServerMessage(
  bytes: ArrayBuffer | Uint8Array,
  { packed }: { packed: boolean },
): ServerMessage {
  const message = new Message(bytes, packed);
  // capnp-es counts every read against a limit that it never resets, and a game may keep a body and
  // read it often.
  message._capnp.traversalLimit = Infinity;
  return message.getRoot(ServerMessage);
}

/** Splits a node's byte stream into messages. The chunks may be cut anywhere. */
export class Decoder {
  #buffered: Uint8Array[] = [];
  #bufferedBytes = 0;
  #wantedBytes = headerBytes;

  *feed(chunk: Uint8Array): Generator<ServerMessage> {
    this.#buffered.push(chunk);
    this.#bufferedBytes += chunk.length;
    if (this.#bufferedBytes < this.#wantedBytes) return;

    const bytes = this.#buffered.length === 1 ? chunk : join(this.#buffered, this.#bufferedBytes);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const sizeAt = (at: number) =>
      headerBytes + (at + headerBytes <= bytes.length ? view.getUint32(at, true) : 0);
    let start = 0;
    for (let end = sizeAt(0); end <= bytes.length; start = end, end += sizeAt(end)) {
      yield readServerMessage(bytes.subarray(start + headerBytes, end), { packed: true });
    }

    this.#wantedBytes = sizeAt(start);
    if (this.#wantedBytes > maxMessageBytes) throw new RangeError("a message is too long");
    this.#bufferedBytes = bytes.length - start;
    this.#buffered = this.#bufferedBytes > 0 ? [bytes.subarray(start)] : [];
  }
}

function join(chunks: Uint8Array[], length: number): Uint8Array {
  const joined = new Uint8Array(length);
  let at = 0;
  for (const chunk of chunks) {
    joined.set(chunk, at);
    at += chunk.length;
  }
  return joined;
}

/** Reads an untyped pointer, such as a frame's body, as a struct of this type. */
export function readAs<Body extends Struct>(type: StructCtor<Body>, pointer: Pointer): Body {
  const body = new type(pointer.segment, pointer.byteOffset);
  // A struct from an older node lacks the newer fields, which then read as zero.
  const [has, needs] = [utils.getTargetStructSize(body), type._capnp.size];
  if (has.dataByteLength < needs.dataByteLength || has.pointerLength < needs.pointerLength) {
    utils.resize(needs, body);
  }
  return body;
}

/** Creates a struct of this type at an untyped pointer, such as an input's body. */
export function initAs<Body extends Struct>(type: StructCtor<Body>, pointer: Pointer): Body {
  const body = new type(pointer.segment, pointer.byteOffset);
  utils.initStruct(type._capnp.size, body);
  return body;
}

type FieldOf<Wire> = Exclude<keyof Wire, keyof Struct | `_${string}` | "toString">;

/** A schema's type as ordinary objects, arrays and numbers. */
export type Plain<Wire> = Wire extends Data
  ? Uint8Array
  : Wire extends List<infer Item>
    ? readonly Plain<Item>[]
    : Wire extends Struct
      ? { readonly [Field in FieldOf<Wire>]: Plain<Wire[Field]> }
      : Wire extends bigint
        ? number
        : Wire;

/** Copies a value out of its message. It must have no unions. This is too slow for frames. */
export function plain<Wire>(value: Wire): Plain<Wire> {
  return copy(value) as Plain<Wire>;
}

function copy(value: unknown): unknown {
  if (typeof value === "bigint") return Number(value);
  if (value instanceof Data) return new Uint8Array(value.toArrayBuffer());
  if (value instanceof List) return value.map(copy);
  if (!(value instanceof Struct)) return value;
  const members = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(value)));
  const fields = members.filter(([, member]) => member.get !== undefined);
  return Object.fromEntries(fields.map(([name]) => [name, copy(Reflect.get(value, name))]));
}
