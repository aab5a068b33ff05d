import type { Client, Room } from "troupe-client";
import { repeat } from "../common/screen.js";
import { currentWait, noticeableWaitMs } from "./waits.js";

/** A battle sends a frame in each tick, so a frame that is this late counts as overdue. */
const battleGapMs = 300;
/**
 * A quiet world sends nothing, so the page asks it for a snapshot. The time between two such checks
 * doubles from the first value up to the second.
 */
const [firstWorldGapMs, longestWorldGapMs] = [2000, 60_000];
const checkMs = 100;

/**
 * Notices when a room has stopped, as when its node has died. Pings cannot show that, because the
 * gateway answers them. A room is stalled if it is late with an input's answer, a battle's frame,
 * or a snapshot that the page asked for.
 */
export class StallDetector {
  #gapMs: number;
  #updatedAt = performance.now();
  #overdueSince?: number;

  constructor(
    private readonly client: Client,
    private readonly room: Room,
    closed: AbortSignal,
  ) {
    const firstGapMs = room.tickMs + (room.kind === "world" ? firstWorldGapMs : battleGapMs);
    this.#gapMs = firstGapMs;
    room.on("frame", () => this.#onUpdate(firstGapMs));
    room.on("snapshot", () => {
      const wasAskedFor = this.#overdueSince !== undefined;
      this.#onUpdate(wasAskedFor ? Math.min(2 * this.#gapMs, longestWorldGapMs) : firstGapMs);
    });
    repeat(closed, checkMs, () => this.#check());
  }

  get isStalled(): boolean {
    const overdueMs = performance.now() - (this.#overdueSince ?? Infinity);
    return Math.max(overdueMs, this.room.unansweredMs) > noticeableWaitMs + this.client.latencyMs;
  }

  get wait(): string | undefined {
    const { client } = this;
    const isSilent = client.state === "online" && client.room === this.room && this.isStalled;
    return isSilent ? "The room does not answer. Waiting for it…" : currentWait(client);
  }

  #onUpdate(gapMs: number): void {
    this.#gapMs = gapMs;
    this.#updatedAt = performance.now();
    this.#overdueSince = undefined;
  }

  #check(): void {
    const { client, room } = this;
    const isDue = performance.now() > this.#updatedAt + this.#gapMs;
    if (!isDue || this.#overdueSince !== undefined || document.hidden || client.room !== room)
      return;
    if (room.kind === "world") {
      // Requests are sent one at a time, so this one would wait behind a leave during combat.
      if (currentWait(client) !== undefined) return;
      // It fails only if the room or the connection is lost, which the page shows in other ways.
      client.resync().catch(() => undefined);
    }
    this.#overdueSince = performance.now();
  }
}
