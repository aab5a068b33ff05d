import { Gateways } from "./gateways.js";
import {
  type ClientMessage,
  type Goodbye,
  ServerMessage,
  type Welcome,
} from "./generated/protocol.js";
import { protocolVersion } from "./generated/version.js";
import type { Address } from "./messages.js";
import { Refusal } from "./refusal.js";
import { Decoder, encode, plain } from "./wire.js";

export type Credentials = { guest: string } | { token: string };

export interface ConnectionOptions {
  /** One or more gateways, such as "ws://127.0.0.1:7701". */
  url: string | readonly string[];
  /** Whether to resume on the gateways that the server names, too. True by default. */
  discover?: boolean;
  /** How long to keep trying to resume. 30 seconds by default. */
  patienceMs?: number;
}

export interface ConnectionListener {
  /** The room that the player was last in, or 0. */
  roomId(): number;
  onWelcome(welcome: Welcome): void;
  onMessage(message: ServerMessage): void;
  /** All that has arrived is read. */
  onRead(): void;
  /** The connection will try to resume. */
  onDisconnect(cause: Refusal): void;
  /** The login is over, or could not be made. */
  onEnd(cause: Refusal): void;
}

const loginTimeoutMs = 5000;
const pingIntervalMs = 1000;
const pingTimeoutMs = 3000;
const retryPauseMs = 250;
const firstBusyPauseMs = 500;
const longestBusyPauseMs = 8000;
const pulseMs = 100;
/** For a node that does not state its limit. */
const defaultMaxMessageBytes = 4096;

/** One login, over as many sockets as it takes. It notices a dead gateway and resumes on another. */
export class Connection {
  state: "connecting" | "online" | "ended" = "connecting";
  /** The last round trip to the gateway. */
  latencyMs = 0;
  /** The gateway disconnects a client that sends a longer message. */
  maxMessageBytes = defaultMaxMessageBytes;

  readonly #gateways: Gateways;
  readonly #pulse: ReturnType<typeof setInterval>;
  #socket?: WebSocket;
  #login?: { account: string; secret: Uint8Array };
  #lastLeft = 0n;
  #failedTries = 0;
  #wasAnswered = false;
  /** In this round of the gateways. */
  #wasToldBusy = false;
  #busyPauseMs = firstBusyPauseMs;
  #retryAt = 0;
  #lastRequest = 0;
  #triedAt = 0;
  #heardAt = 0;
  #offlineSince = performance.now();
  #pingedAt = 0;
  #awaitsPong = false;

  constructor(
    private readonly Socket: typeof WebSocket,
    private readonly options: ConnectionOptions & Credentials,
    private readonly listener: ConnectionListener,
  ) {
    this.#gateways = new Gateways(options.url);
    this.#dial();
    this.#pulse = setInterval(() => this.#keepAlive(), pulseMs);
  }

  send(message: Uint8Array): void {
    this.#socket?.send(message);
  }

  nextRequest(): number {
    return ++this.#lastRequest;
  }

  /** Returns the number that the answer will carry. */
  ask(compose: (message: ClientMessage) => void): number {
    const request = this.nextRequest();
    this.send(
      encode((message) => {
        message.request = request;
        compose(message);
      }),
    );
    return request;
  }

  end(cause: Refusal): void {
    if (this.state === "ended") return;
    this.state = "ended";
    clearInterval(this.#pulse);
    this.#hangUp();
    this.listener.onEnd(cause);
  }

  #dial(): void {
    const socket = (this.#socket = new this.Socket(this.#gateways.current));
    const decoder = new Decoder();
    this.#triedAt = performance.now();
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#logIn();
    socket.onmessage = (event) => this.#read(decoder, new Uint8Array(event.data as ArrayBuffer));
    socket.onclose = () => this.#giveUpSocket("the connection closed");
    // A close follows every error. Node throws an error that nobody listens for.
    socket.onerror = () => undefined;
  }

  #hangUp(): void {
    const socket = this.#socket;
    this.#socket = undefined;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  #logIn(): void {
    this.ask((message) => {
      const login = message._initLogin();
      login.version = protocolVersion;
      if (this.#login) {
        const { account, secret } = this.#login;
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
    });
  }

  #read(decoder: Decoder, bytes: Uint8Array): void {
    const socket = this.#socket;
    this.#heardAt = performance.now();
    this.#wasAnswered = true;
    try {
      for (const message of decoder.feed(bytes)) {
        this.#receive(message);
        if (this.#socket !== socket) return;
      }
    } catch (error) {
      this.end(new Refusal("unreadable", `${this.#gateways.current}: ${String(error)}`));
      return;
    }
    this.listener.onRead();
    // A browser all but stops the timers of a hidden page, while its messages still arrive.
    this.#keepAlive();
  }

  #receive(message: ServerMessage): void {
    const which = message.which();
    if (which === ServerMessage.PONG) {
      this.#awaitsPong = false;
      this.latencyMs = performance.now() - this.#pingedAt;
    } else if (which === ServerMessage.WELCOME) {
      this.#onWelcome(message.welcome);
    } else if (which === ServerMessage.GOODBYE) {
      this.#onGoodbye(message.goodbye);
    } else {
      if (which === ServerMessage.LEFT) this.#lastLeft = message.left.room;
      this.listener.onMessage(message);
    }
  }

  #onWelcome(welcome: Welcome): void {
    this.state = "online";
    this.#login = { account: welcome.account, secret: plain(welcome.resumeSecret) };
    this.maxMessageBytes = welcome.maxMessageBytes || defaultMaxMessageBytes;
    this.#failedTries = 0;
    this.#wasToldBusy = false;
    this.#busyPauseMs = firstBusyPauseMs;
    this.#awaitsPong = false;
    this.#learn(plain(welcome.gateways));
    this.listener.onWelcome(welcome);
  }

  #onGoodbye(goodbye: Goodbye): void {
    const cause = new Refusal(goodbye.reason, goodbye.detail);
    this.#learn(plain(goodbye.gateways));
    this.#wasToldBusy ||= cause.reason === "busy";
    if (goodbye.resumable) this.#tryElsewhere(cause);
    else this.end(cause);
  }

  #learn(addresses: readonly Address[]): void {
    if (this.options.discover ?? true) this.#gateways.learn(addresses);
  }

  #keepAlive(): void {
    const now = performance.now();
    if (this.state === "connecting") {
      if (!this.#socket) {
        if (now >= this.#retryAt) this.#dial();
      } else if (now - this.#triedAt >= loginTimeoutMs) {
        this.#giveUpSocket("no answer to the login");
      }
    } else if (this.#awaitsPong) {
      const silentMs = now - Math.max(this.#pingedAt, this.#heardAt);
      if (silentMs >= pingTimeoutMs) this.#giveUpSocket("no answer to a ping");
    } else if (now - this.#pingedAt >= pingIntervalMs) {
      this.#pingedAt = now;
      this.#awaitsPong = true;
      this.ask((message) => (message.ping = true));
    }
  }

  #giveUpSocket(why: string): void {
    const detail = `${this.#gateways.current}: ${why}`;
    const noneAnswers = !this.#wasAnswered && this.#failedTries + 1 >= this.#gateways.count;
    if (noneAnswers) this.end(new Refusal("unreachable", detail));
    else this.#tryElsewhere(new Refusal("connectionLost", detail));
  }

  #tryElsewhere(cause: Refusal): void {
    if (this.state === "ended") return;
    const wasOnline = this.state === "online";
    if (wasOnline) this.#offlineSince = performance.now();
    else ++this.#failedTries;
    if (performance.now() - this.#offlineSince >= (this.options.patienceMs ?? 30_000)) {
      this.end(cause);
      return;
    }
    this.state = "connecting";
    this.#hangUp();
    this.#gateways.advance();
    // It goes straight on to the next gateway, and pauses only when all have failed in turn.
    if (wasOnline || this.#failedTries % this.#gateways.count !== 0) this.#dial();
    else this.#retryAt = performance.now() + this.#nextPauseMs();
    if (wasOnline) this.listener.onDisconnect(cause);
  }

  /** After `busy` the pauses double, and are cut at random so that a crowd does not return as one. */
  #nextPauseMs(): number {
    if (!this.#wasToldBusy) return retryPauseMs;
    this.#wasToldBusy = false;
    const longestMs = this.#busyPauseMs;
    this.#busyPauseMs = Math.min(2 * longestMs, longestBusyPauseMs);
    return longestMs * (1 - Math.random() / 2);
  }
}
