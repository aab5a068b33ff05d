import type { Client } from "troupe-client";
import { h, submitting } from "../common/dom.js";
import { attempt } from "./words.js";

const keptLines = 100;

/** It lasts for the login, so its lines stay through a portal. */
export class ChatBox {
  readonly #lines = h("div.lines", { role: "log" });
  readonly #input = h("input", {
    "aria-label": "Chat",
    placeholder: "Press Enter to chat",
    maxlength: 200,
    autocomplete: "off",
  });
  readonly element: HTMLElement;

  constructor(client: Client) {
    const onsubmit = submitting(() => {
      const text = this.#input.value.trim();
      if (text && client.room) attempt(client.room.say(text));
      this.#input.value = "";
      this.#input.blur();
    });
    this.element = h("form.glass.chat", { onsubmit }, this.#lines, this.#input);
    this.#input.addEventListener("keydown", ({ key }) => key === "Escape" && this.#input.blur());
    client.on("chat", ({ name, text }) => {
      this.#add(h("p", {}, h("bdi", {}, name), " ", h("span", {}, text)));
    });
  }

  focus(): void {
    this.#input.focus();
  }

  note(text: string, kind: "reward" | "announcement" | "death"): void {
    this.#add(h(`p.${kind}`, {}, text));
  }

  // The newest line is first, and the style reverses them, which keeps the end in view.
  #add(line: HTMLElement): void {
    this.#lines.prepend(line);
    if (this.#lines.children.length > keptLines) this.#lines.lastChild?.remove();
  }
}
