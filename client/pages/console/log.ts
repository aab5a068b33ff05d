import { h } from "../common/dom.js";
import type { Screen } from "../common/screen.js";
import { row, table } from "../common/widgets.js";
import type { Action, Api } from "./api.js";
import { listing } from "./listing.js";

const limit = 200;
const headings = ["When", "From", "Action", "Result"];

export function logScreen(api: Api): Screen {
  return (closed) => {
    const { element } = listing(
      closed,
      () => api.log(limit),
      ({ actions }) =>
        table(headings, actions.map(actionRow), "No operator has done anything yet."),
    );
    return h("div.stack.page", {}, h("h1", {}, "Action log"), element);
  };
}

function actionRow({ at, from, action, status }: Action): HTMLElement {
  const result =
    status < 400 ? h("span.tag.good", {}, "done") : h("span.tag.bad", {}, `failed, ${status}`);
  return row(at, new Date(at).toLocaleString(), from, h("code", {}, action), result);
}
