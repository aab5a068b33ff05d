import type { Address } from "./messages.js";

const maxGateways = 256;

/** The addresses at which a client can log in or resume, tried in turn. */
export class Gateways {
  readonly #urls: string[];
  #index = 0;

  constructor(urls: string | readonly string[]) {
    this.#urls = [urls].flat().map((text) => {
      if (/^wss?:\/\//.test(text)) return new URL(text).href;
      throw new TypeError(`a gateway's address begins with ws:// or wss://, unlike '${text}'`);
    });
    if (this.#urls.length === 0) throw new TypeError("a client needs a gateway's address");
  }

  get count(): number {
    return this.#urls.length;
  }

  get current(): string {
    return this.#urls[this.#index] ?? "";
  }

  advance(): void {
    this.#index = (this.#index + 1) % this.count;
  }

  /**
   * A node names TCP ports, and WebSocket is on the next. Each client has its own order, so that
   * those of a drained node spread over the rest.
   */
  learn(addresses: readonly Address[]): void {
    const { protocol } = new URL(this.current);
    const drawn = addresses.map((address) => ({ ...address, lot: Math.random() }));
    for (const { host, port } of drawn.sort((a, b) => a.lot - b.lot)) {
      const url = new URL(`${protocol}//${host.includes(":") ? `[${host}]` : host}:${port + 1}`);
      if (this.count < maxGateways && !this.#urls.includes(url.href)) this.#urls.push(url.href);
    }
  }
}
