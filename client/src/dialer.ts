import type { Gateway, Gateways } from "./gateways.js";

const dialTimeoutMs = 5000;
/** If a dial has had no answer for this long, the next address is dialled in parallel. */
const headStartMs = 1000;

/** A socket to one gateway, which may still be connecting. */
export interface Dial {
  readonly gateway: Gateway;
  readonly socket: WebSocket;
  readonly startedAt: number;
}

export interface DialListener {
  /** A socket has opened, and `Dialer.takeOpen` will return it. */
  onOpen(): void;
  onFailure(gateway: Gateway, why: string): void;
}

/**
 * Opens sockets to gateways, several at a time if necessary. So an address that never answers, such
 * as a private one, does not delay the others.
 */
export class Dialer {
  /** Oldest first. */
  #dials: Dial[] = [];

  constructor(
    private readonly Socket: typeof WebSocket,
    private readonly gateways: Gateways,
    private readonly listener: DialListener,
  ) {}

  giveUpOldDials(now: number): void {
    for (const dial of this.#dials.filter(({ startedAt }) => now - startedAt >= dialTimeoutMs)) {
      this.#fail(dial, "no answer");
    }
  }

  dialIfDue(now: number): void {
    const { preferred } = this.gateways;
    if (preferred && preferred.readyAt <= now) {
      this.#start(preferred, now);
    } else if (this.#dials.every(({ startedAt }) => now - startedAt >= headStartMs)) {
      const gateway = this.gateways.next(now);
      if (gateway) this.#start(gateway, now);
    }
  }

  /**
   * Returns an open socket, if any. The caller then owns it, and must set its gateway's `readyAt`.
   */
  takeOpen(): Dial | undefined {
    const dial = this.#dials.find(({ socket }) => socket.readyState === socket.OPEN);
    this.#dials = this.#dials.filter((other) => other !== dial);
    return dial;
  }

  stop(): void {
    for (const { socket } of this.#dials.splice(0)) closeSocket(socket);
  }

  #start(gateway: Gateway, now: number): void {
    const socket = new this.Socket(gateway.url);
    const dial = { gateway, socket, startedAt: now };
    gateway.readyAt = Infinity;
    this.#dials.push(dial);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.listener.onOpen();
    // Node throws an error that has no listener, and its WebSocket may not close after an error.
    socket.onerror = () => this.#fail(dial, "the connection failed");
    socket.onclose = () => this.#fail(dial, "the connection closed");
  }

  #fail(dial: Dial, why: string): void {
    if (!this.#dials.includes(dial)) return;
    this.#dials = this.#dials.filter((other) => other !== dial);
    closeSocket(dial.socket);
    this.listener.onFailure(dial.gateway, why);
  }
}

/** Closes a socket without calling its listeners. */
export function closeSocket(socket: WebSocket): void {
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
}
