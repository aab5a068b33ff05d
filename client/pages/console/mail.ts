import { h, patch } from "../common/dom.js";
import type { Screen } from "../common/screen.js";
import { count, plural, row } from "../common/widgets.js";
import type { Inbox } from "./api-types.js";
import type { Api } from "./api.js";
import { age, roomLink, serviceLink, size } from "./format.js";
import { labelledTable, listing } from "./listing.js";

const limit = 100;
const headings = ["For", "Items", "Size", "Oldest"];

export function mailScreen(api: Api): Screen {
  return (closed) => {
    const summary = h("p.muted");
    const { element } = listing(
      closed,
      () => api.mail(limit),
      ({ items, inboxes }) => {
        patch(summary, `${plural(items, "item")} in all, calls too`);
        return [
          labelledTable(headings, inboxes.map(inboxRow), "No mail is waiting."),
          inboxes.length === limit && h("p.empty", {}, `These are the ${limit} fullest inboxes.`),
        ];
      },
    );
    const heading = h("div", {}, h("h1", {}, "Waiting mail"), summary);
    return h("div.stack.page", {}, heading, h("section.panel.listing", {}, element));
  };
}

function inboxRow({ address, room, items, bytes, oldest_ms: oldest }: Inbox): HTMLElement {
  const link = address === String(room) ? roomLink(room, `Room ${room}`) : serviceLink(address);
  return row(room, link, count(items), size(bytes), age(oldest));
}
