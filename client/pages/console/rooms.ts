import { h, patch } from "../common/dom.js";
import type { Screen } from "../common/screen.js";
import { count, meter, row } from "../common/widgets.js";
import { closeButton, moveButton } from "./actions.js";
import type { RoomRow } from "./api-types.js";
import type { Cluster } from "./cluster.js";
import { load, ownerName, roomLink, serviceLink } from "./format.js";
import { PagedList } from "./paged-list.js";

export function roomsScreen(cluster: Cluster): Screen {
  return (closed) => {
    const list = new PagedList(closed);
    const [search, node] = [
      list.input("search", "Search by name or id"),
      list.select("node", "Node"),
    ];
    cluster.watch(closed, () => {
      const option = (name: string) =>
        h("option", { value: name, "data-key": name }, name || "All nodes");
      const names = new Set(["", ...cluster.nodes.map(({ name }) => name), list.filter("node")]);
      patch(node, [...names].map(option));
      node.value = list.filter("node");
    });
    const rooms = list.show({
      load: (query, after) => cluster.api.rooms({ ...query, after }),
      itemsOf: (page) => page.rooms,
      keyOf: (room) => room.id,
      headings: ["Name", "Id", "Blueprint", "Node", "Players", "Load", ""],
      rowOf: (room) => roomRow(cluster, room),
      whenEmpty: "No room matches.",
    });
    const heading = h("div.line.heading", {}, h("h1.grow", {}, "Rooms"), search, node);
    return h("div.stack.page", {}, heading, rooms);
  };
}

function roomRow(cluster: Cluster, room: RoomRow): HTMLElement {
  const { id, name, blueprint, players, capacity } = room;
  return row(
    id,
    room.service ? serviceLink(name) : roomLink(id, name),
    h("span.muted", {}, id),
    h(
      "div.line",
      {},
      blueprint,
      room.private && h("span.tag", {}, room.service ? "service" : "private"),
    ),
    ownerName(cluster, room.node),
    !room.service &&
      h(
        "div.seats",
        {},
        meter("seated", players, capacity),
        h("a", { href: `#players?room=${id}` }, `${count(players)} / ${count(capacity)}`),
      ),
    load(room.load_us),
    h("div.line", {}, moveButton(cluster, room), closeButton(cluster.api, room)),
  );
}
