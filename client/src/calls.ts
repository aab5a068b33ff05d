import type { Allowance } from "./allowance.js";
import type { Connection } from "./connection.js";
import type { ClientMessage } from "./generated/protocol.js";
import { Outcome, Refusal } from "./refusal.js";
import { encodeMessage, tooLarge, writeMessage } from "./script/encode.js";
import { encode, sizeOf } from "./wire.js";

const capacity = 64;
/** A gateway refuses more. */
const maxInFlight = 32;

interface Call {
  readonly request: number;
  readonly message: Uint8Array;
  readonly outcome: Outcome<unknown>;
}

/** Calls to services. Several can be under way, and none holds up a join or a leave. */
export class Calls {
  readonly #unsent: Call[] = [];
  readonly #inFlight = new Map<number, Outcome<unknown>>();
  #ending?: Refusal;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly connection: Connection,
    private readonly allowance: Allowance,
  ) {}

  add(address: string, name: string, value: unknown): Promise<unknown> {
    if (this.#ending) return Promise.reject(this.#ending);
    if (this.#unsent.length >= capacity) return Promise.reject(new Refusal("requestPending"));
    const { maxMessageBytes } = this.connection;
    const encoded = encodeMessage(name, value, maxMessageBytes);
    if (encoded instanceof Refusal) return Promise.reject(encoded);

    const request = this.connection.nextRequest();
    const message = encode((out: ClientMessage) => {
      out.request = request;
      const call = out._initCall();
      call.address = address;
      writeMessage(call._initMessage(), encoded);
    });
    if (sizeOf(message) > maxMessageBytes) return Promise.reject(tooLarge(maxMessageBytes));
    const outcome = new Outcome<unknown>();
    this.#unsent.push({ request, message, outcome });
    this.release();
    return outcome.promise;
  }

  /** Takes the answer, or a Refusal. It ignores the numbers of other requests. */
  settle(request: number, result: unknown): void {
    const outcome = this.#inFlight.get(request);
    this.#inFlight.delete(request);
    if (result instanceof Refusal) outcome?.reject(result);
    else outcome?.resolve(result);
    this.release();
  }

  /** Those under way may have run, so they are never sent again. The others wait for a resume. */
  suspend(cause: Refusal): void {
    for (const outcome of this.#inFlight.values()) outcome.reject(cause);
    this.#inFlight.clear();
  }

  end(cause: Refusal): void {
    this.#ending = cause;
    clearTimeout(this.#timer);
    this.suspend(cause);
    for (const { outcome } of this.#unsent.splice(0)) outcome.reject(cause);
  }

  release(): void {
    clearTimeout(this.#timer);
    if (this.connection.state !== "online") return;
    for (let call; this.#inFlight.size < maxInFlight && (call = this.#unsent[0]);) {
      const waitMs = this.allowance.take(call.message);
      if (waitMs > 0) {
        this.#timer = setTimeout(() => this.release(), waitMs);
        return;
      }
      this.#unsent.shift();
      this.#inFlight.set(call.request, call.outcome);
      this.connection.send(call.message);
    }
  }
}
