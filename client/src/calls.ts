import type { RateLimiter } from "./rate-limiter.js";
import type { Connection } from "./connection.js";
import type { ClientMessage } from "./generated/protocol.js";
import { Deferred } from "./deferred.js";
import { Refusal } from "./refusal.js";
import { encodeMessage, tooLarge, writeMessage } from "./script/encode.js";
import { encode, sizeOf } from "./wire.js";

const capacity = 64;
/** A gateway refuses a call while this many are unanswered. */
const maxInFlight = 32;

interface Call {
  readonly request: number;
  readonly message: Uint8Array;
  readonly deferred: Deferred<unknown>;
}

/**
 * The client's calls to services. Several can be in flight, and they do not delay other requests.
 */
export class Calls {
  readonly #unsent: Call[] = [];
  readonly #inFlight = new Map<number, Deferred<unknown>>();
  #endCause?: Refusal;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly connection: Connection,
    private readonly rateLimiter: RateLimiter,
  ) {}

  add(address: string, name: string, value: unknown): Promise<unknown> {
    if (this.#endCause) return Promise.reject(this.#endCause);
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
    const deferred = new Deferred<unknown>();
    this.#unsent.push({ request, message, deferred });
    this.sendDue();
    return deferred.promise;
  }

  /** Settles a call with its answer or a Refusal. A number that belongs to no call is ignored. */
  settle(request: number, result: unknown): void {
    const deferred = this.#inFlight.get(request);
    this.#inFlight.delete(request);
    if (result instanceof Refusal) deferred?.reject(result);
    else deferred?.resolve(result);
    this.sendDue();
  }

  /**
   * Rejects the calls in flight when the connection is lost. They may have run, so they are never
   * sent again. The unsent calls wait for the resume.
   */
  suspend(cause: Refusal): void {
    for (const deferred of this.#inFlight.values()) deferred.reject(cause);
    this.#inFlight.clear();
  }

  end(cause: Refusal): void {
    this.#endCause = cause;
    clearTimeout(this.#timer);
    this.suspend(cause);
    for (const { deferred } of this.#unsent.splice(0)) deferred.reject(cause);
  }

  /** Sends the waiting calls, as far as the limits allow. */
  sendDue(): void {
    clearTimeout(this.#timer);
    if (this.connection.state !== "online") return;
    for (let call; this.#inFlight.size < maxInFlight && (call = this.#unsent[0]);) {
      const waitMs = this.rateLimiter.take(call.message);
      if (waitMs > 0) {
        this.#timer = setTimeout(() => this.sendDue(), waitMs);
        return;
      }
      this.#unsent.shift();
      this.#inFlight.set(call.request, call.deferred);
      this.connection.send(call.message);
    }
  }
}
