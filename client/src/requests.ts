import type { Connection } from "./connection.js";
import type { ClientMessage } from "./generated/protocol.js";
import { Outcome, Refusal } from "./refusal.js";

const capacity = 64;

// A gateway counts a list or a snapshot as ten messages, so requests are spaced out.
const pauseMs = 100;
const burst = 5;

interface Request {
  compose: (message: ClientMessage) => void;
  outcome: Outcome<unknown>;
  number?: number;
}

/** Requests wait here for their turn, since the server takes one at a time. */
export class Requests {
  readonly #queue: Request[] = [];
  #connection?: Connection;
  #ending?: Refusal;
  #freeAt = 0;
  #timer?: ReturnType<typeof setTimeout>;

  /** `Answer` is what `resolve` will be given for this kind of request. */
  add<Answer>(compose: Request["compose"]): Promise<Answer> {
    if (this.#ending) return Promise.reject(this.#ending);
    if (this.#queue.length >= capacity) return Promise.reject(new Refusal("requestPending"));
    const outcome = new Outcome<unknown>();
    this.#queue.push({ compose, outcome });
    this.#sendNext();
    return outcome.promise as Promise<Answer>;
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

  /** The request under way may or may not have been carried out. The others wait for a resume. */
  suspend(cause: Refusal): void {
    this.#connection = undefined;
    this.reject(this.#queue[0]?.number ?? 0, cause);
  }

  end(cause: Refusal): void {
    this.#ending = cause;
    for (const { outcome } of this.#queue.splice(0)) outcome.reject(cause);
  }

  #take(number: number): Outcome<unknown> | undefined {
    if (this.#queue[0]?.number !== number) return undefined;
    const request = this.#queue.shift();
    this.#sendNext();
    return request?.outcome;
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
    next.number = this.#connection.ask(next.compose);
  }
}
