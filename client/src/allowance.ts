// A gateway cuts off a client at 100 messages a second with a burst of 300. The margin is for
// requests, and for a network that bunches messages.
const perSecond = 80;
const burst = 100;

/** A gateway counts one message for every so many bytes of an input's or a call's body. */
const bytesPerMessage = 64;
const bytesPerMessageToScript = 128;
/** What an encoded input has around the body that is counted. */
const envelopeBytes = 60;

/** Paces a client's inputs and calls, so that it stays within a gateway's default limits. */
export class Allowance {
  #left = burst;
  #countedAt = performance.now();

  /** Returns 0 if the message may go now, and counts it. Otherwise returns the ms to wait. */
  take(message: Uint8Array, isToScript = false): number {
    const now = performance.now();
    this.#left = Math.min(burst, this.#left + ((now - this.#countedAt) * perSecond) / 1000);
    this.#countedAt = now;
    if (this.#left < 1) return ((1 - this.#left) * 1000) / perSecond;
    const unit = isToScript ? bytesPerMessageToScript : bytesPerMessage;
    this.#left -= Math.max(1, Math.ceil((message.length - envelopeBytes) / unit));
    return 0;
  }
}
