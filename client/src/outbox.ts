import type { RateLimiter } from "./rate-limiter.js";
import type { Input } from "./generated/protocol.js";
import { Deferred } from "./deferred.js";
import { Refusal } from "./refusal.js";
import { decodeValue } from "./script/decode.js";
import { encodeMessage, tooLarge, writeMessage } from "./script/encode.js";
import { encode, sizeOf } from "./wire.js";

/** A gateway disconnects a client that has 1,024 unacknowledged inputs. */
const maxInFlight = 200;
const capacity = 512;
/** How many acknowledged inputs are kept. That is over 3 s of inputs at the highest rate. */
const maxHistory = 256;

/** The result of giving an input to the outbox. */
export interface Submitted<Answer = void> {
  /** The input sequence number, or 0 if the input was refused without being sent. */
  readonly number: number;
  /** Resolves when the room has taken the input without refusing it. */
  readonly accepted: Promise<Answer>;
  /** Set if the input was refused without being sent. */
  readonly refusal?: Refusal;
}

export function refusedLocally(refusal: Refusal): Submitted<never> {
  const deferred = Deferred.forInput<never>();
  deferred.reject(refusal);
  return { number: 0, accepted: deferred.promise, refusal };
}

interface Entry {
  readonly number: number;
  readonly message: Uint8Array;
  readonly isChat: boolean;
  readonly addedAt: number;
  /** The name and value that the script will get, if the input is a message for it. */
  readonly scriptMessage?: { name: string; message: unknown };
  readonly deferred: Deferred<unknown>;
  /** The room's epoch when the input was first sent. */
  firstEpoch?: number;
  isRefused?: boolean;
}

/** What happens to the inputs that a room does not have after a `joined`. */
export interface Recovery {
  /** These were acknowledged, but a crash undid them. They are sent again. */
  readonly repeated: number[];
  /** These must not be sent again, because the room fell back to an older checkpoint. */
  readonly cancelled: { number: number; isFirstResult: boolean }[];
}

/**
 * The inputs of one visit to a room. It keeps each input until the room acknowledges it, and then
 * keeps a history, because a crash can undo acknowledged inputs. It sends no faster than a gateway
 * allows.
 */
export class Outbox {
  #history: Entry[] = [];
  #unacknowledged: Entry[] = [];
  #inFlight = 0;
  #target?: { send: (message: Uint8Array) => void; epoch: number };
  #lastNumber = 0;
  #highestAcknowledged = 0;
  /** Inputs up to this sequence number have had their result, so another one is a repeat. */
  #reportedThrough = 0;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly rateLimiter: RateLimiter,
    private readonly maxMessageBytes: () => number,
  ) {}

  add(room: number, fill: (input: Input) => void): Submitted {
    return this.#add(room, fill) as Submitted;
  }

  addMessage(room: number, name: string, message: unknown): Submitted<unknown> {
    const encoded = encodeMessage(name, message, this.maxMessageBytes());
    if (encoded instanceof Refusal) return refusedLocally(encoded);
    // The game may change its object, so prediction gets a copy.
    const scriptMessage = { name, message: decodeValue(encoded.value) };
    return this.#add(room, (input) => writeMessage(input._initMessage(), encoded), scriptMessage);
  }

  /** The messages of this name whose effects the mirror does not have yet, oldest first. */
  pending(name: string): unknown[] {
    return this.#unacknowledged.flatMap(({ scriptMessage, isRefused }) =>
      scriptMessage?.name === name && !isRefused ? [scriptMessage.message] : [],
    );
  }

  /** The age of the oldest input that has had neither an acknowledgement nor a refusal, or 0. */
  get unansweredMs(): number {
    const oldest = this.#unacknowledged.find(({ isRefused }) => !isRefused);
    return oldest ? performance.now() - oldest.addedAt : 0;
  }

  /** Starts to send inputs, to a room in this epoch. */
  open(epoch: number, send: (message: Uint8Array) => void): void {
    this.#target = { send, epoch };
    this.#sendDue();
  }

  /** Stops sending until `open` is called. */
  hold(): void {
    this.#target = undefined;
  }

  /** The inputs in flight were lost with the connection, so they count as unsent again. */
  loseConnection(): void {
    this.hold();
    this.#inFlight = 0;
  }

  /** Rejects and forgets all inputs, because the visit is over. */
  clear(cause: Refusal): void {
    this.loseConnection();
    this.#history = [];
    this.#highestAcknowledged = 0;
    for (const { deferred } of this.#unacknowledged.splice(0)) deferred.reject(cause);
  }

  /** Rejects an input's promise. Returns false if the input has had a result already. */
  refuse(number: number, refusal: Refusal): boolean {
    if (number <= this.#reportedThrough) return false;
    const hasNumber = (input: Entry) => input.number === number;
    const input = this.#unacknowledged.find(hasNumber) ?? this.#history.find(hasNumber);
    if (!input) return true;
    if (input.isRefused) return false;
    input.isRefused = true;
    input.deferred.reject(refusal);
    return true;
  }

  answer(number: number, value: unknown): void {
    this.#unacknowledged.find((input) => input.number === number)?.deferred.resolve(value);
  }

  acknowledge(number: number): void {
    for (let input; (input = this.#unacknowledged[0]) && input.number <= number;) {
      this.#unacknowledged.shift();
      this.#inFlight = Math.max(0, this.#inFlight - 1);
      this.#highestAcknowledged = Math.max(this.#highestAcknowledged, input.number);
      input.deferred.resolve(input.scriptMessage ? null : undefined);
      if (!input.isChat && this.#history.push(input) > maxHistory) this.#history.shift();
    }
    this.#sendDue();
  }

  /**
   * Handles the `ack` that follows `joined`. After a crash, it can be lower than an earlier `ack`.
   * Call this between `hold` and `open`.
   */
  recover(acknowledged: number, rewoundEpoch: number): Recovery {
    // The room took these while the client could not hear it, so a refusal may have been lost.
    for (const { number, deferred } of this.#unacknowledged) {
      if (number <= acknowledged) deferred.reject(new Refusal("answerLost"));
    }
    this.acknowledge(acknowledged);
    if (acknowledged < this.#highestAcknowledged) {
      this.#reportedThrough = Math.max(this.#reportedThrough, this.#highestAcknowledged);
      this.#unacknowledged.unshift(...this.#history.filter(({ number }) => number > acknowledged));
      this.#history = this.#history.filter(({ number }) => number <= acknowledged);
      this.#inFlight = 0;
    }
    const isCancelled = ({ firstEpoch = Infinity }: Entry) => firstEpoch < rewoundEpoch;
    const cancelled = this.#unacknowledged.filter(isCancelled);
    // Another gateway might pass on a chat line that the player has seen refused.
    const isDue = (input: Entry) => !isCancelled(input) && !(input.isChat && input.isRefused);
    if (!this.#unacknowledged.every(isDue)) this.#inFlight = 0;
    this.#unacknowledged = this.#unacknowledged.filter(isDue);

    const refusals = cancelled.map(({ number, deferred, isRefused }) => {
      const isFirstResult = !isRefused && number > this.#reportedThrough;
      this.#reportedThrough = Math.max(this.#reportedThrough, number);
      deferred.reject(new Refusal("rewound"));
      return { number, isFirstResult };
    });
    const numbers = this.#unacknowledged.map(({ number }) => number);
    return {
      repeated: numbers.filter((number) => number <= this.#highestAcknowledged),
      cancelled: refusals,
    };
  }

  #add(
    room: number,
    fill: (input: Input) => void,
    scriptMessage?: Entry["scriptMessage"],
  ): Submitted<unknown> {
    if (this.#unacknowledged.length >= capacity)
      return refusedLocally(new Refusal("tooManyInputs"));
    let isChat = false;
    const message = encode((envelope) => {
      const input = envelope._initInput();
      input.number = this.#lastNumber + 1;
      input.room = BigInt(room);
      fill(input);
      isChat = input._isChat;
    });
    const maxBytes = this.maxMessageBytes();
    if (sizeOf(message) > maxBytes) return refusedLocally(tooLarge(maxBytes));
    const [number, deferred] = [++this.#lastNumber, Deferred.forInput<unknown>()];
    this.#unacknowledged.push({
      number,
      message,
      isChat,
      addedAt: performance.now(),
      scriptMessage,
      deferred,
    });
    this.#sendDue();
    return { number, accepted: deferred.promise };
  }

  #sendDue(): void {
    clearTimeout(this.#timer);

    for (const input of this.#unacknowledged.slice(this.#inFlight, maxInFlight)) {
      if (!this.#target) return;
      const waitMs = this.rateLimiter.take(input.message, input.scriptMessage !== undefined);
      if (waitMs > 0) {
        this.#timer = setTimeout(() => this.#sendDue(), waitMs);
        return;
      }
      ++this.#inFlight;
      input.firstEpoch ??= this.#target.epoch;
      this.#target.send(input.message);
    }
  }
}
