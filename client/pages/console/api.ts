// The admin API, as far as the console uses it.

export interface NodeStatus {
  name: string;
  generation: number;
  state: "live" | "draining" | "stopping";
  /** It refuses new players. */
  busy: boolean;
  role: string;
  host: string;
  port: number;
  release: string;
  uptime_ms: number;
  lease_ms: number;
  rooms: number;
  players: number;
  sessions: number;
  load_us: number;
  /** These three count from the node's start. */
  ticks: number;
  tick_us: number;
  bytes_sent: number;
}

export interface Status {
  nodes: NodeStatus[];
  content: string;
  rooms_without_node: number;
  failed_rooms: { id: number; name: string; failure: string }[];
}

export interface RoomRow {
  id: number;
  name: string;
  blueprint: string;
  kind: string;
  service: boolean;
  private: boolean;
  node: string | null;
  epoch: number;
  players: number;
  capacity: number;
  load_us: number;
}

export interface RoomPage {
  rooms: RoomRow[];
  more: boolean;
}

export interface PlayerRow {
  name: string;
  online: boolean;
  node: string | null;
  room: number | null;
  banned: boolean;
  muted: boolean;
}

export interface ServiceRow {
  address: string;
  room: number;
  awake: boolean;
  node: string | null;
  bytes: number;
  waiting: number;
  /** A page has it only for those that sleep. */
  next_timer: number | null;
  failure: string | null;
}

export interface ServicePage {
  services: ServiceRow[];
  more: boolean;
  total: number;
  awake: number;
}

export interface Inbox {
  address: string;
  room: number;
  items: number;
  bytes: number;
  oldest_ms: number;
}

export interface Action {
  at: number;
  from: string;
  action: string;
  status: number;
}

export type Path = (string | number)[];
export type Query = Record<string, string | number>;

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export class Api {
  constructor(private readonly token: string) {}

  status(): Promise<Status> {
    return this.#get("status");
  }

  rooms(query: Query): Promise<RoomPage> {
    return this.#get("rooms", query);
  }

  async room(id: number): Promise<RoomRow> {
    const [room] = (await this.rooms({ after: id - 1, limit: 1 })).rooms;
    if (room?.id !== id) throw new ApiError(404, `Room ${id} is closed.`);
    return room;
  }

  async view(room: number): Promise<Uint8Array> {
    return new Uint8Array(await (await this.#call("GET", ["rooms", room, "view"])).arrayBuffer());
  }

  players(query: Query): Promise<{ players: PlayerRow[] }> {
    return this.#get("players", query);
  }

  services(query: Query): Promise<ServicePage> {
    return this.#get("services", query);
  }

  async service(address: string): Promise<ServiceRow> {
    return JSON.parse(await this.text(["services", address])) as ServiceRow;
  }

  mail(limit: number): Promise<{ items: number; inboxes: Inbox[] }> {
    return this.#get("mail", { limit });
  }

  async text(path: Path, query: Query = {}): Promise<string> {
    return (await this.#call("GET", path, query)).text();
  }

  async put(path: Path, body: string): Promise<void> {
    await this.#call("PUT", path, {}, body);
  }

  log(limit: number): Promise<{ actions: Action[] }> {
    return this.#get("log", { limit });
  }

  async post(path: Path, query: Query = {}, body?: string): Promise<unknown> {
    return (await this.#call("POST", path, query, body)).json();
  }

  async #get<Answer>(resource: string, query: Query = {}): Promise<Answer> {
    return (await (await this.#call("GET", [resource], query)).json()) as Answer;
  }

  async #call(method: string, path: Path, query: Query = {}, body?: string) {
    // A browser resolves these two, even when they are escaped, and would reach another endpoint.
    if (path.includes(".") || path.includes("..")) {
      throw new ApiError(400, "A browser cannot send this name. Use `troupe admin`.");
    }
    const parameters = Object.entries(query)
      .filter(([, value]) => value !== "")
      .map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
    const url = `api/${path.map(encodeURIComponent).join("/")}?${parameters.join("&")}`;
    const headers = { Authorization: `Bearer ${this.token}` };
    const response = await fetch(url.replace(/\?$/, ""), { method, headers, body }).catch(() => {
      throw new ApiError(0, "This node does not answer.");
    });
    if (response.ok) return response;
    const { error } = (await response.json().catch(() => ({}))) as { error?: string };
    throw new ApiError(response.status, error ?? response.statusText);
  }
}
