import { type Child, h } from "../../common/dom.js";
import { until } from "../../common/screen.js";
import { onKey } from "../keys.js";

export interface Panel {
  readonly title: string;
  /** The letter that opens and closes it. */
  readonly key: string;
  /**
   * Returns the function that draws the panel. Work that it starts must stop when `closed` aborts.
   */
  open(closed: AbortSignal): () => Child;
}

/** A row of buttons, and the one panel that is open. */
export class Menu {
  #open?: { panel: Panel; draw: () => Child; life: AbortController };

  constructor(
    private readonly panels: readonly Panel[],
    closed: AbortSignal,
  ) {
    until(closed, () => this.close());
    onKey(closed, ({ code, repeat }) => {
      const panel = panels.find(({ key }) => code === `Key${key}`);
      if (panel && !repeat) this.#toggle(panel);
    });
    // This key works in a panel's text fields too.
    window.addEventListener("keydown", ({ code }) => code === "Escape" && this.close(), {
      signal: closed,
    });
  }

  get openTitle(): string | undefined {
    return this.#open?.panel.title;
  }

  close(): void {
    this.#open?.life.abort();
    this.#open = undefined;
  }

  buttons(): HTMLElement {
    const button = (panel: Panel) => {
      const { title, key } = panel;
      const state = { "aria-label": title, "aria-pressed": title === this.openTitle };
      const onclick = () => this.#toggle(panel);
      return h("button.small", { ...state, onclick }, h("kbd", {}, key), title);
    };
    return h("nav.menu", {}, this.panels.map(button));
  }

  sheet(): Child {
    if (!this.#open) return undefined;
    const { title } = this.#open.panel;
    const close = h("button.small", { onclick: () => this.close() }, "Close");
    return h(
      "section.glass.sheet",
      { "aria-label": title, "data-key": title },
      h("div.line", {}, h("h2.grow", {}, title), close),
      h("div.stack", {}, this.#open.draw()),
    );
  }

  #toggle(panel: Panel): void {
    const wasOpen = this.#open?.panel === panel;
    this.close();
    if (wasOpen) return;
    const life = new AbortController();
    this.#open = { panel, draw: panel.open(life.signal), life };
  }
}
