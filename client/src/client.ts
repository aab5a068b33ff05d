import { RateLimiter } from "./rate-limiter.js";
import { Calls } from "./calls.js";
import type { ClientEvents } from "./client-events.js";
import { Connection, type ConnectionOptions, type Credentials } from "./connection.js";
import { CurrentRoom } from "./current-room.js";
import { Emitter } from "./emitter.js";
import type * as wire from "./generated/protocol.js";
import { ServerMessage } from "./generated/protocol.js";
import type { Room } from "./kinds.js";
import { type Profile, readChat, readProfile, type RoomList, type Settlement } from "./messages.js";
import { Deferred } from "./deferred.js";
import { Refusal } from "./refusal.js";
import { Requests } from "./requests.js";
import { roomParts } from "./room.js";
import { decodeValue } from "./script/decode.js";
import type { Game, Untyped } from "./script/types.js";
import { bytesOf, plain } from "./wire.js";

/** Used if the node does not send its limit. */
const defaultMaxChatBytes = 512;

/** Where and as whom a client logs in. */
export type ClientOptions = ConnectionOptions & Credentials;

export interface JoinOptions {
  /** The row of the content's room list to use. By default, the one with the room's name. */
  blueprint?: string;
  /** A ticket from the game's backend, for a room that requires one. */
  ticket?: string;
}

/**
 * One player's login to a cluster. It stays valid when a connection breaks, a gateway fails or a
 * room moves to another node.
 */
export class Client extends Emitter<ClientEvents> {
  account = "";
  /** The name that other players see. It is `account` unless the login token gave another. */
  displayName = "";
  /** The player's object id. */
  player = 0;
  profile: Profile = { level: 1, balances: [], lastRoom: "", loadout: {} };
  /** The node that the client is connected to. */
  gateway = "";
  /** The longest chat line that the gateway accepts, in bytes of UTF-8. */
  maxChatBytes = defaultMaxChatBytes;

  readonly #connection: Connection;
  readonly #loggedIn = new Deferred<Client>();
  readonly #requests = new Requests();
  readonly #calls: Calls;
  readonly #current: CurrentRoom;
  /** Set from a `welcome` that names a room, until that room is ready or the player has left it. */
  #rejoining?: Deferred<Room | undefined>;
  #lastSettledRoom = 0;

  /** Logs in. If the account is in a room already, a `room` event follows. */
  static async connect(options: ClientOptions): Promise<Client> {
    const Socket = "WebSocket" in globalThis ? WebSocket : (await import("ws")).WebSocket;
    return new Client(Socket as typeof WebSocket, options).#loggedIn.promise;
  }

  private constructor(Socket: typeof WebSocket, options: ClientOptions) {
    super();
    this.#connection = new Connection(Socket, options, {
      roomId: () => this.#current.id,
      onWelcome: (welcome) => this.#onWelcome(welcome),
      onMessage: (message) => this.#onMessage(message),
      onRead: () => this.#current.onRead(),
      onDisconnect: (cause) => this.#onDisconnect(cause),
      onEnd: (cause) => this.#onEnd(cause),
    });
    const rateLimiter = new RateLimiter();
    this.#calls = new Calls(this.#connection, rateLimiter);
    this.#current = new CurrentRoom(this, this.#connection, this.#requests, rateLimiter);
    this.on("room", () => this.#endRejoin());
  }

  /** The room that the player is in, if any. It does not change while the client resumes. */
  get room(): Room | undefined {
    return this.#current.room;
  }

  get state(): Connection["state"] {
    return this.#connection.state;
  }

  /** The round trip to the gateway, measured every second. */
  get latencyMs(): number {
    return this.#connection.latencyMs;
  }

  /** Returns a page of the public rooms with ids above `after`, and the blueprints. */
  listRooms(after = 0): Promise<RoomList> {
    return this.#requests.add((message) => (message._initListRooms().after = BigInt(after)));
  }

  /**
   * Enters the room with this id, or a public room of this name, which is opened if necessary.
   * Resolves when the room's mirror is ready.
   */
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

  /**
   * Resolves with the room that the account was in when it logged in, once its mirror is ready.
   * Resolves with undefined if it was in none.
   */
  rejoin<G extends Game = Untyped>(): Promise<Room<G> | undefined> {
    return this.#rejoining?.promise ?? Promise.resolve(this.room);
  }

  /** Opens a new room and enters it. */
  create<G extends Game = Untyped>(name: string, options: JoinOptions = {}): Promise<Room<G>> {
    return this.#enter(options, (message) => writeName(message._initCreate(), name, options));
  }

  /** Leaves the room. In combat, this can take up to 10 seconds. */
  leave(): Promise<void> {
    return this.#requests.add((message) => (message.leave = true));
  }

  /**
   * Runs the handler `on.NAME` of a service, at most once, and resolves with its answer. The
   * address is "name" or "name/key".
   */
  call<Answer = Untyped>(address: string, name: string, message?: unknown): Promise<Answer> {
    return this.#calls.add(address, name, message) as Promise<Answer>;
  }

  /** Replaces the room's mirror with a fresh snapshot. Only tests and checks need this. */
  resync(): Promise<Room> {
    return this.#requests.add((message) => {
      message.resync = true;
      this.#current.snapshotRequest = message.request;
    });
  }

  /** Ends the login. Without `leave()` first, the avatar stays for the server's grace time. */
  close(): void {
    this.#connection.end(new Refusal("closed"));
  }

  #enter({ ticket }: JoinOptions, fill: (message: wire.ClientMessage) => void): Promise<Room> {
    return this.#requests.add((message) => {
      if (ticket) message.ticket = ticket;
      fill(message);
    });
  }

  #onWelcome(welcome: wire.Welcome): void {
    const isResume = this.account !== "";
    this.account = welcome.account;
    this.displayName = welcome.displayName || welcome.account;
    this.player = welcome.player;
    this.profile = readProfile(welcome.profile);
    this.gateway = welcome.node;
    this.maxChatBytes = welcome.maxChatBytes || defaultMaxChatBytes;
    if (welcome.room === 0n) this.#endRejoin();
    else if (!isResume) this.#rejoining = new Deferred();
    this.#requests.open(this.#connection);
    this.#calls.sendDue();
    if (isResume) this.emit("resume");
    else this.#loggedIn.resolve(this);
  }

  #endRejoin(): void {
    this.#rejoining?.resolve(this.room);
    this.#rejoining = undefined;
  }

  #onDisconnect(cause: Refusal): void {
    this.#current.loseConnection();
    const lost = new Refusal("connectionLost", cause.detail);
    this.#requests.suspend(lost);
    this.#calls.suspend(lost);
    this.emit("disconnect", cause);
  }

  #onEnd(cause: Refusal): void {
    this.#requests.end(cause);
    this.#calls.end(cause);
    this.#current.drop(cause);
    this.#endRejoin();
    this.#loggedIn.reject(cause);
    this.emit("end", cause);
  }

  #onMessage(message: ServerMessage): void {
    const which = message.which();
    const part = roomParts[which];
    const current = this.#current;
    if (part) current.onRoomData(part, message[part]);
    else if (which === ServerMessage.ACK) current.onAck(message.ack);
    else if (which === ServerMessage.MESSAGE) this.#onGameMessage(message.message);
    else if (which === ServerMessage.ANSWER) this.#onAnswer(message.request, message.answer);
    else if (which === ServerMessage.REFUSAL) this.#onRefusal(message.request, message.refusal);
    else if (which === ServerMessage.JOINED) current.onJoined(message.request, message.joined);
    else if (which === ServerMessage.LEFT) this.#onLeft(message.request, message.left.reason);
    else if (which === ServerMessage.REWARD) this.#onReward(message.reward);
    else if (which === ServerMessage.CHAT) this.emit("chat", readChat(message.chat));
    else if (which === ServerMessage.SETTLEMENT) this.#onSettlement(plain(message.settlement));
    else if (which === ServerMessage.ANNOUNCEMENT) this.emit("announcement", message.announcement);
    else if (which === ServerMessage.ROOMS) {
      this.#requests.resolve(message.request, plain(message.rooms));
    }
  }

  #onGameMessage({ room, name, value }: wire.RoomMessage): void {
    const message = decodeValue(bytesOf(value));
    if (room === 0n) this.emit("message", name, message);
    else this.#current.onMessage(Number(room), name, message);
  }

  #onAnswer(request: number, { input, value, refusal }: wire.Answer): void {
    const result = refusal ? new Refusal(refusal) : decodeValue(bytesOf(value));
    if (input === 0) this.#calls.settle(request, result);
    else this.#current.onResult(input, result);
  }

  #onRefusal(request: number, { reason, input }: wire.Refusal): void {
    const refusal = new Refusal(reason);
    if (request === 0) {
      this.#current.onResult(input, refusal);
    } else {
      this.#requests.reject(request, refusal);
      this.#calls.settle(request, refusal);
    }
  }

  #onLeft(request: number, reason: string): void {
    this.#current.flushLastEvents();
    this.#current.drop(new Refusal(reason));
    this.#endRejoin();
    this.#requests.resolve(request);
  }

  #onReward(reward: wire.Reward): void {
    this.profile = readProfile(reward.profile);
    this.emit("reward", { items: plain(reward.items), profile: this.profile });
  }

  /**
   * A resume between a settlement and its `left` brings the settlement again, so repeats are
   * dropped.
   */
  #onSettlement(settlement: Settlement): void {
    if (settlement.room === this.#lastSettledRoom) return;
    this.#lastSettledRoom = settlement.room;
    this.#current.flushLastEvents();
    this.emit("settlement", settlement);
  }
}

function writeName(out: wire.RoomName, name: string, { blueprint }: JoinOptions): void {
  out.name = name;
  if (blueprint) out.blueprint = blueprint;
}
