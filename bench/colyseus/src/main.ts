// usage: node main.ts rooms|crowd|solo PORT
import { createEndpoint, createRouter, Server } from "@colyseus/core";
import { Encoder } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { BattleRoom } from "./battle-room.ts";
import { seen } from "./seen.ts";
import { CrowdRoom, SmallRoom } from "./world-room.ts";

// Each room has an encoder's buffer, so it is no larger than the workload needs.
const workloads = new Map([
  ["rooms", { room: SmallRoom, bufferBytes: 8192 }],
  ["crowd", { room: CrowdRoom, bufferBytes: 1 << 20 }],
  ["solo", { room: BattleRoom, bufferBytes: 512 }],
]);

const [, , name, port] = process.argv;
const workload = workloads.get(name);
if (!workload) throw new Error("usage: node main.ts rooms|crowd|solo PORT");
Encoder.BUFFER_SIZE = workload.bufferBytes;

const server = new Server({
  greet: false,
  gracefullyShutdown: false,
  transport: new WebSocketTransport({ pingInterval: 0 }),
});
server.router = createRouter({
  seen: createEndpoint("/seen", { method: "GET" }, async () => seen),
});
server.define("game", workload.room);
await server.listen(Number(port), "127.0.0.1", 4096);
console.log("ready");
