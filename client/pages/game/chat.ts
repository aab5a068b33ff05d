import { type Client, Refusal } from "troupe-client";
import { type Child, h, submitting } from "../common/dom.js";
import { waitFor } from "./waits.js";
import { displayNameOf, explain } from "./feedback.js";

const keptLines = 100;
/** The limit in conf/content/scripts/services/chat.lua. */
const serviceCharacters = 200;
/** The length is shown once a line reaches this fraction of its limit. */
const countedFrom = 0.8;

/** The chat panel. There is one for the whole login, so its lines survive a portal. */
export class ChatBox {
  readonly #lines = h("div.lines", { role: "log" });
  readonly #input = h("input.grow", {
    "aria-label": "Chat",
    placeholder: "Chat…",
    autocomplete: "off",
    enterkeyhint: "send",
    oninput: () => this.#showLength(),
  });
  readonly #remark = h("p.remark", { role: "alert" });
  readonly #whisper = h("option", { value: "whisper", hidden: true });
  readonly #channel = h(
    "select",
    { "aria-label": "Channel", hidden: true, onchange: () => this.#changeChannel() },
    h("option", { value: "room" }, "Here"),
    h("option", { value: "world" }, "World"),
    this.#whisper,
  );
  #whisperTarget = { name: "", displayName: "" };
  readonly element: HTMLElement;

  constructor(private readonly client: Client) {
    const onsubmit = submitting(() => void this.#submit());
    const entry = h("div.line", {}, this.#channel, this.#input, h("button.send", {}, "Send"));
    this.element = h("form.glass.chat", { onsubmit }, this.#lines, this.#remark, entry);
    this.#input.addEventListener("keydown", ({ key }) => key === "Escape" && this.#input.blur());
    client.on("chat", ({ name, displayName, text }) =>
      this.#addSpeech("room", "", name, displayName, text),
    );
    client.on("message", (channel, message: Record<string, unknown> | null) => {
      const { from, display_name, text } = message ?? {};
      if (typeof from !== "string" || typeof text !== "string") return;
      const shown = typeof display_name === "string" ? display_name : from;
      if (channel === "world") this.#addSpeech(channel, "[World] ", from, shown, text);
      else if (channel === "whisper") this.#addSpeech(channel, "From ", from, shown, text);
    });
  }

  focus(): void {
    this.#input.focus();
  }

  /** Offers the world and whisper channels. They need the sample game's chat service. */
  offerChannels(): void {
    this.#channel.hidden = false;
  }

  whisperTo(name: string, displayName = displayNameOf(this.client, name)): void {
    if (this.#channel.hidden || name === this.client.account) return;
    this.#whisperTarget = { name, displayName };
    const textContent = `To ${displayName}`;
    Object.assign(this.#whisper, { textContent, hidden: false, selected: true });
    this.#changeChannel();
  }

  note(text: string, kind: "reward" | "announcement" | "death" | "hint"): void {
    this.#add(h(`p.${kind}`, {}, text));
  }

  #changeChannel(): void {
    this.#showLength();
    this.focus();
  }

  /** Counts as the server does: bytes in a room, and characters in the chat service. */
  #showLength(): { isTooLong: boolean } {
    const text = this.#input.value.trim();
    const [length, limit, unit] =
      this.#channel.value === "room"
        ? [new TextEncoder().encode(text).length, this.client.maxChatBytes, "bytes"]
        : [Array.from(text).length, serviceCharacters, "characters"];
    const [count, isTooLong] = [`${length} of ${limit} ${unit}`, length > limit];
    if (isTooLong) this.#showRemark(`Too long: ${count}`, "error");
    else this.#showRemark(length >= limit * countedFrom ? count : "", "muted");
    return { isTooLong };
  }

  #showRemark(text: string, tone: "error" | "muted"): void {
    Object.assign(this.#remark, { textContent: text, className: `remark ${tone}` });
  }

  /** The line stays in the box until the server has taken it. */
  async #submit(): Promise<void> {
    const input = this.#input;
    if (input.readOnly || this.#showLength().isTooLong) return;
    this.element.querySelector<HTMLElement>(":focus")?.blur();
    const text = input.value.trim();
    input.readOnly = true;
    try {
      if (text) await waitFor(this.#send(text));
      input.value = "";
      this.#showLength();
    } catch (error) {
      const mayBeSent = error instanceof Refusal && error.reason === "answerLost";
      this.#showRemark(mayBeSent ? explain(error) : `Not sent. ${explain(error)}`, "error");
    }
    input.readOnly = false;
  }

  async #send(text: string): Promise<void> {
    const [channel, to] = [this.#channel.value, this.#whisperTarget];
    if (channel === "room") {
      if (!this.client.room) throw new Refusal("notInRoom");
      await this.client.room.say(text);
    } else if (channel === "world") await this.client.call("chat", "world", text);
    else {
      await this.client.call("chat", "whisper", { to: to.name, text });
      this.#addSpeech(channel, "To ", to.name, to.displayName, text);
    }
  }

  #addSpeech(
    channel: string,
    prefix: Child,
    name: string,
    displayName: string,
    text: string,
  ): void {
    const speaker = h("bdi", { onclick: () => this.whisperTo(name, displayName) }, displayName);
    this.#add(h(`p.${channel}-line`, {}, prefix, speaker, " ", h("span", {}, text)));
  }

  // The newest line is first, and the style reverses them, which keeps the end in view.
  #add(line: HTMLElement): void {
    this.#lines.prepend(line);
    if (this.#lines.children.length > keptLines) this.#lines.lastChild?.remove();
  }
}
