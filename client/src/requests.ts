import type { Connection } from "./connection.js";
import type { ClientMessage } from "./generated/protocol.js";
import { Deferred } from "./deferred.js";
import { Refusal } from "./refusal.js";

const capacity = 64;

// A gateway counts a room list or a snapshot as ten messages, so requests are spaced out.
const pauseMs = 100;
const burst = 5;

interface Request {
  fill: (message: ClientMessage) => void;
  deferred: Deferred<unknown>;
  number?: number;
}

/** The queue of joins, leaves and other requests. The server takes only one at a time. */
export class Requests {
  readonly #queue: Request[] = [];
  #connection?: Connection;
  #endCause?: Refusal;
  #freeAt = 0;
  #timer?: ReturnType<typeof setTimeout>;

  /** Queues a request. `Answer` is the type that `resolve` will be given for it. */
  add<Answer>(fill: Request["fill"]): Promise<Answer> {
    if (this.#endCause) return Promise.reject(this.#endCause);
    if (this.#queue.length >= capacity) return Promise.reject(new Refusal("requestPending"));
    const deferred = new Deferred<unknown>();
    this.#queue.push({ fill, deferred });
    this.#sendNext();
    return deferred.promise as Promise<Answer>;
  }

  resolve(number: number, answer?: unknown): void {
    this.#take(number)?.resolve(answer);
  }

  reject(number: number, refusal: Refusal): void {
    this.#take(number)?.reject(refusal);
  }

  open(connection: Connection): void {
    this.#connection = connection;
    this.#sendNext();
  }

  /**
   * Rejects the request in flight when the connection is lost. It may or may not have been carried
   * out. The other requests wait for the resume.
   */
  suspend(cause: Refusal): void {
    this.#connection = undefined;
    this.reject(this.#queue[0]?.number ?? 0, cause);
  }

  end(cause: Refusal): void {
    this.#endCause = cause;
    for (const { deferred } of this.#queue.splice(0)) deferred.reject(cause);
  }

  #take(number: number): Deferred<unknown> | undefined {
    if (this.#queue[0]?.number !== number) return undefined;
    const request = this.#queue.shift();
    this.#sendNext();
    return request?.deferred;
  }

  #sendNext(): void {
    clearTimeout(this.#timer);
    const [next] = this.#queue;
    if (!next || next.number !== undefined || !this.#connection) return;
    const now = performance.now();
    if (now < this.#freeAt) {
      this.#timer = setTimeout(() => this.#sendNext(), this.#freeAt - now);
      return;
    }
    this.#freeAt = Math.max(this.#freeAt, now - burst * pauseMs) + pauseMs;
    next.number = this.#connection.sendRequest(next.fill);
  }
}
