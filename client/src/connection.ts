import { type Dial, Dialer, closeSocket } from "./dialer.js";
import { type Gateway, Gateways } from "./gateways.js";
import { protocolVersion } from "./generated/constants.js";
import {
  type ClientMessage,
  type Goodbye,
  type Login,
  ServerMessage,
  type Welcome,
} from "./generated/protocol.js";
import { KeptScenes, UnknownScene } from "./kept-scenes.js";
import type { Address } from "./messages.js";
import { PollTimer } from "./poll-timer.js";
import { Refusal } from "./refusal.js";
import { Decoder, encode, plain } from "./wire.js";

/** A guest's name, if the server allows guests, or a login token. */
export type Credentials = { guest: string } | { token: string };

export interface ConnectionOptions {
  /** One or more gateways, such as "ws://127.0.0.1:7701". */
  url: string | readonly string[];
  /** Whether the client may also resume on the gateways that the server names. True by default. */
  discover?: boolean;
  /** How long to keep trying to resume. 30 seconds by default. */
  patienceMs?: number;
}

/** What a `Connection` asks of its client and tells it. */
export interface ConnectionListener {
  /** Returns the room that the player was last in, or 0. */
  roomId(): number;
  onWelcome(welcome: Welcome): void;
  onMessage(message: ServerMessage): void;
  /** All the bytes that have arrived are read. */
  onRead(): void;
  /** The socket is lost, and the connection will try to resume. */
  onDisconnect(cause: Refusal): void;
  /** The login is over, or could not be made. */
  onEnd(cause: Refusal): void;
}

const loginTimeoutMs = 5000;
const pingIntervalMs = 1000;
const pingTimeoutMs = 3000;
const defaultPatienceMs = 30_000;
/** A first login that no node answers gives up sooner, because its address may be wrong. */
const firstLoginPatienceMs = 3000;
/** After these goodbyes the client backs off, because a quick retry would add to the load. */
const busyReasons = ["busy", "issuerUnavailable"];
/** Used if the node does not send its limit. */
const defaultMaxMessageBytes = 4096;

/**
 * Keeps one login connected. When its gateway fails, it opens a socket to another and resumes
 * there.
 */
export class Connection {
  state: "connecting" | "online" | "ended" = "connecting";
  /** The last round trip to the gateway. */
  latencyMs = 0;
  /** The gateway disconnects a client that sends a longer message. */
  maxMessageBytes = defaultMaxMessageBytes;

  readonly #gateways: Gateways;
  readonly #dialer: Dialer;
  readonly #scenes = new KeptScenes();
  /** All the times below are on this timer's clock. */
  readonly #timer = new PollTimer(() => this.#keepAlive());
  /**
   * The socket that sent the login. Only one at a time may, since a newer login replaces an older.
   */
  #active?: Dial;
  #resumeKey?: { account: string; secret: Uint8Array };
  #lastLeft = 0n;
  #lastRequest = 0;
  #wasAnswered = false;
  /** The last reason why the client is offline. It is reported if the client gives up. */
  #lastFailure?: Refusal;
  #offlineSince = 0;
  #loginSentAt = 0;
  #heardAt = 0;
  #pingedAt = -Infinity;
  #awaitsPong = false;

  constructor(
    Socket: typeof WebSocket,
    private readonly options: ConnectionOptions & Credentials,
    private readonly listener: ConnectionListener,
  ) {
    this.#gateways = new Gateways(options.url);
    this.#dialer = new Dialer(Socket, this.#gateways, {
      onOpen: () => this.#connect(),
      onFailure: (gateway, why) => {
        gateway.fail(this.#timer.now());
        // Keep a node's own reason, which says more than an address that does not answer.
        if (!this.#lastFailure || !this.#wasAnswered)
          this.#lastFailure = this.#refusalFor(gateway, why);
        this.#connect();
      },
    });
    this.#dialer.dialIfDue(0);
    this.#timer.start();
  }

  send(message: Uint8Array): void {
    this.#active?.socket.send(message);
  }

  nextRequest(): number {
    return ++this.#lastRequest;
  }

  /** Sends a request, and returns the number that its answer will carry. */
  sendRequest(fill: (message: ClientMessage) => void): number {
    const request = this.nextRequest();
    this.send(
      encode((message) => {
        message.request = request;
        fill(message);
      }),
    );
    return request;
  }

  end(cause: Refusal): void {
    if (this.state === "ended") return;
    this.state = "ended";
    this.#timer.stop();
    this.#dialer.stop();
    this.#closeActive();
    this.listener.onEnd(cause);
  }

  /** While offline: logs in on an open socket, or gives up, or dials the next gateway. */
  #connect(): void {
    if (this.state !== "connecting" || this.#active) return;
    const open = this.#dialer.takeOpen();
    if (open) this.#logIn(open);
    else if (this.#lastFailure && this.#isOutOfPatience()) this.end(this.#lastFailure);
    else this.#dialer.dialIfDue(this.#timer.now());
  }

  #isOutOfPatience(): boolean {
    const offlineMs = this.#timer.now() - this.#offlineSince;
    if (offlineMs >= (this.options.patienceMs ?? defaultPatienceMs)) return true;
    return !this.#wasAnswered && offlineMs >= firstLoginPatienceMs && this.#gateways.haveAllFailed;
  }

  #closeActive(): void {
    if (this.#active) closeSocket(this.#active.socket);
    this.#active = undefined;
  }

  #logIn(dial: Dial): void {
    const decoder = new Decoder();
    this.#active = dial;
    this.#loginSentAt = this.#timer.now();
    dial.socket.onmessage = ({ data }) => this.#read(dial, decoder, data as ArrayBuffer);
    dial.socket.onclose = () => this.#dropSocket(dial, "the connection closed");
    this.sendRequest((message) => this.#writeLogin(message._initLogin()));
  }

  #writeLogin(login: Login): void {
    login.version = protocolVersion;
    login.keepsScenes = true;
    const ids = this.#scenes.startConnection();
    const list = login._initKeptScenes(ids.length);
    ids.forEach((id, index) => list.set(index, id));
    if (this.#resumeKey) {
      const { account, secret } = this.#resumeKey;
      const resume = login._initResume();
      resume.account = account;
      resume._initSecret(secret.length).copyBuffer(secret);
      resume.room = BigInt(this.listener.roomId());
      resume.lastLeft = this.#lastLeft;
    } else if ("token" in this.options) {
      login.token = this.options.token;
    } else {
      login.guest = this.options.guest;
    }
  }

  #read(dial: Dial, decoder: Decoder, bytes: ArrayBuffer): void {
    this.#heardAt = this.#timer.now();
    this.#wasAnswered = true;
    try {
      for (const message of decoder.feed(new Uint8Array(bytes))) {
        this.#receive(dial, this.#scenes.expand(message));
        if (this.#active !== dial) return;
      }
    } catch (error) {
      if (error instanceof UnknownScene) this.#dropSocket(dial, error.message);
      else this.end(new Refusal("unreadable", `${dial.gateway.url}: ${String(error)}`));
      return;
    }
    this.listener.onRead();
    // A browser slows the timers of a hidden page, but still delivers its messages.
    this.#keepAlive();
  }

  #receive(dial: Dial, message: ServerMessage): void {
    const which = message.which();
    if (which === ServerMessage.PONG) {
      this.#awaitsPong = false;
      this.latencyMs = this.#timer.now() - this.#pingedAt;
    } else if (which === ServerMessage.WELCOME) {
      this.#onWelcome(dial, message.welcome);
    } else if (which === ServerMessage.GOODBYE) {
      this.#onGoodbye(dial, message.goodbye);
    } else {
      if (which === ServerMessage.LEFT) this.#lastLeft = message.left.room;
      this.listener.onMessage(message);
    }
  }

  #onWelcome({ gateway }: Dial, welcome: Welcome): void {
    this.state = "online";
    this.#resumeKey = { account: welcome.account, secret: plain(welcome.resumeSecret) };
    this.maxMessageBytes = welcome.maxMessageBytes || defaultMaxMessageBytes;
    this.#awaitsPong = false;
    this.#dialer.stop();
    this.#gateways.onWelcome(gateway);
    this.#learnGateways(plain(welcome.gateways), gateway);
    this.listener.onWelcome(welcome);
  }

  #onGoodbye(dial: Dial, goodbye: Goodbye): void {
    const cause = new Refusal(goodbye.reason, goodbye.detail);
    this.#gateways.preferred ??= dial.gateway;
    this.#learnGateways(plain(goodbye.gateways), dial.gateway);
    if (goodbye.resumable) this.#reconnect(dial, cause);
    else this.end(cause);
  }

  #learnGateways(addresses: readonly Address[], from: Gateway): void {
    if (this.options.discover ?? true) this.#gateways.learn(addresses, from);
  }

  /** Checks the timeouts, and sends a ping when one is due. */
  #keepAlive(): void {
    const [now, dial] = [this.#timer.now(), this.#active];
    if (!dial) {
      this.#dialer.giveUpOldDials(now);
      this.#connect();
    } else if (this.state === "connecting") {
      if (now - this.#loginSentAt >= loginTimeoutMs)
        this.#dropSocket(dial, "no answer to the login");
    } else if (this.#awaitsPong) {
      const silentMs = now - Math.max(this.#pingedAt, this.#heardAt);
      if (silentMs >= pingTimeoutMs) this.#dropSocket(dial, "no answer to a ping");
    } else if (now - this.#pingedAt >= pingIntervalMs) {
      this.#pingedAt = now;
      this.#awaitsPong = true;
      this.sendRequest((message) => (message.ping = true));
    }
  }

  #refusalFor(gateway: Gateway, why: string): Refusal {
    const reason = this.#wasAnswered ? "connectionLost" : "unreachable";
    return new Refusal(reason, `${gateway.url}: ${why}`);
  }

  #dropSocket(dial: Dial, why: string): void {
    this.#reconnect(dial, this.#refusalFor(dial.gateway, why));
  }

  #reconnect({ gateway }: Dial, cause: Refusal): void {
    if (this.state === "ended") return;
    const [now, wasOnline] = [this.#timer.now(), this.state === "online"];
    if (wasOnline) {
      this.#offlineSince = now;
      this.#gateways.onLoss(gateway, now);
    } else {
      gateway.fail(now, busyReasons.includes(cause.reason));
    }
    this.#lastFailure = cause;
    this.state = "connecting";
    this.#closeActive();
    if (wasOnline) this.listener.onDisconnect(cause);
    this.#connect();
  }
}
