import { type Child, h, patch } from "../common/dom.js";
import { poll } from "../common/screen.js";
import { table } from "../common/widgets.js";
import { messageOf } from "./api.js";
import { actions } from "./confirm.js";

/** A list that is slow to load, such as a search among a million players, is loaded less often. */
const pauseAfter = (tookMs: number) => Math.min(Math.max(1000, tookMs * 10), 5000);

/**
 * An element that keeps showing the server's latest answer, and marks it as old after a failure.
 * Call `reload` when a different list is wanted. The old list is dimmed until the new one arrives.
 */
export function listing<Data>(
  closed: AbortSignal,
  load: () => Promise<Data>,
  render: (data: Data) => Child,
): { element: HTMLElement; reload: () => void } {
  const [problem, body] = [h("p.empty", {}, "Loading…"), h("div")];
  const refresh = poll(closed, pauseAfter, {
    load,
    show: (data) => {
      problem.hidden = true;
      body.className = "";
      patch(body, render(data));
    },
    fail: (error) => {
      problem.hidden = false;
      body.className = "old";
      patch(problem, h("span.error", {}, messageOf(error)));
    },
  });
  actions.addEventListener("done", refresh, { signal: closed });
  const reload = () => {
    body.classList.add("loading");
    refresh();
  };
  return { element: h("div", {}, problem, body), reload };
}

/** A table whose cells carry their headings, for a narrow screen to show beside them. */
export function labelledTable(headings: string[], rows: HTMLElement[], whenEmpty: string): Child {
  for (const { children } of rows) {
    headings.forEach((heading, index) => children[index]?.setAttribute("data-label", heading));
  }
  return table(headings, rows, whenEmpty);
}
