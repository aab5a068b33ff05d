/**
 * Delays a room's events until their whole tick has been read. The events of a new room wait
 * longer, so that the code that awaits the join can add its listeners first.
 */
export class TickEvents {
  readonly #queue: (() => void)[] = [];
  #isHeld = false;

  /** `beforeEvents` runs before the events of each tick. */
  constructor(private readonly beforeEvents: () => void) {}

  add(emit: () => void): void {
    this.#queue.push(emit);
  }

  holdForListeners(): void {
    this.#isHeld = true;
    // A hidden page's timers are slow, so the next message from the node may also flush the events.
    queueMicrotask(() => (this.#isHeld = false));
    setTimeout(() => this.flush());
  }

  flush({ evenIfHeld = false } = {}): void {
    if (this.#isHeld && !evenIfHeld) return;
    const events = this.#queue.splice(0);
    this.beforeEvents();
    for (const emit of events) emit();
  }
}
