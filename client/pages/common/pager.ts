import { type Child, h } from "./dom.js";

/** Pages through a list of rooms, which the server gives by rising id. */
export class Pager {
  #starts: number[] = [];

  /** The id after which the current page begins. */
  get after(): number {
    return this.#starts.at(-1) ?? 0;
  }

  reset(): void {
    this.#starts = [];
  }

  buttons(page: { rooms: readonly { id: number }[]; more: boolean }, reload: () => void): Child {
    const button = (label: string, isPossible: boolean, turn: () => void) => {
      const onclick = () => {
        turn();
        reload();
      };
      return h("button.small", { onclick, disabled: !isPossible }, label);
    };
    const last = page.rooms.at(-1)?.id ?? 0;
    return (
      (page.more || this.after > 0) &&
      h(
        "div.line.pager",
        {},
        button("Previous", this.after > 0, () => this.#starts.pop()),
        button("Next", page.more, () => last > this.after && this.#starts.push(last)),
      )
    );
  }
}
