// What the admin API answers, as far as the console uses it.

export interface NodeStatus {
  name: string;
  generation: number;
  state: "live" | "draining" | "stopping";
  condition: NodeStatus["state"] | "drained" | "silent" | "failing";
  /** It refuses new players. */
  busy: boolean;
  role: string;
  host: string;
  port: number;
  console: string;
  release: string;
  uptime_ms: number;
  reported_at: number;
  rooms: number;
  players: number;
  sessions: number;
  load_us: number;
  /** These three count from the node's start. */
  ticks: number;
  tick_us: number;
  bytes_sent: number;
}

export interface DeadNode {
  name: string;
  generation: number;
  died_at: number;
  rooms_waiting: number;
  back: boolean;
  /** Why it died, and where its rooms went. */
  text: string;
}

export interface Status {
  served_by: string;
  now: number;
  warnings: string[];
  dead_nodes: DeadNode[];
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

export interface Sanction {
  /** Null if it is permanent. */
  until: number | null;
  reason: string | null;
}

export interface PlayerRow {
  name: string;
  display_name: string | null;
  id: number | null;
  online: boolean;
  node: string | null;
  room: number | null;
  ban: Sanction | null;
  mute: Sanction | null;
}

export interface PlayerPage {
  players: PlayerRow[];
  more: boolean;
}

export interface ServiceRow {
  address: string;
  room: number;
  awake: boolean;
  node: string | null;
  bytes: number;
  waiting: number;
  /** In a page of services, only sleeping ones have this. */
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

export interface LogEntry {
  id: number;
  at: number;
  /** The operator's address. Null for one of the cluster's own events. */
  from: string | null;
  text: string;
  failure: boolean;
}

export interface LogPage {
  entries: LogEntry[];
  more: boolean;
}
