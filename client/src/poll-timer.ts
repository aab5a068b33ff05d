const intervalMs = 100;
/** A longer gap between two readings of the clock means that the page or the machine was asleep. */
const longestGapMs = 2500;

/** A timer that fires ten times a second, or once a second in a hidden tab. */
export class PollTimer {
  #timer?: ReturnType<typeof setTimeout>;
  #channel?: MessageChannel;
  #readAt = performance.now();
  #awakeMs = 0;

  constructor(private readonly onPoll: () => void) {}

  // In a hidden tab, Chrome runs an interval only once a minute. It does the same with a timeout
  // that another timeout has set. So each timeout is set from a message instead. A worker would
  // also do, but the page's security policy may forbid one.
  start(): void {
    if ("document" in globalThis && "MessageChannel" in globalThis) {
      this.#channel = new MessageChannel();
      this.#channel.port1.onmessage = () => this.#setTimer();
    }
    this.#setTimer();
  }

  stop(): void {
    clearTimeout(this.#timer);
    if (!this.#channel) return;
    this.#channel.port1.onmessage = null;
    this.#channel.port1.close();
  }

  /** The time in ms, not counting sleep. So nothing times out while the page cannot run. */
  now(): number {
    const time = performance.now();
    this.#awakeMs += Math.min(time - this.#readAt, longestGapMs);
    this.#readAt = time;
    return this.#awakeMs;
  }

  #setTimer(): void {
    this.#timer = setTimeout(() => {
      if (this.#channel) this.#channel.port2.postMessage(null);
      else this.#setTimer();
      this.onPoll();
    }, intervalMs);
  }
}
