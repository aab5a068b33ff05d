import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A bad network in front of a loopback port: it delays both ways, and stalls on request. */
export class Relay {
  /** So many connections are yet to be closed at once. */
  refusals = 0;
  /** It takes connections, and does nothing with them. */
  isSilent = false;
  /** What the node sends is lost, until the next `cut`. */
  losesReplies = false;
  readonly #server = createServer((client) => this.#accept(client));
  readonly #sockets = new Set<Socket>();
  #stalledUntil = 0;

  private constructor(
    private readonly targetPort: number,
    private readonly delayMs: number,
  ) {}

  static async start(port: number, delayMs: number): Promise<Relay> {
    const relay = new Relay(port, delayMs);
    await once(relay.#server.listen(0, "127.0.0.1"), "listening");
    return relay;
  }

  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  get url(): string {
    return `ws://127.0.0.1:${this.port}/`;
  }

  /** What would arrive in this time arrives at its end, all at once. */
  stall(ms: number): void {
    this.#stalledUntil = performance.now() + ms;
  }

  /** Breaks the connections, and loses what is under way. */
  cut(): void {
    for (const socket of this.#sockets) socket.destroy();
    this.losesReplies = false;
  }

  stop(): void {
    this.#server.close();
    this.cut();
  }

  #accept(client: Socket): void {
    if (this.isSilent) {
      this.#sockets.add(client.on("error", () => client.destroy()));
      return;
    }
    if (this.refusals > 0) {
      --this.refusals;
      client.destroy();
      return;
    }
    const server = connect(this.targetPort, "127.0.0.1");
    this.#carry(client, server);
    this.#carry(server, client, () => this.losesReplies);
  }

  #carry(from: Socket, to: Socket, isLost = () => false): void {
    const underWay: { dueAt: number; bytes: Buffer }[] = [];
    const timer = setInterval(() => {
      const now = performance.now();
      while (underWay[0] && now >= Math.max(underWay[0].dueAt, this.#stalledUntil)) {
        to.write(underWay[0].bytes);
        underWay.shift();
      }
      if (!to.destroyed && !(from.destroyed && underWay.length === 0)) return;
      clearInterval(timer);
      to.end();
      this.#sockets.delete(from);
    }, 5);
    this.#sockets.add(from.setNoDelay());
    from.on("data", (bytes) => {
      if (!isLost()) underWay.push({ dueAt: performance.now() + this.delayMs, bytes });
    });
    from.on("error", () => from.destroy());
  }
}
