import type { Client, Room } from "troupe-client";
import { repeat } from "../common/screen.js";
import { currentWait, patienceMs } from "./waits.js";

/** A battle sends a frame each tick, so it is doubted when one is this late. */
const battleGapMs = 300;
/** A quiet world sends nothing. The time between two checks of it doubles from one to the other. */
const [firstWorldGapMs, longestWorldGapMs] = [2000, 60_000];
const checkMs = 100;

/**
 * Notices a room that has stopped, as when its node has died. Its gateway still answers pings. A
 * room has stalled if it is late with what it owes: an input's answer, a battle's frame, or the
 * snapshot that a silent world was asked for.
 */
export class RoomWatch {
  #gapMs: number;
  #heardAt = performance.now();
  #doubtedAt?: number;

  constructor(
    private readonly client: Client,
    private readonly room: Room,
    closed: AbortSignal,
  ) {
    const firstGapMs = room.tickMs + (room.kind === "world" ? firstWorldGapMs : battleGapMs);
    this.#gapMs = firstGapMs;
    room.on("frame", () => this.#hear(firstGapMs));
    room.on("snapshot", () => {
      const wasAskedFor = this.#doubtedAt !== undefined;
      this.#hear(wasAskedFor ? Math.min(2 * this.#gapMs, longestWorldGapMs) : firstGapMs);
    });
    repeat(closed, checkMs, () => this.#check());
  }

  get isStalled(): boolean {
    const doubtedMs = performance.now() - (this.#doubtedAt ?? Infinity);
    return Math.max(doubtedMs, this.room.unansweredMs) > patienceMs + this.client.latencyMs;
  }

  get wait(): string | undefined {
    const { client } = this;
    const isSilent = client.state === "online" && client.room === this.room && this.isStalled;
    return isSilent ? "The room does not answer. Waiting for it…" : currentWait(client);
  }

  #hear(gapMs: number): void {
    this.#gapMs = gapMs;
    this.#heardAt = performance.now();
    this.#doubtedAt = undefined;
  }

  #check(): void {
    const { client, room } = this;
    const isDue = performance.now() > this.#heardAt + this.#gapMs;
    if (!isDue || this.#doubtedAt !== undefined || document.hidden || client.room !== room) return;
    if (room.kind === "world") {
      // Requests take turns, so this one would be late behind a leave that waits for a fight's end.
      if (currentWait(client) !== undefined) return;
      // It fails only if the room or the connection is lost, which the page shows in other ways.
      client.resync().catch(() => undefined);
    }
    this.#doubtedAt = performance.now();
  }
}
