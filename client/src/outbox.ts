import type { Input } from "./generated/protocol.js";
import { Outcome, Refusal } from "./refusal.js";
import { encode } from "./wire.js";

// A gateway cuts off a client at 256 unacknowledged inputs, and at 100 messages a second with a
// burst of 300. The margin is for requests, and for a network that bunches messages.
const maxInFlight = 200;
const perSecond = 80;
const burst = 100;
const capacity = 512;

export interface Submitted {
  /** 0 if the input was refused without being sent. */
  readonly number: number;
  /** Resolves when the room has taken the input without refusing it. */
  readonly taken: Promise<void>;
}

export function refusedAtOnce(reason: string): Submitted {
  const outcome = Outcome.ofInput();
  outcome.reject(new Refusal(reason));
  return { number: 0, taken: outcome.promise };
}

/** A login's inputs until they are acknowledged. It lets them out no faster than a gateway allows. */
export class Outbox {
  readonly #inputs: { number: number; message: Uint8Array; outcome: Outcome }[] = [];
  #send?: (message: Uint8Array) => void;
  #lastNumber = 0;
  #inFlight = 0;
  #allowance = burst;
  #releasedAt = performance.now();
  #timer?: ReturnType<typeof setTimeout>;

  add(room: number, fill: (input: Input) => void): Submitted {
    if (this.#inputs.length >= capacity) return refusedAtOnce("tooManyInputs");
    const message = encode((envelope) => {
      const input = envelope._initInput();
      input.number = this.#lastNumber + 1;
      input.room = BigInt(room);
      fill(input);
    });
    const [number, outcome] = [++this.#lastNumber, Outcome.ofInput()];
    this.#inputs.push({ number, message, outcome });
    this.#release();
    return { number, taken: outcome.promise };
  }

  /** The connection has had the room's `joined`, so inputs may go. */
  open(send: (message: Uint8Array) => void): void {
    this.#send = send;
    this.#release();
  }

  /** The connection is lost: everything must be sent again. */
  rewind(): void {
    this.#send = undefined;
    this.#inFlight = 0;
  }

  /** The room is left, which voids its inputs. */
  clear(cause: Refusal): void {
    this.rewind();
    for (const { outcome } of this.#inputs.splice(0)) outcome.reject(cause);
  }

  refuse(number: number, refusal: Refusal): void {
    this.#inputs.find((input) => input.number === number)?.outcome.reject(refusal);
  }

  acknowledge(number: number): void {
    while (this.#inputs[0] && this.#inputs[0].number <= number) {
      this.#inputs.shift()?.outcome.resolve();
      this.#inFlight = Math.max(0, this.#inFlight - 1);
    }
    this.#release();
  }

  #release(): void {
    const now = performance.now();
    const earned = ((now - this.#releasedAt) * perSecond) / 1000;
    this.#allowance = Math.min(burst, this.#allowance + earned);
    this.#releasedAt = now;
    clearTimeout(this.#timer);

    for (const { message } of this.#inputs.slice(this.#inFlight, maxInFlight)) {
      if (!this.#send) return;
      if (this.#allowance < 1) {
        this.#timer = setTimeout(() => this.#release(), 1000 / perSecond);
        return;
      }
      --this.#allowance;
      ++this.#inFlight;
      this.#send(message);
    }
  }
}
