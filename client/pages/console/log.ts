import { h } from "../common/dom.js";
import type { Screen } from "../common/screen.js";
import { row } from "../common/widgets.js";
import type { LogEntry } from "./api-types.js";
import type { Api } from "./api.js";
import { escapeDirection, moment } from "./format.js";
import { PagedList } from "./paged-list.js";

const sources = { "": "Everything", operators: "Operators' actions", cluster: "Cluster's events" };

export function logScreen(api: Api): Screen {
  return (closed) => {
    const list = new PagedList(closed);
    const filters = [
      list.input("search", "Search the log"),
      list.select("source", "Show", ...Object.entries(sources)),
    ];
    const entries = list.show({
      load: (query, before) => api.log({ source: "all", ...query, before }),
      itemsOf: (page) => page.entries,
      keyOf: (entry) => entry.id,
      headings: ["What", "When", "By"],
      rowOf: entryRow,
      whenEmpty: "No entry matches.",
    });
    const heading = h("div.line.heading", {}, h("h1.grow", {}, "Log"), filters);
    return h("div.stack.page.log", {}, heading, entries);
  };
}

function entryRow({ id, at, from, text, failure }: LogEntry): HTMLElement {
  const sentence = h(failure ? "p.prose.error" : "p.prose", {}, escapeDirection(text));
  return row(id, sentence, moment(at), from ?? h("span.muted", {}, "the cluster"));
}
