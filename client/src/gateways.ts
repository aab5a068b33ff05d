import type { Address } from "./messages.js";

const maxGateways = 256;
const retryPauseMs = 250;
const firstBusyPauseMs = 500;
const longestBusyPauseMs = 8000;

/** An address at which a client can log in or resume, and the state of its retries. */
export class Gateway {
  /**
   * The cluster has named it. So it is one node's own address, and not a proxy for several nodes.
   */
  isAdvertised = false;
  hasFailed = false;
  /** When it may be dialled again. Infinity while a socket to it is open or opening. */
  readyAt = 0;
  #busyPauseMs = firstBusyPauseMs;

  constructor(
    readonly url: string,
    /** It came from the client's options, so it is never forgotten. */
    readonly isConfigured: boolean,
  ) {}

  /**
   * Records a failure, and sets the time of the next try. After `busy` the pause doubles each time.
   * It has a random part, so that clients do not all return together.
   */
  fail(now: number, isBusy = false): void {
    this.hasFailed = true;
    this.readyAt = now + (isBusy ? this.#busyPauseMs * (1 - Math.random() / 2) : retryPauseMs);
    if (isBusy) this.#busyPauseMs = Math.min(2 * this.#busyPauseMs, longestBusyPauseMs);
  }

  reset(): void {
    this.readyAt = 0;
    this.#busyPauseMs = firstBusyPauseMs;
  }
}

/**
 * The gateways that a client knows: those from its options, and those that the cluster named last.
 */
export class Gateways {
  /**
   * The gateway to try first. That is the one that sent the last `welcome`. If there is none, it is
   * the first one that answered at all.
   */
  preferred?: Gateway;
  #all: Gateway[];

  constructor(urls: string | readonly string[]) {
    this.#all = [urls].flat().map((text) => {
      if (/^wss?:\/\//.test(text)) return new Gateway(new URL(text).href, true);
      throw new TypeError(`a gateway's address begins with ws:// or wss://, unlike '${text}'`);
    });
    if (this.#all.length === 0) throw new TypeError("a client needs a gateway's address");
  }

  get haveAllFailed(): boolean {
    return this.#all.every(({ hasFailed }) => hasFailed);
  }

  /** Returns the gateway that has been ready for longest, so that each gets its turn. */
  next(now: number): Gateway | undefined {
    const ready = this.#all.filter(({ readyAt }) => readyAt <= now);
    return ready.sort((a, b) => a.readyAt - b.readyAt)[0];
  }

  onWelcome(gateway: Gateway): void {
    this.preferred = gateway;
    for (const each of this.#all) each.reset();
  }

  /**
   * Records a lost connection. A proxy has other nodes behind it, so it is dialled again at once. A
   * node's own address waits, so that the others are tried first.
   */
  onLoss(gateway: Gateway, now: number): void {
    if (gateway.isAdvertised && this.#all.length > 1) gateway.fail(now);
  }

  /**
   * Replaces the gateways that the cluster named before. Each client shuffles them, so that the
   * clients of a drained node spread over the other nodes.
   */
  learn(addresses: readonly Address[], from: Gateway): void {
    if (addresses.length === 0) return;
    const { protocol } = new URL(from.url);
    const shuffled = addresses.map((address) => ({ ...address, rank: Math.random() }));
    const known = new Map(this.#all.map((gateway) => [gateway.url, gateway]));
    const advertised = new Set<Gateway>();
    for (const address of shuffled.sort((a, b) => a.rank - b.rank).slice(0, maxGateways)) {
      const url = urlOf(address, protocol);
      if (url === undefined) continue;
      const gateway = known.get(url) ?? new Gateway(url, false);
      known.set(url, gateway);
      gateway.isAdvertised = true;
      advertised.add(gateway);
    }
    const configuredOnly = this.#all.filter(
      (gateway) => gateway.isConfigured && !advertised.has(gateway),
    );
    this.#all = [...configuredOnly, ...advertised];
    if (this.preferred?.isAdvertised && !advertised.has(this.preferred)) this.preferred = undefined;
  }
}

/**
 * A node names its TCP port, and serves WebSocket on the next one. Returns undefined for a host
 * name that is not valid in a URL, such as a container's name of only digits.
 */
function urlOf({ host, port }: Address, protocol: string): string | undefined {
  try {
    return new URL(`${protocol}//${host.includes(":") ? `[${host}]` : host}:${port + 1}`).href;
  } catch {
    return undefined;
  }
}
