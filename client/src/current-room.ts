import type { RateLimiter } from "./rate-limiter.js";
import type { ClientEvents } from "./client-events.js";
import type { Connection } from "./connection.js";
import type { Emitter } from "./emitter.js";
import type * as wire from "./generated/protocol.js";
import { makeRoom, type Room } from "./kinds.js";
import type { RoomInfo } from "./messages.js";
import { Outbox, refusedLocally } from "./outbox.js";
import { Refusal } from "./refusal.js";
import type { Requests } from "./requests.js";
import type { RoomPart } from "./room.js";
import { plain } from "./wire.js";

/**
 * The room that a client is in. It passes the room's messages to the mirror, and keeps the player's
 * inputs consistent with them.
 */
export class CurrentRoom {
  /** The number of the join or resync that is resolved when the room's snapshot arrives. */
  snapshotRequest = 0;

  readonly #outbox: Outbox;
  #room?: Room;
  #hasSnapshot = false;
  #visit = 0n;
  /** Set from a `joined` until its `ack`, which tells which inputs the room still needs. */
  #awaitedAck?: { epoch: number; rewoundEpoch: number };

  constructor(
    private readonly client: Emitter<ClientEvents>,
    private readonly connection: Connection,
    private readonly requests: Requests,
    rateLimiter: RateLimiter,
  ) {
    this.#outbox = new Outbox(rateLimiter, () => connection.maxMessageBytes);
  }

  /** The room's id, or 0 if the player is in none. */
  get id(): number {
    return this.#room?.id ?? 0;
  }

  /** The room, or undefined until its mirror is ready. */
  get room(): Room | undefined {
    return this.#hasSnapshot ? this.#room : undefined;
  }

  onJoined(request: number, joined: wire.Joined): void {
    const info = plain(joined.room);
    if (this.#room?.id !== info.id) this.drop(new Refusal("seatLost"));
    this.#endTick();
    const room = (this.#room ??= this.#makeRoom(info));
    if (joined.epoch < room.epoch) return;
    const hasMoved = this.#hasSnapshot && joined.epoch > room.epoch;
    room.epoch = joined.epoch;
    room.node = joined.node;
    room.tickMs = joined.tickHz > 0 ? 1000 / joined.tickHz : joined.tickMs;
    room.seed = joined.seed;
    if (request !== 0) this.snapshotRequest = request;
    if (joined.stay !== this.#visit) {
      // The avatar left this room and entered it again, for example after a portal failed.
      const cause = new Refusal("seatLost");
      this.#outbox.clear(cause);
      room.tracker?.onNewVisit(cause);
    }
    this.#visit = joined.stay;
    this.#awaitedAck = { epoch: joined.epoch, rewoundEpoch: joined.rewoundEpoch };
    this.#outbox.hold();
    if (hasMoved) this.client.emit("moved", room);
  }

  onRoomData(part: RoomPart, data: wire.RoomData): void {
    const room = this.#room;
    if (room?.id !== Number(data.room) || data.epoch < room.epoch) return;
    const tick = Number(data.tick);
    if (tick !== room.tick) this.#endTick();
    room.receive(part, tick, data.body);
    if (part !== "snapshot" || room !== this.#room) return;
    this.requests.resolve(this.snapshotRequest, room);
    if (this.#hasSnapshot) return;
    this.#hasSnapshot = true;
    room.events.holdForListeners();
    this.client.emit("room", room);
  }

  onMessage(room: number, name: string, message: unknown): void {
    if (room === this.#room?.id) this.#room.receiveMessage(name, message);
  }

  /** Handles an input's answer or its Refusal. The input sequence number 0 stands for a portal. */
  onResult(input: number, result: unknown): void {
    if (result instanceof Refusal) {
      this.#reportRefusal(input, result, input === 0 || this.#outbox.refuse(input, result));
      if (input === 0) this.client.emit("portalRefused", result);
    } else {
      this.#outbox.answer(input, result);
    }
  }

  onAck(number: number): void {
    const [awaitedAck, tracker] = [this.#awaitedAck, this.#room?.tracker];
    this.#awaitedAck = undefined;
    if (awaitedAck) {
      const { repeated, cancelled } = this.#outbox.recover(number, awaitedAck.rewoundEpoch);
      this.#outbox.open(awaitedAck.epoch, (message) => this.connection.send(message));
      tracker?.onRepeat(repeated);
      for (const { number: input, isFirstResult } of cancelled) {
        this.#reportRefusal(input, new Refusal("rewound"), isFirstResult);
      }
    } else {
      this.#outbox.acknowledge(number);
    }
    tracker?.onAck(number);
    this.#endTick();
  }

  /** Called when all the bytes that have arrived are read. */
  onRead(): void {
    if (!this.#awaitedAck) this.#room?.tracker?.onRead();
    this.#endTick();
  }

  /** Emits the room's waiting events now, because the player is about to leave it. */
  flushLastEvents(): void {
    this.room?.events.flush({ evenIfHeld: true });
  }

  loseConnection(): void {
    this.#awaitedAck = undefined;
    this.#outbox.loseConnection();
  }

  /** Forgets the room, and rejects everything that waits for it. */
  drop(cause: Refusal): void {
    const [room, wasReady] = [this.#room, this.#hasSnapshot];
    this.#room = undefined;
    this.#hasSnapshot = false;
    this.#awaitedAck = undefined;
    this.#outbox.clear(cause);
    this.requests.reject(this.snapshotRequest, cause);
    room?.tracker?.onLeft(cause);
    if (room && wasReady) this.client.emit("left", room, cause.reason);
  }

  /**
   * Emits the tick's events. After a `joined` they wait for the `ack`, because the state and the
   * pending inputs do not agree until then.
   */
  #endTick(): void {
    if (!this.#awaitedAck) this.room?.events.flush();
  }

  #reportRefusal(input: number, refusal: Refusal, isFirstResult: boolean): void {
    this.#room?.tracker?.onRefusal(input, refusal);
    if (isFirstResult) this.client.emit("refused", refusal);
  }

  #makeRoom(info: RoomInfo): Room {
    const notInRoom = () => refusedLocally(new Refusal("notInRoom"));
    const room: Room = makeRoom(info, {
      submit: (fill) => (room === this.#room ? this.#outbox.add(room.id, fill) : notInRoom()),
      send: (name, message) => {
        if (room !== this.#room) return notInRoom().accepted;
        const { refusal, accepted } = this.#outbox.addMessage(room.id, name, message);
        // A game need not await `send`, so a local refusal is also reported as an event.
        if (refusal) this.client.emit("refused", refusal);
        return accepted;
      },
      pending: (name) => (room === this.#room ? this.#outbox.pending(name) : []),
      unansweredMs: () => (room === this.#room ? this.#outbox.unansweredMs : 0),
      latencyMs: () => this.connection.latencyMs,
    });
    return room;
  }
}
