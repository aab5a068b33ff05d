import { type Child, h } from "./dom.js";

/** Pages through a list that the server gives in the order of its keys. */
export class Pager<Key> {
  /** `first` sorts before every key. `starts` has the starting key of each page after the first. */
  constructor(
    private readonly first: Key,
    public starts: Key[] = [],
  ) {}

  /** The key after which the current page begins. */
  get after(): Key {
    return this.starts.at(-1) ?? this.first;
  }

  reset(): void {
    this.starts = [];
  }

  /** `last` is the last key of the page that shows. */
  buttons(last: Key | undefined, hasMore: boolean, reload: () => void): Child {
    const button = (label: string, isPossible: boolean, turn: () => void) => {
      const onclick = () => {
        turn();
        reload();
      };
      return h("button.small", { onclick, disabled: !isPossible }, label);
    };
    const next = () => last !== undefined && last !== this.after && this.starts.push(last);
    const hasEarlier = this.starts.length > 0;
    return (
      (hasMore || hasEarlier) &&
      h(
        "div.line.pager",
        {},
        button("Previous", hasEarlier, () => this.starts.pop()),
        button("Next", hasMore, next),
      )
    );
  }
}
