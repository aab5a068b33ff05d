import { type ChildProcess, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client, type Room, Spectator, type World } from "troupe-client";

export const troupe = fileURLToPath(new URL("../../../build/bin/troupe", import.meta.url));

// Rooms stay where a test puts them, and a crowded test machine turns nobody away.
const calmly = ["--guests", "--no-rebalance", "--busy-percent", "100"];

/** The first of a node's ports. They lie below those that the system hands out. */
export function randomPort(): number {
  return randomInt(1000, 3200) * 10;
}

export interface ServerNode {
  readonly name: string;
  readonly port: number;
  readonly process: ChildProcess;
  readonly url: string;
  readonly gamePage: string;
  readonly consolePage: string;
  log(): string;
}

/** Real nodes on loopback, with a database of their own. */
export class Cluster {
  readonly #nodes: ServerNode[] = [];
  readonly #processes: ChildProcess[] = [];
  readonly #clients: Client[] = [];
  token = "";

  private constructor(
    readonly data: string,
    private readonly program: string,
  ) {}

  static start(size: number, ...options: string[]): Promise<Cluster> {
    return Cluster.startProgram(troupe, size, ...options);
  }

  /** For a game's own program. */
  static async startProgram(program: string, size: number, ...options: string[]): Promise<Cluster> {
    const cluster = new Cluster(await mkdtemp(join(tmpdir(), "troupe-client-")), program);
    for (let i = 0; i < size; ++i) await cluster.add(`node-${i}`, options);
    cluster.token = (await readFile(join(cluster.data, "admin.token"), "utf8")).trim();
    while (!(await cluster.#isLinked())) await sleep(25);
    return cluster;
  }

  /** Starts one more node on the cluster's database. */
  async add(name: string, options: string[]): Promise<ServerNode> {
    const node = await this.#serve(name, options);
    this.#nodes.push(node);
    return node;
  }

  async stop(): Promise<void> {
    for (const client of this.#clients) client.close();
    await Promise.all(this.#processes.map(kill));
    await rm(this.data, { recursive: true });
  }

  node(index: number): ServerNode {
    const node = this.#nodes[index];
    if (!node) throw new RangeError(`there is no node ${index}`);
    return node;
  }

  async connect(guest: string, url = this.node(0).url, discover = true): Promise<Client> {
    const client = await Client.connect({ url, guest, discover });
    this.#clients.push(client);
    return client;
  }

  /** Simulated players, until the cluster stops. */
  addBots(workload: string, sessions: number): void {
    const gateways = this.#nodes.map(({ port }) => `127.0.0.1:${port}`).join();
    const options = ["--workload", workload, "--sessions", `${sessions}`, "--seconds", "300"];
    this.#run("bench", "--connect", gateways, ...options, "--ramp", `${sessions / 500}`, "--quiet");
  }

  /** Calls the admin API of a node that lives. */
  async api(method: "GET" | "POST", path: string): Promise<Response> {
    const node = this.#nodes.find(({ process }) => !process.killed) ?? this.node(0);
    return call(`${node.consolePage}api/${path}`, this.token, { method });
  }

  async backend(method: "POST" | "PUT", path: string, body: object): Promise<Response> {
    const token = (await readFile(join(this.data, "backend.token"), "utf8")).trim();
    return call(`${this.node(0).consolePage}backend/${path}`, token, {
      method,
      body: JSON.stringify(body),
    });
  }

  async move(room: number, node: ServerNode): Promise<void> {
    await this.api("POST", `rooms/${room}/move?node=${node.name}`);
  }

  /** The room as the server has it, by a way that shares no state with any client. */
  async view(world: World): Promise<World> {
    const { id, name, blueprint, kind, capacity } = world;
    const spectator = new Spectator({ id, name, blueprint, kind, capacity, players: 0 });
    spectator.feed(new Uint8Array(await (await this.api("GET", `rooms/${id}/view`)).arrayBuffer()));
    return as("world", spectator.room);
  }

  #run(...words: string[]) {
    const child = spawn(this.program, words, { stdio: ["ignore", "pipe", "pipe"] });
    this.#processes.push(child);
    const log: Buffer[] = [];
    child.stderr.on("data", (text: Buffer) => log.push(text));
    return { child, log };
  }

  // A node that finds its port taken exits.
  async #serve(name: string, more: string[], tries = 5): Promise<ServerNode> {
    const port = randomPort();
    const options = ["--data", this.data, "--port", `${port}`, "--name", name, "--loops", "1"];
    const { child, log } = this.#run("serve", ...options, ...calmly, ...more);
    await Promise.race([once(child.stdout, "data"), once(child, "close")]);
    if (child.exitCode === null && child.signalCode === null) {
      const at = (scheme: string, offset: number) => `${scheme}://127.0.0.1:${port + offset}/`;
      const [url, gamePage, consolePage] = [at("ws", 1), at("http", 1), at("http", 2)];
      return { name, port, process: child, url, gamePage, consolePage, log: () => log.join("") };
    }
    if (tries === 1) throw new Error(`${name} does not start: ${log.join("")}`);
    return this.#serve(name, more, tries - 1);
  }

  async #isLinked(): Promise<boolean> {
    const status = (await (await this.api("GET", "status")).json()) as {
      nodes: { links: number }[];
    };
    return status.nodes.every(({ links }) => links === this.#nodes.length - 1);
  }
}

async function call(url: string, token: string, request: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...request, headers: { Authorization: `Bearer ${token}` } });
  if (!response.ok) throw new Error(`${url}: ${await response.text()}`);
  return response;
}

export async function kill(child: ChildProcess): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill("SIGKILL");
  await once(child, "exit");
}

export function as<Kind extends Room["kind"]>(kind: Kind, room: Room | undefined) {
  if (room?.kind !== kind) throw new Error(`expected a ${kind}, not ${String(room?.kind)}`);
  return room as Extract<Room, { kind: Kind }>;
}
