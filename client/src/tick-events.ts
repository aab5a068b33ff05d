/**
 * Keeps a room's events back until their tick has been read to its end. A new room's events wait
 * longer, until the code that awaits the join has had its turn to add listeners.
 */
export class TickEvents {
  readonly #queue: (() => void)[] = [];
  #isHeld = false;

  /** `begin` runs before the events of each tick. */
  constructor(private readonly begin: () => void) {}

  add(emit: () => void): void {
    this.#queue.push(emit);
  }

  holdForListeners(): void {
    this.#isHeld = true;
    // A hidden page has hardly any timers, so the next message from the node may flush as well.
    queueMicrotask(() => (this.#isHeld = false));
    setTimeout(() => this.flush());
  }

  flush({ evenIfHeld = false } = {}): void {
    if (this.#isHeld && !evenIfHeld) return;
    const events = this.#queue.splice(0);
    this.begin();
    for (const emit of events) emit();
  }
}
