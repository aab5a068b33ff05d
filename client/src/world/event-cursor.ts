// A busy frame is mostly one-word events and lists of handles. capnp-es allocates for every field
// that it reads, so this file reads those directly from the bytes. tests/event-cursor.test.ts
// checks the offsets against the schema.
import { type List, utils } from "capnp-es";
import type * as wire from "../generated/world.js";

function contentOf(list: List<unknown>, bytes: number): DataView {
  const content = utils.getContent(list);
  return new DataView(content.segment.buffer, content.byteOffset, bytes);
}

export function forEachHandle(list: List<number>, visit: (handle: number) => void): void {
  const view = contentOf(list, list.length * 2);
  for (let at = 0; at < view.byteLength; at += 2) visit(view.getUint16(at, true));
}

/** A cursor over a frame's events. */
export class EventCursor {
  readonly #view: DataView;
  readonly #stride: number;
  #at: number;

  constructor(events: List<wire.Event>) {
    const size = utils.getTargetCompositeListSize(events);
    this.#stride = size.dataByteLength + size.pointerLength * 8;
    this.#view = contentOf(events, events.length * this.#stride);
    this.#at = -this.#stride;
  }

  /** Moves to the next event. Returns false at the end. */
  next(): boolean {
    this.#at += this.#stride;
    return this.#at < this.#view.byteLength;
  }

  /** Moves to the next event only if it is of this kind. */
  nextIf(which: wire.Event_Which): boolean {
    if (this.next() && this.which === which) return true;
    this.#at -= this.#stride;
    return false;
  }

  get who(): number {
    return this.#view.getUint16(this.#at, true);
  }

  get which(): number {
    return this.#view.getUint16(this.#at + 2, true);
  }

  /** The event's union member, if that has 32 bits. */
  get value(): number {
    return this.#view.getUint32(this.#at + 4, true);
  }

  /** The event's union member, if that has 16 bits, or the first field of a group. */
  get first(): number {
    return this.#view.getUint16(this.#at + 4, true);
  }

  /** The second field of a group. */
  get second(): number {
    return this.#view.getUint16(this.#at + 6, true);
  }
}
