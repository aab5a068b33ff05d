import { type Child, h, patch } from "../common/dom.js";
import { poll, type Screen } from "../common/screen.js";
import { count, figure, plural } from "../common/widgets.js";
import { drainButton } from "./actions.js";
import type { NodeStatus, RoomRow, Status } from "./api.js";
import type { Cluster, Rates } from "./cluster.js";
import { age, load, milliseconds, nodeName, roomLink, traffic } from "./format.js";
import { plot } from "./plot.js";

const roomsPerNode = 8;
const refreshMs = 2000;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export function overviewScreen(cluster: Cluster): Screen {
  return (closed) => {
    const [summary, warnings, nodes] = [h("p.muted"), h("div.stack.warnings"), h("div.nodes")];
    let rooms = new Map<string, RoomRow[]>();

    const panel = (
      title: string,
      key: keyof Rates,
      format: (value: number) => string,
      total = sum,
    ) => {
      const headline = h("b");
      cluster.watch(closed, () => {
        const values = cluster.status.nodes.map((node) =>
          key === "players" ? node.players : cluster.ratesOf(node.name)[key],
        );
        patch(headline, format(total(values)));
      });
      const heading = h("div.figure.large", {}, h("span", {}, title), headline);
      return h("section.panel", {}, heading, plot(cluster, key, format, closed));
    };

    const update = () => {
      const { status } = cluster;
      patch(summary, summarize(status));
      patch(warnings, warningsOf(status));
      patch(
        nodes,
        ...status.nodes.map((node) => nodeCard(cluster, node, rooms.get(node.name) ?? [])),
      );
    };
    cluster.watch(closed, update);

    const roomsOf = async ({ name }: NodeStatus) =>
      [name, (await cluster.api.rooms({ node: name, limit: roomsPerNode })).rooms] as const;
    const showRooms = (entries: (readonly [string, RoomRow[]])[]) => {
      rooms = new Map(entries);
      update();
    };
    poll(closed, refreshMs, {
      load: () => Promise.all(cluster.status.nodes.map(roomsOf)),
      show: showRooms,
      fail: () => showRooms([]),
    });

    const plots = [
      panel("Players in rooms", "players", count),
      panel("Mean tick time, slowest node", "tickMs", milliseconds, (all) => Math.max(0, ...all)),
      panel("Sent to clients", "bytesPerSecond", traffic),
    ];
    const heading = h("div", {}, h("h1", {}, "Cluster"), summary);
    return h("div.stack.page", {}, heading, warnings, h("div.plots", {}, plots), nodes);
  };
}

function summarize({ nodes, content }: Status): string {
  return [
    plural(nodes.length, "node"),
    plural(sum(nodes.map((node) => node.rooms)), "room"),
    plural(sum(nodes.map((node) => node.sessions)), "connection"),
    `content ${content.slice(0, 8)}`,
  ].join(" · ");
}

function warningsOf({ rooms_without_node: waiting, failed_rooms: failed }: Status): Child {
  return [
    waiting > 0 && h("p.warning", {}, `Waiting for a node: ${plural(waiting, "room")}`),
    failed.map(({ id, name, failure }) =>
      h("p.warning", {}, `Room ${id} (${name}) failed: ${failure}`),
    ),
  ];
}

function nodeCard(cluster: Cluster, node: NodeStatus, rooms: RoomRow[]): HTMLElement {
  const { name, state, host, port, role, release } = node;
  const { tickMs, bytesPerSecond } = cluster.ratesOf(name);
  const chip = (room: RoomRow) =>
    h("span.chip", { "data-key": room.id }, roomLink(room.id, room.name), h("b", {}, room.players));
  const rest = node.rooms - rooms.length;
  const allRooms = { href: `#rooms?node=${encodeURIComponent(name)}` };
  const facts = [`${host}:${port}`, role === "both" ? "gateway and rooms" : role, release];
  return h(
    "section.panel.stack",
    { "data-key": name, "aria-label": name },
    h(
      "div.line",
      {},
      h("h2.clip", {}, nodeName(cluster, name)),
      h(state === "live" ? "span.tag.good" : "span.tag.warn", {}, state),
      node.busy && h("span.tag.bad", {}, "busy"),
      h("span.grow"),
      state !== "stopping" && drainButton(cluster.api, node),
    ),
    h("p.muted.facts", {}, [...facts, `up ${age(node.uptime_ms)}`].join(" · ")),
    h(
      "div.figures",
      {},
      figure("Connections", count(node.sessions)),
      figure("Rooms", count(node.rooms)),
      figure("Players", count(node.players)),
      figure("Sent", traffic(bytesPerSecond)),
      figure("Tick", milliseconds(tickMs)),
      figure("Rooms' load", load(node.load_us)),
    ),
    h(
      "div.chips",
      {},
      rooms.map(chip),
      rooms.length === roomsPerNode && rest > 0 && h("a", allRooms, `and ${count(rest)} more`),
      node.rooms === 0 && h("span.muted", {}, "No rooms"),
    ),
  );
}
