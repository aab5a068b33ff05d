import { type Child, h, patch } from "../common/dom.js";
import { poll } from "../common/screen.js";
import { messageOf } from "./api.js";

const refreshMs = 1000;
const typingPauseMs = 150;

/** An element that keeps showing the server's latest answer, or why there is none. */
export function listing<Data>(
  closed: AbortSignal,
  load: () => Promise<Data>,
  render: (data: Data) => Child,
): { element: HTMLElement; reload: () => void } {
  const element = h("section.panel.listing", {}, h("p.empty", {}, "Loading…"));
  const reload = poll(closed, refreshMs, {
    load,
    show: (data) => patch(element, render(data)),
    fail: (error) => patch(element, h("p.empty.error", {}, messageOf(error))),
  });
  return { element, reload };
}

/** The server searches, so `search` is called only when the typing pauses. */
export function searchField(placeholder: string, search: () => void): HTMLInputElement {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(search, typingPauseMs);
  };
  return h("input.search", { type: "search", placeholder, "aria-label": placeholder, oninput });
}
