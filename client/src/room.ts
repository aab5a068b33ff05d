import type { Pointer } from "capnp-es";
import { Emitter, type Listener } from "./emitter.js";
import { type Input, ServerMessage } from "./generated/protocol.js";
import type { RoomInfo } from "./messages.js";
import type { Submitted } from "./outbox.js";
import type { Refusal } from "./refusal.js";
import { type Interpolated, type InterpolationOptions, Timeline } from "./script/interpolation.js";
import { ScriptMirror } from "./script/mirror.js";
import { type PathListener, PathWatcher } from "./script/paths.js";
import type {
  AnswerOf,
  ArgumentsOf,
  At,
  Game,
  HandlerName,
  MessageOf,
  Path,
  Untyped,
} from "./script/types.js";
import { TickEvents } from "./tick-events.js";

/** How a room sends its player's inputs, and asks about those that are on their way. */
export interface InputSender {
  submit(fill: (input: Input) => void): Submitted;
  send(name: string, message: unknown): Promise<unknown>;
  pending(name: string): unknown[];
  unansweredMs(): number;
  latencyMs(): number;
}

export type RoomPart = "scene" | "snapshot" | "frame";

/** The events that every kind of room has, each with the arguments of its listeners. */
export interface RoomEvents<G extends Game = Untyped> {
  /** The map and the content's tables were replaced, as after a reload. A snapshot follows. */
  scene: [];
  /** Everything in view was replaced. */
  snapshot: [];
  /** A frame was applied. A tick can have two frames, or none. */
  frame: [];
  /** `state` or `view` has changed. Both are from the same tick, and agree with `pending`. */
  change: [];
  /** A message from the room's script. It follows the `change` of its tick. */
  message: MessageOf<G>;
}

/** The messages that carry a body of the room's kind. */
export const roomParts: Partial<Record<number, RoomPart>> = {
  [ServerMessage.SCENE]: "scene",
  [ServerMessage.SNAPSHOT]: "snapshot",
  [ServerMessage.FRAME]: "frame",
};

/**
 * The base of every kind of room. It has the room's name, its node, its clock, chat, and the state
 * of its script.
 */
export abstract class RoomBase<
  Events extends Record<keyof Events, unknown[]> & RoomEvents<G>,
  G extends Game = Untyped,
> extends Emitter<Events> {
  readonly id: number;
  readonly name: string;
  readonly blueprint: string;
  readonly capacity: number;
  /** The node that runs the room. */
  node = "";
  /** Increases each time the room changes nodes. */
  epoch = 0;
  /** Always 0: a room's random numbers are secret. */
  seed = 0n;
  /** The exact length of a tick. It has a fraction at a rate such as 30 Hz. */
  tickMs = 50;
  /** The tick of the last scene, snapshot or frame. */
  tick = 0;
  #receivedAt = 0;

  /** @internal */
  protected readonly script = new ScriptMirror();
  /** @internal */
  readonly events = new TickEvents(() => this.#emitChange());
  /**
   * The state and view at the last `change`. A snapshot clears it, so a `change` always follows.
   */
  #lastReported?: { state: unknown; view: unknown };

  constructor(
    info: Pick<RoomInfo, "id" | "name" | "blueprint" | "capacity">,
    protected readonly sender: InputSender,
  ) {
    super();
    this.id = info.id;
    this.name = info.name;
    this.blueprint = info.blueprint;
    this.capacity = info.capacity;
  }

  /** An estimate of the room's current tick, with a fraction. It also advances between frames. */
  get now(): number {
    return this.tick + (performance.now() - this.#receivedAt) / this.tickMs;
  }

  /** How long the oldest unanswered input has waited, or 0. It grows while the room is stalled. */
  get unansweredMs(): number {
    return this.sender.unansweredMs();
  }

  /**
   * The script's `room.state`. Do not modify it. A table that the script changes becomes a new
   * object.
   */
  get state(): G["state"] {
    return this.script.state;
  }

  /** The script's `player.view`, which only this player sees. */
  get view(): G["view"] {
    return this.script.view;
  }

  // The first signature is the same for every kind of room, so it works before `kind` is checked.
  override on<Name extends keyof RoomEvents>(
    name: Name,
    listener: Listener<RoomEvents<G>[Name]>,
  ): () => void;
  // eslint-disable-next-line @typescript-eslint/unified-signatures
  override on<Name extends keyof Events>(name: Name, listener: Listener<Events[Name]>): () => void;
  override on<Name extends keyof Events>(name: Name, listener: Listener<Events[Name]>): () => void {
    return super.on(name, listener);
  }

  override next<Name extends keyof RoomEvents>(name: Name): Promise<RoomEvents<G>[Name]>;
  override next<Name extends keyof Events>(name: Name): Promise<Events[Name]>;
  override next<Name extends keyof Events>(name: Name): Promise<Events[Name]> {
    return super.next(name);
  }

  /** Runs the script's handler `on.NAME`, and resolves with its answer. Lua's nil becomes null. */
  send<Name extends HandlerName<G>>(
    name: Name,
    ...message: ArgumentsOf<G, Name>
  ): Promise<AnswerOf<G, Name>> {
    return this.sender.send(name, message[0]) as Promise<AnswerOf<G, Name>>;
  }

  /** The sent messages of this name whose effects are not yet in `state` and `view`. */
  pending<Name extends HandlerName<G>>(name: Name): ArgumentsOf<G, Name>[0][] {
    return this.sender.pending(name) as ArgumentsOf<G, Name>[0][];
  }

  /** Applies the pending messages to a part of the state. `step` must return a new value. */
  predict<Name extends HandlerName<G>, Value>(
    name: Name,
    confirmed: Value,
    step: (value: Value, message: ArgumentsOf<G, Name>[0]) => Value,
  ): Value {
    return this.pending(name).reduce<Value>((value, message) => step(value, message), confirmed);
  }

  /** Follows the part of the state that `select` returns, to draw it smoothly between ticks. */
  interpolate<Value>(select: () => Value, options?: InterpolationOptions): Interpolated<Value> {
    const timeline = new Timeline<Value>(options);
    const record = () => timeline.add(this.tick, this.tickMs, select(), this.#receivedAt);
    record();
    return {
      get value() {
        return timeline.at(performance.now()) as Value;
      },
      stop: this.on("change", record),
    };
  }

  /**
   * Listens to a path in `state`. The listener is told what is there now, and then each change.
   * Returns a function that stops it.
   */
  listen<const P extends Path>(path: P, listener: PathListener<At<G["state"], P>>): () => void {
    return this.#watch("state", new PathWatcher(path, listener));
  }

  /** Like `listen`, but for a path in `view`. */
  listenToView<const P extends Path>(
    path: P,
    listener: PathListener<At<G["view"], P>>,
  ): () => void {
    return this.#watch("view", new PathWatcher(path, listener));
  }

  /** Sends a chat line to the players in the room. */
  say(text: string): Promise<void> {
    return this.sender.submit((input) => (input.chat = text)).accepted;
  }

  /** @internal */
  receive(part: RoomPart, tick: number, body: Pointer): void {
    this.tick = tick;
    this.#receivedAt = performance.now();
    if (part === "frame") this.applyFrame(body);
    else if (part === "snapshot") this.applySnapshot(body);
    else this.applyScene(body);
    if (part === "snapshot") this.#lastReported = undefined;
    this.#emitter.emit(part);
  }

  /** @internal */
  receiveMessage(name: string, message: unknown): void {
    this.events.add(() => this.#emitter.emit("message", name, message));
  }

  get #emitter(): Emitter<RoomEvents> {
    return this as unknown as Emitter<RoomEvents>;
  }

  #emitChange(): void {
    const { state, view } = this.script;
    if (
      this.#lastReported &&
      this.#lastReported.state === state &&
      this.#lastReported.view === view
    )
      return;
    this.#lastReported = { state, view };
    this.#emitter.emit("change");
  }

  #watch<Value>(part: "state" | "view", watcher: PathWatcher<Value>): () => void {
    const update = () => watcher.update(this.script[part]);
    const stop = this.on("change", update);
    update();
    return () => {
      watcher.stop();
      stop();
    };
  }

  protected submitInput(fill: (body: Pointer) => void): Submitted {
    return this.sender.submit((input) => fill(input.play));
  }

  protected abstract applyScene(body: Pointer): void;
  protected abstract applySnapshot(body: Pointer): void;
  protected abstract applyFrame(body: Pointer): void;

  /** @internal */
  readonly tracker?: InputTracker;
}

/** Follows inputs whose effect can come after their acknowledgement, as a move's can. */
export interface InputTracker {
  onAck(number: number): void;
  onRefusal(number: number, refusal: Refusal): void;
  /** A crash undid these acknowledged inputs, and they are being sent again. */
  onRepeat(numbers: readonly number[]): void;
  /** The player has entered the room again, so its earlier inputs are void. */
  onNewVisit(cause: Refusal): void;
  /** All the bytes that have arrived are read, so no tick is incomplete. */
  onRead(): void;
  onLeft(cause: Refusal): void;
}
