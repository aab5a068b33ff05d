import type { Inbox, LogPage, PlayerPage, RoomPage, RoomRow } from "./api-types.js";
import type { ServicePage, ServiceRow, Status } from "./api-types.js";

export type Path = (string | number)[];
export type Query = Record<string, string | number>;

/** How long to wait for an answer. Each timeout is longer than the node's own. */
export const timeoutsMs = { probe: 1000, read: 10_000, change: 25_000, drainOrReload: 80_000 };

const maxTokenBytes = 4096;

/** The statuses that an `ApiError` has when no answer came. */
export const unreachable = 0;
export const timedOut = 408;

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

interface Options {
  query?: Query;
  body?: string;
  timeoutMs?: number;
}

/** The admin API of the node that serves this page. No call waits for ever. */
export class Api {
  constructor(readonly token: string) {}

  /** Whether the node's process answers. That needs no database. */
  isUp(): Promise<boolean> {
    return fetch("healthz", { signal: AbortSignal.timeout(timeoutsMs.probe) }).then(
      ({ ok }) => ok,
      () => false,
    );
  }

  status(): Promise<Status> {
    return this.get(["status"]);
  }

  rooms(query: Query): Promise<RoomPage> {
    return this.get(["rooms"], query);
  }

  async room(id: number): Promise<RoomRow> {
    const [room] = (await this.rooms({ after: id - 1, limit: 1 })).rooms;
    if (room?.id !== id) throw new ApiError(404, `Room ${id} is closed.`);
    return room;
  }

  view(room: number): Promise<Uint8Array> {
    return this.#call("GET", ["rooms", room, "view"], {});
  }

  players(query: Query): Promise<PlayerPage> {
    return this.get(["players"], query);
  }

  services(query: Query): Promise<ServicePage> {
    return this.get(["services"], query);
  }

  service(address: string): Promise<ServiceRow> {
    return this.get(["services", address]);
  }

  mail(limit: number): Promise<{ items: number; inboxes: Inbox[] }> {
    return this.get(["mail"], { limit });
  }

  log(query: Query): Promise<LogPage> {
    return this.get(["log"], query);
  }

  async get<Answer>(path: Path, query: Query = {}): Promise<Answer> {
    return JSON.parse(await this.text(path, query)) as Answer;
  }

  async text(path: Path, query: Query = {}): Promise<string> {
    return decode(await this.#call("GET", path, { query }));
  }

  async put(path: Path, body: string): Promise<void> {
    await this.#call("PUT", path, { body });
  }

  async post(path: Path, options: Options = {}): Promise<unknown> {
    return JSON.parse(decode(await this.#call("POST", path, options)));
  }

  async #call(method: string, path: Path, options: Options): Promise<Uint8Array> {
    const isRead = method === "GET";
    const { query = {}, body, timeoutMs = isRead ? timeoutsMs.read : timeoutsMs.change } = options;
    const signal = AbortSignal.timeout(timeoutMs);
    const fail = (): never => {
      const doubt = isRead ? "" : " The action may still take effect: look in the log.";
      throw signal.aborted
        ? new ApiError(timedOut, `This node has not answered in ${timeoutMs / 1000} s.${doubt}`)
        : new ApiError(unreachable, `This node does not answer.${doubt}`);
    };
    const request = { method, headers: headersFor(this.token), body, signal };
    const response = await fetch(urlOf(path, query), request).catch(fail);
    const bytes = new Uint8Array(await response.arrayBuffer().catch(fail));
    if (response.ok) return bytes;
    throw new ApiError(response.status, refusalIn(bytes) ?? `The answer was ${response.status}.`);
  }
}

function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** A node closes the connection on a malformed or long header, which would look like an outage. */
function headersFor(token: string): Record<string, string> {
  const bytes = new TextEncoder().encode(token.trim());
  if (/\p{Cc}/u.test(token.trim()) || bytes.length > maxTokenBytes) {
    throw new ApiError(401, "That cannot be a token.");
  }
  return { Authorization: `Bearer ${String.fromCharCode(...bytes)}` };
}

function urlOf([resource = "", subject, ...rest]: Path, query: Query): string {
  // A browser resolves "." and ".." in a path, even when they are escaped, so they are sent as a
  // parameter.
  if (subject === "." || subject === "..") {
    return urlOf([resource, "-", ...rest], { ...query, name: subject });
  }
  const path = subject === undefined ? [resource] : [resource, subject, ...rest];
  const parameters = Object.entries(query)
    .filter(([, value]) => value !== "")
    .map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  return `api/${path.map(encodeURIComponent).join("/")}?${parameters.join("&")}`.replace(/\?$/, "");
}

/** Returns undefined if the answer is not the node's own, but for example a proxy's. */
function refusalIn(bytes: Uint8Array): string | undefined {
  try {
    const { error = "" } = JSON.parse(decode(bytes)) as { error?: string };
    return error || undefined;
  } catch {
    return undefined;
  }
}
