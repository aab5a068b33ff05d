import { poll } from "../common/screen.js";
import type { NodeStatus, Status } from "./api-types.js";
import { type Api, hasStatus, messageOf, timedOut, unreachable } from "./api.js";

const sampleMs = 1000;
const overdueMs = 2000;
export const historySeconds = 120;

export interface Rates {
  players: number;
  /** The mean of one room's tick. */
  tickMs: number;
  bytesPerSecond: number;
}

export interface Sample {
  seconds: number;
  /** Only the nodes whose stats were fresh. */
  nodes: Map<string, Rates>;
}

/** The cluster's status, and its last two minutes. It keeps sampling whichever tab shows. */
export class Cluster extends EventTarget {
  readonly samples: Sample[] = [];
  /** Why the status cannot be read, if it cannot. */
  outage?: string;
  /** The node has refused the token. */
  isLockedOut = false;
  #rates = new Map<string, Rates>();
  #hasBaseline = false;
  readonly #colors = new Map<string, string>();

  /** There is no status at first if the page was opened during an outage. */
  constructor(
    readonly api: Api,
    public status: Status | undefined,
    closed: AbortSignal,
  ) {
    super();
    for (const node of this.nodes) this.colorOf(node.name);
    poll(closed, sampleMs, {
      load: () => this.#load(),
      show: (fresh) => this.#accept(fresh),
      fail: (error) => {
        this.isLockedOut = hasStatus(error, 401);
        this.#noteOutage(this.#explain(error));
      },
    });
  }

  get nodes(): NodeStatus[] {
    return this.status?.nodes ?? [];
  }

  /** Whether everything that the page shows may be out of date. */
  get isOld(): boolean {
    return this.outage !== undefined || this.nodes.every(({ condition }) => condition === "silent");
  }

  /** Calls `act` now, and after each sample. */
  watch(closed: AbortSignal, act: () => void): void {
    this.addEventListener("change", act, { signal: closed });
    act();
  }

  /** The node's last known rates. */
  ratesOf(node: string): Rates {
    return this.#rates.get(node) ?? { players: 0, tickMs: 0, bytesPerSecond: 0 };
  }

  /** A node keeps its colour, whichever others come and go. */
  colorOf(node: string): string {
    const hues = [210, 42, 150, 330, 265, 15, 180, 90];
    const color = `hsl(${hues[this.#colors.size % hues.length] ?? 0} 78% 66%)`;
    if (!this.#colors.has(node)) this.#colors.set(node, color);
    return this.#colors.get(node) ?? color;
  }

  get #ownName(): string {
    return this.status ? `${this.status.served_by}, which serves this page,` : "This node";
  }

  /**
   * The warning appears before the request times out. A probe shows whether the node or the
   * database is at fault.
   */
  async #load(): Promise<Status> {
    const answer = this.api.status();
    const pause = new Promise((resolve) => setTimeout(resolve, overdueMs, "overdue"));
    if ((await Promise.race([answer, pause])) === "overdue") {
      const isUp = await this.api.isUp();
      const fault = isUp ? "is up, but its database does not answer in time" : "does not answer";
      this.#noteOutage(`${this.#ownName} ${fault}.`);
    }
    return answer;
  }

  #explain(error: unknown): string {
    if (hasStatus(error, timedOut) && this.outage !== undefined) return this.outage;
    if (hasStatus(error, unreachable)) return `${this.#ownName} does not answer.`;
    const fault = hasStatus(error, 503) ? "cannot reach the database" : "cannot give the status";
    return `${this.#ownName} ${fault} (${messageOf(error)}).`;
  }

  #noteOutage(outage: string): void {
    this.outage = outage;
    this.#sample(new Map());
    this.dispatchEvent(new Event("change"));
  }

  #accept(status: Status): void {
    const ratesOf = (node: NodeStatus) => [node.name, this.#ratesSinceLast(node)] as const;
    this.#rates = new Map(status.nodes.map(ratesOf));
    const fresh = status.nodes.filter(({ condition }) => condition !== "silent");
    if (this.#hasBaseline) this.#sample(new Map(fresh.map(ratesOf)));
    this.#hasBaseline = true;
    this.status = status;
    this.outage = undefined;
    this.dispatchEvent(new Event("change"));
  }

  #sample(nodes: Sample["nodes"]): void {
    const seconds = Date.now() / 1000;
    this.samples.push({ seconds, nodes });
    while ((this.samples[0]?.seconds ?? seconds) < seconds - historySeconds) this.samples.shift();
  }

  #ratesSinceLast(node: NodeStatus): Rates {
    const isSame = (old: NodeStatus) =>
      old.name === node.name && old.generation === node.generation;
    const before = this.nodes.find(isSame) ?? node;
    const gain = (counter: "ticks" | "tick_us" | "bytes_sent") => node[counter] - before[counter];
    const ms = node.reported_at - before.reported_at;
    if (ms <= 0) return { ...this.ratesOf(node.name), players: node.players };
    return {
      players: node.players,
      tickMs: gain("tick_us") / Math.max(1, gain("ticks")) / 1000,
      bytesPerSecond: (gain("bytes_sent") * 1000) / ms,
    };
  }
}
