import { type Direction, neighbour, type Point } from "../grid.js";
import type { Submitted } from "../outbox.js";
import { Deferred } from "../deferred.js";
import { Refusal } from "../refusal.js";
import type { InputTracker } from "../room.js";
import type { WorldMirror } from "./mirror.js";

/** A room carries out one move at a time, lets this many wait, and refuses more. */
const maxWaitingMoves = 2;
const maxQueuedMoves = 256;
/** Enough for the moves that the outbox can send again, and those in flight. */
const maxHistory = 512;

/** Where a creature stands, and which way it faces. */
export interface Stance extends Point {
  readonly facing: Direction;
}

interface Move {
  readonly direction: Direction;
  readonly deferred: Deferred;
}

/**
 * Sends the player's moves at the pace that the room allows, and predicts where they lead. The
 * prediction is the mirrored cell plus the moves that have not ended, so it cannot drift.
 */
export class Walker implements InputTracker {
  #held?: Direction;
  readonly #queued: Move[] = [];
  #sent: (Move & { number: number })[] = [];
  readonly #history: { number: number; direction: Direction }[] = [];
  #acknowledged = 0;
  #dueAt = 0;
  #timer?: ReturnType<typeof setTimeout>;
  #endCause?: Refusal;

  // A tick's refusals and its `ack` come after its frames. So the steps in the frames are matched
  // to moves only after those have arrived.
  #unmatchedSteps = 0;
  #interruption?: "death" | "snapshot";

  constructor(
    private readonly world: WorldMirror,
    private readonly send: (direction: Direction) => Submitted,
    private readonly latencyMs: () => number,
  ) {
    world.on("step", (creature) => {
      if (creature === world.self) ++this.#unmatchedSteps;
    });
    world.on("die", (creature) => {
      if (creature === world.self) this.#interruption = "death";
    });
    world.on("snapshot", () => (this.#interruption = "snapshot"));
  }

  /** Cells per second, after buffs. */
  get speed(): number {
    const { own, self } = this.world;
    const slow = self?.buffs.reduce((sum, buff) => sum + buff.kind.slow * buff.stacks, 0) ?? 0;
    return ((own?.speed ?? 0) * Math.max(0, 100 - slow)) / 100;
  }

  get stance(): Stance {
    const { x = 0, y = 0, facing = "down" } = this.world.self ?? {};
    let stance: Stance = { x, y, facing };
    if (!this.#canMove()) return stance;
    for (const { direction } of this.#sent.slice(this.#unmatchedSteps)) {
      const next = neighbour(stance, direction);
      stance = { ...(this.#isFree(next) ? next : stance), facing: direction };
    }
    return stance;
  }

  move(direction: Direction): Promise<void> {
    const deferred = Deferred.forInput();
    if (this.#endCause) deferred.reject(new Refusal("notInRoom"));
    else if (this.#queued.length >= maxQueuedMoves) deferred.reject(new Refusal("tooFast"));
    else this.#queued.push({ direction, deferred });
    this.#sendDueMove();
    return deferred.promise;
  }

  hold(direction: Direction | undefined): void {
    this.#held = direction;
    this.#sendDueMove();
  }

  onAck(number: number): void {
    this.#acknowledged = number;
    this.onRead();
  }

  onRefusal(number: number, refusal: Refusal): void {
    this.#sent.find((move) => move.number === number)?.deferred.reject(refusal);
    this.#sent = this.#sent.filter((move) => move.number !== number);
  }

  /**
   * The prediction counts these moves until the room repeats them. A gateway may withhold the
   * refusal of a repeat, so one that was still waiting for its step has no known result.
   */
  onRepeat(numbers: readonly number[]): void {
    const repeated = new Set(numbers);
    for (const { number, deferred } of this.#sent) {
      if (repeated.delete(number)) deferred.reject(new Refusal("answerLost"));
    }
    for (const move of this.#history) {
      if (repeated.has(move.number)) this.#sent.push({ ...move, deferred: Deferred.forInput() });
    }
    this.#sent.sort((a, b) => a.number - b.number);
  }

  onNewVisit(cause: Refusal): void {
    for (const move of this.#sent.splice(0)) move.deferred.reject(cause);
  }

  onRead(): void {
    const [oldest] = this.#sent;
    for (; this.#unmatchedSteps > 0; --this.#unmatchedSteps) this.#takeOldestAccepted()?.resolve();
    // A snapshot does not show whether a move was made, was refused or is still waiting.
    for (let taken; this.#interruption && (taken = this.#takeOldestAccepted());) {
      taken.reject(new Refusal(this.#interruption === "death" ? "dead" : "answerLost"));
    }
    this.#interruption = undefined;
    if (oldest !== this.#sent[0]) this.#sendDueMove();
  }

  onLeft(cause: Refusal): void {
    this.#endCause = cause;
    clearTimeout(this.#timer);
    for (const move of [...this.#sent.splice(0), ...this.#queued.splice(0)]) {
      move.deferred.reject(cause);
    }
  }

  /** Removes and returns the oldest move, if the room has acknowledged it. */
  #takeOldestAccepted(): Deferred | undefined {
    const isAccepted = this.#sent[0] && this.#sent[0].number <= this.#acknowledged;
    return isAccepted ? this.#sent.shift()?.deferred : undefined;
  }

  #sendDueMove(): void {
    clearTimeout(this.#timer);
    if (this.#endCause || (!this.#held && this.#queued.length === 0)) return;
    const { tickMs } = this.world;
    const stepMs = this.speed > 0 ? 1000 / this.speed : tickMs;
    const now = performance.now();

    const move = now >= this.#dueAt && this.#maySendMore(stepMs) && this.#nextMove();
    if (move) {
      // A timer that is a little late must not slow the walk. But time spent standing still earns
      // no faster steps.
      this.#dueAt = (now - this.#dueAt < stepMs / 2 ? this.#dueAt : now) + stepMs;
      const { number, accepted } = this.send(move.direction);
      if (number === 0) accepted.catch(move.deferred.reject);
      else this.#noteSent(move, number);
    }
    const waitMs = now < this.#dueAt ? this.#dueAt - now : tickMs;
    this.#timer = setTimeout(() => this.#sendDueMove(), waitMs);
  }

  #noteSent(move: Move, number: number): void {
    this.#sent.push({ ...move, number });
    const remembered = this.#history.push({ number, direction: move.direction });
    if (remembered > maxHistory) this.#history.shift();
  }

  /**
   * Limits the moves in flight. More moves during a stall or a takeover would be refused, and the
   * player would then jump a long way back.
   */
  #maySendMore(stepMs: number): boolean {
    const waiting = this.#sent.filter(({ number }) => number <= this.#acknowledged).length;
    const inARoundTrip = Math.floor(this.latencyMs() / stepMs);
    return waiting < maxWaitingMoves && this.#sent.length <= maxWaitingMoves + inARoundTrip;
  }

  #nextMove(): Move | undefined {
    const direction = this.#held;
    if (this.#queued.length > 0 || !direction) return this.#queued.shift();
    const { stance } = this;
    const changesSomething =
      stance.facing !== direction || this.#isFree(neighbour(stance, direction));
    return this.#canMove() && changesSomething
      ? { direction, deferred: Deferred.forInput() }
      : undefined;
  }

  #canMove(): boolean {
    const { self } = this.world;
    return !!self && self.state !== "dead" && !self.buffs.some((buff) => buff.kind.stun);
  }

  #isFree(cell: Point): boolean {
    const { terrain, creatures, self } = this.world;
    const other = creatures.find(
      (one) => one.x === cell.x && one.y === cell.y && one !== self && one.state !== "dead",
    );
    // The player swaps places with a player whom it may not attack.
    const isBlocked = !!other && !!self && !other.isProtected && this.world.areEnemies(self, other);
    return terrain.isFloor(cell) && !isBlocked && this.speed > 0;
  }
}
