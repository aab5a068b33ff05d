// By default, a gateway disconnects a client that sends more than 100 messages a second, after a
// burst of 300. These rates are lower, to leave room for requests and for a network that delivers
// several messages at once.
const perSecond = 80;
const burst = 100;

/** A gateway counts a large input or call as one message for each so many bytes of its body. */
const bytesPerMessage = 64;
const bytesPerMessageToScript = 128;
/** The bytes of an encoded input that are not its body, and so are not counted. */
const envelopeBytes = 60;

/** A token bucket that keeps a client's inputs and calls within a gateway's default limits. */
export class RateLimiter {
  #tokens = burst;
  #refilledAt = performance.now();

  /** Returns 0 and counts the message if it may be sent now. Otherwise returns the ms to wait. */
  take(message: Uint8Array, isToScript = false): number {
    const now = performance.now();
    this.#tokens = Math.min(burst, this.#tokens + ((now - this.#refilledAt) * perSecond) / 1000);
    this.#refilledAt = now;
    if (this.#tokens < 1) return ((1 - this.#tokens) * 1000) / perSecond;
    const unit = isToScript ? bytesPerMessageToScript : bytesPerMessage;
    this.#tokens -= Math.max(1, Math.ceil((message.length - envelopeBytes) / unit));
    return 0;
  }
}
