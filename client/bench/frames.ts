// Records what one player receives from a real node, then times the SDK reading it.
import { setTimeout as sleep } from "node:timers/promises";
import { Spectator } from "troupe-client";
import { WebSocket } from "ws";
import { as, Cluster } from "../tests/support/cluster.js";

const recordSeconds = 5;
const replays = 40;
const cases = [
  { workload: "rooms", bots: 49 },
  { workload: "crowd", bots: 1999 },
  { workload: "crowd", bots: 5999 },
];

let received: Uint8Array[] = [];

class RecordingSocket extends WebSocket {
  constructor(url: string) {
    super(url);
    this.on("message", (bytes: ArrayBuffer) => received.push(new Uint8Array(bytes)));
  }
}
Object.assign(globalThis, { WebSocket: RecordingSocket });

async function record(workload: string, bots: number) {
  const cluster = await Cluster.start(1);
  try {
    cluster.addBots(workload, bots);
    const client = await cluster.connect("Recorder");
    let room;
    for (let tries = 0; (room?.players ?? 0) < bots; ++tries) {
      if (tries === 60) throw new Error(`${bots} bots did not get into one room`);
      await sleep(500);
      [room] = (await client.listRooms()).rooms;
    }
    if (!room) throw new Error("the bots opened no room");
    received = [];
    await client.join(room.id);
    const opening = received.length;
    await sleep(recordSeconds * 1000);
    return { room, opening: received.slice(0, opening), ticks: received.slice(opening) };
  } finally {
    await cluster.stop();
  }
}

function replay({ room, opening, ticks }: Awaited<ReturnType<typeof record>>) {
  const spectator = new Spectator(room);
  const world = as("world", spectator.room);
  for (const bytes of opening) spectator.feed(bytes);
  const [firstTick, start] = [world.tick, performance.now()];
  for (const bytes of ticks) spectator.feed(bytes);
  const count = world.tick - firstTick;
  return { microseconds: ((performance.now() - start) * 1000) / count, count, world };
}

for (const { workload, bots } of cases) {
  const recording = await record(workload, bots);
  const times = Array.from({ length: replays }, () => replay(recording).microseconds);
  const { count, world } = replay(recording);
  const bytes = recording.ticks.reduce((sum, { length }) => sum + length, 0);
  console.log({
    workload,
    players: bots + 1,
    creaturesInView: world.creatures.length,
    bytesPerTick: Math.round(bytes / count),
    medianMicrosecondsPerTick: Math.round(times.sort((a, b) => a - b)[replays / 2] ?? 0),
  });
}
