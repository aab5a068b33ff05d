import { type Client, Room, type RoomOptions } from "@colyseus/core";

/** The types of the messages that load.cpp sends. A probe is a move that wants an answer. */
export const Message = { move: 1, cast: 2, start: 3, probe: 4 } as const;

const PHASE_MS = 10;
let roomCount = 0;

/** Steps and patches on one timer with absolute deadlines. Colyseus's own timers run slow. */
export abstract class TickingRoom<T extends RoomOptions> extends Room<T> {
  protected readonly index = roomCount++;
  protected abstract readonly tickMs: number;
  private timer: NodeJS.Timeout | undefined;
  private readonly awaitingAnswer: Client[] = [];

  protected abstract step(): void;

  protected stopBuiltInTimers(): void {
    this.setTimestep(() => {}, 3_600_000);
    this.patchRate = 0;
  }

  /** Called on each input, so that no room ticks while players are still joining. */
  protected keepTicking(): void {
    if (this.timer === undefined) this.startTicking();
  }

  protected answerAfterTick(client: Client): void {
    this.awaitingAnswer.push(client);
  }

  private startTicking(): void {
    const { tickMs } = this;
    let due = Math.ceil(performance.now() / tickMs) * tickMs + ((this.index * PHASE_MS) % tickMs);
    const tick = () => {
      this.step();
      this.broadcastPatch();
      while (this.awaitingAnswer.length > 0) this.awaitingAnswer.pop()?.send(Message.probe);
      const now = performance.now();
      due = Math.max(due + tickMs, now - tickMs);
      this.timer = setTimeout(tick, Math.max(1, Math.ceil(due - now)));
    };
    this.timer = setTimeout(tick, Math.ceil(due - performance.now()));
  }

  override onDispose(): void {
    clearTimeout(this.timer);
  }
}
