import { poll } from "../common/screen.js";
import type { Api, NodeStatus, Status } from "./api.js";

const sampleMs = 1000;
export const historySeconds = 120;

export interface Rates {
  players: number;
  /** The mean of one room's tick. */
  tickMs: number;
  bytesPerSecond: number;
}

export interface Sample {
  seconds: number;
  nodes: Map<string, Rates>;
}

/** The cluster's status, and its last two minutes. It keeps sampling whichever tab shows. */
export class Cluster extends EventTarget {
  readonly samples: Sample[] = [];
  /** Why the status is out of date, if it is. */
  error: unknown;
  #hasBaseline = false;
  readonly #colors = new Map<string, string>();

  constructor(
    readonly api: Api,
    public status: Status,
    closed: AbortSignal,
  ) {
    super();
    for (const node of status.nodes) this.colorOf(node.name);
    poll(closed, sampleMs, {
      load: () => api.status(),
      show: (fresh) => {
        this.#sample(fresh);
        this.#announce(undefined);
      },
      fail: (error) => this.#announce(error),
    });
  }

  /** Calls `act` now, and after each sample. */
  watch(closed: AbortSignal, act: () => void): void {
    this.addEventListener("change", act, { signal: closed });
    act();
  }

  ratesOf(node: string): Rates {
    return this.samples.at(-1)?.nodes.get(node) ?? { players: 0, tickMs: 0, bytesPerSecond: 0 };
  }

  /** A node keeps its colour, whichever others come and go. */
  colorOf(node: string): string {
    const hues = [210, 42, 150, 330, 265, 15, 180, 90];
    const color = `hsl(${hues[this.#colors.size % hues.length] ?? 0} 78% 66%)`;
    if (!this.#colors.has(node)) this.#colors.set(node, color);
    return this.#colors.get(node) ?? color;
  }

  #announce(error: unknown): void {
    this.error = error;
    this.dispatchEvent(new Event("change"));
  }

  #sample(status: Status): void {
    const nodes = new Map(status.nodes.map((node) => [node.name, this.#ratesSinceLast(node)]));
    const seconds = Date.now() / 1000;
    if (this.#hasBaseline) this.samples.push({ seconds, nodes });
    while ((this.samples[0]?.seconds ?? seconds) < seconds - historySeconds) this.samples.shift();
    this.#hasBaseline = true;
    this.status = status;
  }

  #ratesSinceLast(node: NodeStatus): Rates {
    const isSame = (old: NodeStatus) =>
      old.name === node.name && old.generation === node.generation;
    const before = this.status.nodes.find(isSame) ?? node;
    const gain = (counter: "ticks" | "tick_us" | "bytes_sent") => node[counter] - before[counter];
    // A node's figures are as old as its lease.
    const ms = node.uptime_ms + node.lease_ms - before.uptime_ms - before.lease_ms;
    if (ms <= 0) return { ...this.ratesOf(node.name), players: node.players };
    return {
      players: node.players,
      tickMs: gain("tick_us") / Math.max(1, gain("ticks")) / 1000,
      bytesPerSecond: (gain("bytes_sent") * 1000) / ms,
    };
  }
}
