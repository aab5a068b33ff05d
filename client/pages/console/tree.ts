import { type Child, h, patch } from "../common/dom.js";
import { count } from "../common/widgets.js";

const pageSize = 100;
const longestText = 2000;

/** A value that JavaScript cannot represent, such as 1.0, an integer past 2^53, or raw bytes. */
class Literal {
  constructor(readonly text: string) {}
}

function parse(text: string): unknown {
  return JSON.parse(text, (_key, value: unknown, context?: { source?: string }) => {
    if (typeof value === "number") return new Literal(context?.source ?? String(value));
    const { "[float]": float, "[hex]": hex } = (value ?? {}) as Record<string, string | undefined>;
    if (float !== undefined) return new Literal(float);
    return hex === undefined ? value : new Literal(`bytes ${hex}`);
  });
}

/** Returns undefined unless the value is a table. A list counts from 1, as in Lua. */
function entriesOf(value: unknown): [string, unknown][] | undefined {
  if (Array.isArray(value)) return value.map((item: unknown, index) => [`[${index + 1}]`, item]);
  const isTable = typeof value === "object" && value !== null && !(value instanceof Literal);
  return isTable ? Object.entries(value) : undefined;
}

function leaf(value: unknown): HTMLElement {
  if (value instanceof Literal) return h("span.number", {}, value.text);
  if (typeof value !== "string") return h("span.word", {}, String(value));
  const rest = value.length > longestText && "…";
  return h("span.text", {}, JSON.stringify(value.slice(0, longestText)), rest);
}

/**
 * Shows a game's value as a tree. What the operator has opened stays open when the value changes.
 */
export class Tree {
  readonly element = h("div.tree");
  /**
   * How many entries are shown of each table that the operator has opened or closed, by its path.
   */
  readonly #shown = new Map<string, number>();
  #text = "";
  #value: unknown;

  show(json: string): void {
    if (json === this.#text) return;
    this.#text = json;
    this.#value = parse(json);
    this.#draw();
  }

  #draw(): void {
    const entries = entriesOf(this.#value);
    if (!entries) patch(this.element, leaf(this.#value));
    else if (entries.length === 0) patch(this.element, h("p.muted", {}, "Empty"));
    else patch(this.element, this.#list(entries, []));
  }

  /** Only the first level is open at first. */
  #shownAt(path: string[]): number {
    return this.#shown.get(JSON.stringify(path)) ?? (path.length <= 1 ? pageSize : 0);
  }

  #showing(path: string[], shown: number): () => void {
    return () => {
      this.#shown.set(JSON.stringify(path), shown);
      this.#draw();
    };
  }

  #list(entries: [string, unknown][], path: string[]): Child {
    const shown = this.#shownAt(path);
    const rest = entries.length - shown;
    const onclick = this.#showing(path, shown * 4);
    return h(
      "ul",
      {},
      entries.slice(0, shown).map(([key, value]) => this.#entry(key, value, [...path, key])),
      rest > 0 && h("li", {}, h("button.muted", { onclick }, `and ${count(rest)} more`)),
    );
  }

  #entry(key: string, value: unknown, path: string[]): HTMLElement {
    const entries = entriesOf(value);
    const name = h("span.key", {}, key);
    if (!entries?.length) {
      const text = entries ? h("span.muted", {}, "empty") : leaf(value);
      return h("li", { "data-key": key }, name, " ", text);
    }
    const isOpen = this.#shownAt(path) > 0;
    const toggle = {
      "aria-expanded": `${isOpen}`,
      onclick: this.#showing(path, isOpen ? 0 : pageSize),
    };
    const length = h("span.muted", {}, `(${count(entries.length)})`);
    return h(
      "li",
      { "data-key": key },
      h("button", toggle, name, " ", length),
      isOpen && this.#list(entries, path),
    );
  }
}
