import type { Refusal } from "./refusal.js";

/** A promise, together with the functions that settle it. */
export class Deferred<Value = void> {
  resolve!: (value: Value) => void;
  reject!: (refusal: Refusal) => void;
  readonly promise = new Promise<Value>((resolve, reject) => {
    this.resolve = resolve;
    this.reject = reject;
  });

  /** Refused inputs are normal, so a game may ignore this promise without an unhandled rejection. */
  static forInput<Value = void>(): Deferred<Value> {
    const deferred = new Deferred<Value>();
    deferred.promise.catch(() => undefined);
    return deferred;
  }
}
