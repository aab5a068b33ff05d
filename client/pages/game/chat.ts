import type { Client } from "troupe-client";
import { type Child, h, submitting } from "../common/dom.js";
import { attempt } from "./words.js";

const keptLines = 100;

/** It lasts for the login, so its lines stay through a portal. */
export class ChatBox {
  readonly #lines = h("div.lines", { role: "log" });
  readonly #input = h("input.grow", {
    "aria-label": "Chat",
    placeholder: "Press Enter to chat",
    maxlength: 200,
    autocomplete: "off",
  });
  readonly #whisper = h("option", { value: "whisper", hidden: true });
  readonly #channel = h(
    "select",
    { "aria-label": "Channel", hidden: true, onchange: () => this.focus() },
    h("option", { value: "room" }, "Here"),
    h("option", { value: "world" }, "World"),
    this.#whisper,
  );
  #confidant = "";
  readonly element: HTMLElement;

  constructor(private readonly client: Client) {
    const onsubmit = submitting(() => {
      const text = this.#input.value.trim();
      if (text) attempt(this.#send(text));
      this.#input.value = "";
      this.#input.blur();
    });
    const entry = h("div.line", {}, this.#channel, this.#input);
    this.element = h("form.glass.chat", { onsubmit }, this.#lines, entry);
    this.#input.addEventListener("keydown", ({ key }) => key === "Escape" && this.#input.blur());
    client.on("chat", ({ name, text }) => this.#addSpeech("room", "", name, text));
    client.on("message", (channel, message: { from?: unknown; text?: unknown } | null) => {
      const { from, text } = message ?? {};
      if (typeof from !== "string" || typeof text !== "string") return;
      if (channel === "world") this.#addSpeech(channel, "[World] ", from, text);
      else if (channel === "whisper") this.#addSpeech(channel, "From ", from, text);
    });
  }

  focus(): void {
    this.#input.focus();
  }

  /** For a game that has the sample's chat service. */
  offerChannels(): void {
    this.#channel.hidden = false;
  }

  whisperTo(name: string): void {
    if (this.#channel.hidden || name === this.client.account) return;
    this.#confidant = name;
    Object.assign(this.#whisper, { textContent: `To ${name}`, hidden: false, selected: true });
    this.focus();
  }

  note(text: string, kind: "reward" | "announcement" | "death"): void {
    this.#add(h(`p.${kind}`, {}, text));
  }

  async #send(text: string): Promise<void> {
    const [channel, to] = [this.#channel.value, this.#confidant];
    if (channel === "room") await this.client.room?.say(text);
    else if (channel === "world") await this.client.call("chat", "world", text);
    else {
      await this.client.call("chat", "whisper", { to, text });
      this.#addSpeech(channel, "To ", to, text);
    }
  }

  #addSpeech(channel: string, prefix: Child, name: string, text: string): void {
    const speaker = h("bdi", { onclick: () => this.whisperTo(name) }, name);
    this.#add(h(`p.${channel}-line`, {}, prefix, speaker, " ", h("span", {}, text)));
  }

  // The newest line is first, and the style reverses them, which keeps the end in view.
  #add(line: HTMLElement): void {
    this.#lines.prepend(line);
    if (this.#lines.children.length > keptLines) this.#lines.lastChild?.remove();
  }
}
