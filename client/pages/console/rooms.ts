import { h, patch } from "../common/dom.js";
import { Pager } from "../common/pager.js";
import type { Screen } from "../common/screen.js";
import { count, meter, row, table } from "../common/widgets.js";
import { closeButton, moveButton } from "./actions.js";
import type { RoomRow } from "./api.js";
import type { Cluster } from "./cluster.js";
import { load, nodeName, roomLink, serviceLink } from "./format.js";
import { listing, searchField } from "./listing.js";

const pageSize = 50;
const headings = ["Id", "Name", "Blueprint", "Node", "Players", "Load", ""];

export function roomsScreen(cluster: Cluster, onlyNode: string): Screen {
  return (closed) => {
    const pager = new Pager(0);
    const startOver = () => {
      pager.reset();
      list.reload();
    };
    const search = searchField("Search by name or id", startOver);
    const node = h("select", { "aria-label": "Node", onchange: startOver });
    cluster.watch(closed, () => {
      const option = (name: string) =>
        h("option", { value: name, "data-key": name }, name || "All nodes");
      const chosen = node.options.length > 0 ? node.value : onlyNode;
      const names = new Set(["", ...cluster.status.nodes.map(({ name }) => name), chosen]);
      patch(node, [...names].map(option));
      node.value = chosen;
    });

    const query = () => ({ search: search.value.trim(), node: node.value, after: pager.after });
    const list = listing(
      closed,
      () => cluster.api.rooms({ ...query(), limit: pageSize }),
      (page) => [
        table(
          headings,
          page.rooms.map((room) => roomRow(cluster, room)),
          "No room matches.",
        ),
        pager.buttons(page.rooms.at(-1)?.id, page.more, () => list.reload()),
      ],
    );
    const heading = h("div.line", {}, h("h1.grow", {}, "Rooms"), search, node);
    return h("div.stack.page", {}, heading, list.element);
  };
}

function roomRow(cluster: Cluster, room: RoomRow): HTMLElement {
  const { id, name, blueprint, players, capacity } = room;
  return row(
    id,
    h("span.muted", {}, id),
    room.service ? serviceLink(name) : roomLink(id, name),
    h(
      "div.line",
      {},
      blueprint,
      room.private && h("span.tag", {}, room.service ? "service" : "private"),
    ),
    nodeName(cluster, room.node),
    !room.service &&
      h(
        "div.seats",
        {},
        meter("seated", players, capacity),
        `${count(players)} / ${count(capacity)}`,
      ),
    load(room.load_us),
    h("div.line", {}, moveButton(cluster, room), closeButton(cluster.api, room)),
  );
}
