import { Allowance } from "./allowance.js";
import { Calls } from "./calls.js";
import type { ClientEvents } from "./client-events.js";
import { Connection, type ConnectionOptions, type Credentials } from "./connection.js";
import { Emitter } from "./emitter.js";
import type * as wire from "./generated/protocol.js";
import { ServerMessage } from "./generated/protocol.js";
import { makeRoom, type Room } from "./kinds.js";
import {
  type Profile,
  readProfile,
  type RoomInfo,
  type RoomList,
  type Settlement,
} from "./messages.js";
import { Outbox, refusedAtOnce } from "./outbox.js";
import { Outcome, Refusal } from "./refusal.js";
import { Requests } from "./requests.js";
import { type RoomPart, roomParts } from "./room.js";
import { decodeValue } from "./script/decode.js";
import type { Game, Untyped } from "./script/types.js";
import { bytesOf, plain } from "./wire.js";

export type ClientOptions = ConnectionOptions & Credentials;

export interface JoinOptions {
  /** A row of the content's room list. By default, the one with the room's name. */
  blueprint?: string;
  /** For a room that needs one from the game's backend. */
  ticket?: string;
}

/** One player's login to a cluster. It outlives connections, gateways and the nodes of its rooms. */
export class Client extends Emitter<ClientEvents> {
  account = "";
  /** The player's object id. */
  player = 0;
  profile: Profile = { level: 1, balances: [], lastRoom: "", loadout: {} };
  /** The node that the client is connected to. */
  gateway = "";

  readonly #connection: Connection;
  readonly #loggedIn = new Outcome<Client>();
  readonly #requests = new Requests();
  readonly #calls: Calls;
  readonly #outbox: Outbox;
  #room?: Room;
  #isRoomReady = false;
  #stay = 0n;
  /** From a `joined` until its acknowledgement, which says where the inputs go on from. */
  #seating?: { epoch: number; rewoundEpoch: number };
  /** The join or resync to answer once the room's snapshot has come. */
  #snapshotRequest = 0;
  #lastSettled = 0;

  /** Logs in. If the account is in a room already, a `room` event follows. */
  static async connect(options: ClientOptions): Promise<Client> {
    const Socket = "WebSocket" in globalThis ? WebSocket : (await import("ws")).WebSocket;
    return new Client(Socket as typeof WebSocket, options).#loggedIn.promise;
  }

  private constructor(Socket: typeof WebSocket, options: ClientOptions) {
    super();
    this.#connection = new Connection(Socket, options, {
      roomId: () => this.#room?.id ?? 0,
      onWelcome: (welcome) => this.#onWelcome(welcome),
      onMessage: (message) => this.#onMessage(message),
      onRead: () => this.#onRead(),
      onDisconnect: (cause) => this.#onDisconnect(cause),
      onEnd: (cause) => this.#onEnd(cause),
    });
    const allowance = new Allowance();
    this.#calls = new Calls(this.#connection, allowance);
    this.#outbox = new Outbox(allowance, () => this.#connection.maxMessageBytes);
  }

  /** It stays while the client resumes. */
  get room(): Room | undefined {
    return this.#isRoomReady ? this.#room : undefined;
  }

  get state(): Connection["state"] {
    return this.#connection.state;
  }

  /** The round trip to the gateway, measured every second. */
  get latencyMs(): number {
    return this.#connection.latencyMs;
  }

  /** A page of the public rooms with ids above `after`, and what can be opened. */
  listRooms(after = 0): Promise<RoomList> {
    return this.#requests.add((message) => (message._initListRooms().after = BigInt(after)));
  }

  /** Enters the room with this id, or a public one of this name, which is opened if need be. */
  join<G extends Game = Untyped>(
    room: string | number,
    options: JoinOptions = {},
  ): Promise<Room<G>> {
    const id = typeof room === "number" ? BigInt(room) : 0n;
    return this.#enter(options, (message) => {
      if (typeof room === "number") message.joinById = id;
      else writeName(message._initJoinByName(), room, options);
    });
  }

  /** Opens a new room and enters it. */
  create<G extends Game = Untyped>(name: string, options: JoinOptions = {}): Promise<Room<G>> {
    return this.#enter(options, (message) => writeName(message._initCreate(), name, options));
  }

  leave(): Promise<void> {
    return this.#requests.add((message) => (message.leave = true));
  }

  /** Runs a service's handler `on.NAME`, at most once. The address is its name, or name/key. */
  call<Answer = Untyped>(address: string, name: string, message?: unknown): Promise<Answer> {
    return this.#calls.add(address, name, message) as Promise<Answer>;
  }

  /** Replaces the room's mirror with a fresh snapshot. Play never needs this; a check may. */
  resync(): Promise<Room> {
    return this.#requests.add((message) => {
      message.resync = true;
      this.#snapshotRequest = message.request;
    });
  }

  /** Ends the login. Without `leave()` first, the avatar stays for the server's grace time. */
  close(): void {
    this.#connection.end(new Refusal("closed"));
  }

  #enter({ ticket }: JoinOptions, compose: (message: wire.ClientMessage) => void): Promise<Room> {
    return this.#requests.add((message) => {
      if (ticket) message.ticket = ticket;
      compose(message);
    });
  }

  #onWelcome(welcome: wire.Welcome): void {
    const isResume = this.account !== "";
    this.account = welcome.account;
    this.player = welcome.player;
    this.profile = readProfile(welcome.profile);
    this.gateway = welcome.node;
    this.#requests.open(this.#connection);
    this.#calls.release();
    if (isResume) this.emit("resume");
    else this.#loggedIn.resolve(this);
  }

  #onDisconnect(cause: Refusal): void {
    this.#seating = undefined;
    this.#outbox.loseConnection();
    const lost = new Refusal("connectionLost", cause.detail);
    this.#requests.suspend(lost);
    this.#calls.suspend(lost);
    this.emit("disconnect", cause);
  }

  #onEnd(cause: Refusal): void {
    this.#requests.end(cause);
    this.#calls.end(cause);
    this.#dropRoom(cause);
    this.#loggedIn.reject(cause);
    this.emit("end", cause);
  }

  #onMessage(message: ServerMessage): void {
    const which = message.which();
    const part = roomParts[which];
    if (part) this.#onRoomData(part, message[part]);
    else if (which === ServerMessage.ACK) this.#onAck(message.ack);
    else if (which === ServerMessage.MESSAGE) this.#onGameMessage(message.message);
    else if (which === ServerMessage.ANSWER) this.#onAnswer(message.request, message.answer);
    else if (which === ServerMessage.REFUSAL) this.#onRefusal(message.request, message.refusal);
    else if (which === ServerMessage.JOINED) this.#onJoined(message.request, message.joined);
    else if (which === ServerMessage.LEFT) this.#onLeft(message.request, message.left.reason);
    else if (which === ServerMessage.REWARD) this.#onReward(message.reward);
    else if (which === ServerMessage.CHAT) this.emit("chat", plain(message.chat));
    else if (which === ServerMessage.SETTLEMENT) this.#onSettlement(plain(message.settlement));
    else if (which === ServerMessage.ANNOUNCEMENT) this.emit("announcement", message.announcement);
    else if (which === ServerMessage.ROOMS) {
      this.#requests.resolve(message.request, plain(message.rooms));
    }
  }

  #onRead(): void {
    this.#room?.receipts?.onRead();
    this.#endTick();
  }

  /** After a `joined`, the state and the inputs do not agree until the acknowledgement has come. */
  #endTick(): void {
    if (!this.#seating) this.room?.events.flush();
  }

  #onGameMessage({ room, name, value }: wire.RoomMessage): void {
    const message = decodeValue(bytesOf(value));
    if (room === 0n) this.emit("message", name, message);
    else if (Number(room) === this.#room?.id) this.#room.receiveMessage(name, message);
  }

  #onAnswer(request: number, { input, value, refusal }: wire.Answer): void {
    const result = refusal ? new Refusal(refusal) : decodeValue(bytesOf(value));
    if (input === 0) this.#calls.settle(request, result);
    else if (result instanceof Refusal) this.#refuseInput(input, result);
    else this.#outbox.answer(input, result);
  }

  #onRoomData(part: RoomPart, data: wire.RoomData): void {
    const room = this.#room;
    if (room?.id !== Number(data.room) || data.epoch < room.epoch) return;
    const tick = Number(data.tick);
    if (tick !== room.tick) this.#endTick();
    room.receive(part, tick, data.body);
    if (part !== "snapshot" || room !== this.#room) return;
    this.#requests.resolve(this.#snapshotRequest, room);
    if (this.#isRoomReady) return;
    this.#isRoomReady = true;
    room.events.holdForListeners();
    this.emit("room", room);
  }

  #onAck(number: number): void {
    const [seating, receipts] = [this.#seating, this.#room?.receipts];
    this.#seating = undefined;
    if (seating) {
      const { repeated, cancelled } = this.#outbox.recover(number, seating.rewoundEpoch);
      this.#outbox.open(seating.epoch, (message) => this.#connection.send(message));
      receipts?.onRepeat(repeated);
      for (const { number: input, isFirstResult } of cancelled) {
        this.#reportRefusal(input, new Refusal("rewound"), isFirstResult);
      }
    } else {
      this.#outbox.acknowledge(number);
    }
    receipts?.onAck(number);
    this.#endTick();
  }

  #onRefusal(request: number, { reason, input }: wire.Refusal): void {
    const refusal = new Refusal(reason);
    if (request === 0) {
      this.#refuseInput(input, refusal);
      return;
    }
    this.#requests.reject(request, refusal);
    this.#calls.settle(request, refusal);
  }

  #refuseInput(input: number, refusal: Refusal): void {
    this.#reportRefusal(input, refusal, input === 0 || this.#outbox.refuse(input, refusal));
  }

  #reportRefusal(input: number, refusal: Refusal, isFirstResult: boolean): void {
    this.#room?.receipts?.onRefusal(input, refusal);
    if (isFirstResult) this.emit("refused", refusal);
  }

  #onJoined(request: number, joined: wire.Joined): void {
    const info = plain(joined.room);
    if (this.#room?.id !== info.id) this.#dropRoom(new Refusal("seatLost"));
    this.#endTick();
    const room = (this.#room ??= this.#makeRoom(info));
    if (joined.epoch < room.epoch) return;
    const hasMoved = this.#isRoomReady && joined.epoch > room.epoch;
    room.epoch = joined.epoch;
    room.node = joined.node;
    room.tickMs = joined.tickHz > 0 ? 1000 / joined.tickHz : joined.tickMs;
    room.seed = joined.seed;
    if (request !== 0) this.#snapshotRequest = request;
    if (joined.stay !== this.#stay) {
      // The avatar has left this room and is back, as from a portal that led nowhere.
      const cause = new Refusal("seatLost");
      this.#outbox.clear(cause);
      room.receipts?.onNewStay(cause);
    }
    this.#stay = joined.stay;
    this.#seating = { epoch: joined.epoch, rewoundEpoch: joined.rewoundEpoch };
    this.#outbox.hold();
    if (hasMoved) this.emit("moved", room);
  }

  #makeRoom(info: RoomInfo): Room {
    const notInRoom = () => refusedAtOnce(new Refusal("notInRoom"));
    const room: Room = makeRoom(info, {
      submit: (fill) => (room === this.#room ? this.#outbox.add(room.id, fill) : notInRoom()),
      send: (name, message) => {
        if (room !== this.#room) return notInRoom().taken;
        const { refusal, taken } = this.#outbox.addMessage(room.id, name, message);
        // A game need not await its sends, and must still be able to learn of its mistake.
        if (refusal) this.emit("refused", refusal);
        return taken;
      },
      pending: (name) => (room === this.#room ? this.#outbox.pending(name) : []),
      latencyMs: () => this.latencyMs,
    });
    return room;
  }

  #onLeft(request: number, reason: string): void {
    this.room?.events.flush({ evenIfHeld: true });
    this.#dropRoom(new Refusal(reason));
    this.#requests.resolve(request);
  }

  #onReward(reward: wire.Reward): void {
    this.profile = readProfile(reward.profile);
    this.emit("reward", { items: plain(reward.items), profile: this.profile });
  }

  /** A resume between a settlement and its `left` brings the settlement again. */
  #onSettlement(settlement: Settlement): void {
    if (settlement.room === this.#lastSettled) return;
    this.#lastSettled = settlement.room;
    this.room?.events.flush({ evenIfHeld: true });
    this.emit("settlement", settlement);
  }

  #dropRoom(cause: Refusal): void {
    const [room, wasReady] = [this.#room, this.#isRoomReady];
    this.#room = undefined;
    this.#isRoomReady = false;
    this.#seating = undefined;
    this.#outbox.clear(cause);
    this.#requests.reject(this.#snapshotRequest, cause);
    room?.receipts?.onLeft(cause);
    if (room && wasReady) this.emit("left", room, cause.reason);
  }
}

function writeName(out: wire.RoomName, name: string, { blueprint }: JoinOptions): void {
  out.name = name;
  if (blueprint) out.blueprint = blueprint;
}
