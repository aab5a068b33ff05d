// Elements are only ever built from text nodes and attributes, so users' text cannot become markup.

export type Child = Node | string | number | false | undefined | readonly Child[];

const events = ["onclick", "onpointerdown", "oninput", "onchange", "onsubmit"] as const;

type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

/** `h("button.primary", { onclick }, "Play")`. Attributes named `--x` become CSS variables. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  selector: Tag | `${Tag}.${string}`,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag as Tag);
  if (classes.length > 0) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    if (typeof value === "function") Reflect.set(element, name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

function nodesOf(child: Child): Node[] {
  if (child === false || child === undefined) return [];
  if (child instanceof Node) return [child];
  return typeof child === "object" ? child.flatMap(nodesOf) : [new Text(String(child))];
}

/**
 * Updates `parent` to have these children. Matching elements are kept, with their focus and hover.
 */
export function patch(parent: Element, ...children: Child[]): void {
  const [olds, news] = [[...parent.childNodes], nodesOf(children)];
  for (const extra of olds.slice(news.length)) extra.remove();
  news.forEach((fresh, index) => {
    const old = olds[index];
    if (!old) parent.append(fresh);
    else if (old instanceof Text && fresh instanceof Text) {
      if (old.data !== fresh.data) old.data = fresh.data;
    } else if (old instanceof HTMLElement && fresh instanceof HTMLElement && isSame(old, fresh)) {
      patchElement(old, fresh);
    } else old.replaceWith(fresh);
  });
}

/**
 * Elements with different `data-key`s never match, so a click cannot land on another row's button.
 */
function isSame(old: HTMLElement, fresh: HTMLElement): boolean {
  return old.tagName === fresh.tagName && old.dataset.key === fresh.dataset.key;
}

function patchElement(old: HTMLElement, fresh: HTMLElement): void {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The Content-Security-Policy forbids setting the `style` attribute, but allows the `style`
    // object.
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  for (const name of events) Reflect.set(old, name, fresh[name]);
  patch(old, [...fresh.childNodes]);
}

/** Makes a form's submit handler that does not load a new page. */
export function submitting(act: () => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    act();
  };
}

/** Moves `#token=...` from the address into this tab's storage, and returns the stored token. */
export function takeToken(): string | undefined {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    sessionStorage.setItem("token", given);
    history.replaceState(null, "", location.pathname);
  }
  return sessionStorage.getItem("token") ?? undefined;
}
