/** Why a request, an input or a connection failed. Every promise of the SDK rejects with one. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    /** A name to compare, such as "roomFull" or "onCooldown". */
    readonly reason: string,
    /** For people. */
    readonly detail = "",
  ) {
    super(detail ? `${reason}: ${detail}` : reason);
  }
}

/** A promise and its two ends. */
export class Outcome<Value = void> {
  resolve!: (value: Value) => void;
  reject!: (refusal: Refusal) => void;
  readonly promise = new Promise<Value>((resolve, reject) => {
    this.resolve = resolve;
    this.reject = reject;
  });

  /** Refused inputs are part of play, so ignoring one is not an unhandled rejection. */
  static ofInput<Value = void>(): Outcome<Value> {
    const outcome = new Outcome<Value>();
    outcome.promise.catch(() => undefined);
    return outcome;
  }
}
