import { type Child, h, patch } from "../common/dom.js";
import { poll, type Screen } from "../common/screen.js";
import { count, stat, plural } from "../common/widgets.js";
import { drainButton } from "./actions.js";
import type { DeadNode, NodeStatus, RoomRow, Status } from "./api-types.js";
import type { Cluster, Rates } from "./cluster.js";
import { age, load, milliseconds, moment, nodeName, roomLink, traffic } from "./format.js";
import { consoleLink, firstFew, warning } from "./notices.js";
import { plot } from "./plot.js";

const roomsPerNode = 8;
const refreshMs = 2000;

const conditionTags = {
  live: ["good", "live"],
  draining: ["warn", "draining"],
  drained: ["info", "safe to stop"],
  stopping: ["warn", "stopping"],
  silent: ["bad", "not reporting"],
  failing: ["bad", "cannot store"],
} as const;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export function overviewScreen(cluster: Cluster): Screen {
  return (closed) => {
    const [summary, warnings, nodes] = [h("p.muted"), h("div.stack.warnings"), h("div.nodes")];
    const rooms = new Map<string, RoomRow[]>();

    const panel = (
      title: string,
      key: keyof Rates,
      format: (value: number) => string,
      total = sum,
    ) => {
      const headline = h("b");
      cluster.watch(closed, () => {
        const values = cluster.nodes.map((node) =>
          key === "players" ? node.players : cluster.ratesOf(node.name)[key],
        );
        patch(headline, cluster.status ? format(total(values)) : "unknown");
      });
      const heading = h("div.stat.large", {}, h("span", {}, title), headline);
      return h("section.panel", {}, heading, plot(cluster, key, format, closed));
    };

    const update = () => {
      const { status } = cluster;
      if (!status) return;
      patch(summary, summarize(status));
      patch(warnings, failuresOf(status));
      const cardOf = (node: NodeStatus) => nodeCard(cluster, node, rooms.get(node.name) ?? []);
      patch(nodes, status.nodes.map(cardOf), missingNodes(status).map(deadNodeCard));
    };
    cluster.watch(closed, update);

    // One request at a time, so that the status never waits for one of the browser's connections.
    const loadRooms = async () => {
      for (const { name } of cluster.nodes) {
        rooms.set(name, (await cluster.api.rooms({ node: name, limit: roomsPerNode })).rooms);
      }
    };
    poll(closed, refreshMs, { load: loadRooms, show: update, fail: update });

    const plots = [
      panel("Players in rooms", "players", count),
      panel("Mean tick time, slowest node", "tickMs", milliseconds, (all) => Math.max(0, ...all)),
      panel("Sent to clients", "bytesPerSecond", traffic),
    ];
    const heading = h("div", {}, h("h1", {}, "Cluster"), summary);
    return h("div.stack.page", {}, heading, warnings, h("div.plots", {}, plots), nodes);
  };
}

/** The last death of each node that has not come back. */
function missingNodes({ dead_nodes: dead }: Status): DeadNode[] {
  return dead.filter((one) => !one.back && one === dead.find(({ name }) => name === one.name));
}

function summarize(status: Status): string {
  const { nodes, content } = status;
  const dead = missingNodes(status).length;
  return [
    plural(nodes.length, "node") + (dead > 0 ? `, and ${dead} dead` : ""),
    plural(sum(nodes.map((node) => node.rooms)), "room"),
    plural(sum(nodes.map((node) => node.sessions)), "connection"),
    `content ${content.slice(0, 8)}`,
  ].join(" · ");
}

function failuresOf({ failed_rooms: failed }: Status): Child {
  const notices = failed.map(({ id, name, failure }) =>
    warning(String(id), `Room ${id} (${name}) failed: ${failure}`),
  );
  return firstFew(notices, "earlier failure");
}

function deadNodeCard({ name, died_at: diedAt, text }: DeadNode): HTMLElement {
  return h(
    "section.panel.stack.dead",
    { "data-key": name, "aria-label": name },
    h("div.line", {}, h("h2.clip", {}, name), h("span.tag.bad", {}, "dead")),
    h("p.muted.facts", {}, `Last reported at ${moment(diedAt)}`),
    h("p.prose", {}, text),
  );
}

function conditionTag(cluster: Cluster, { condition }: NodeStatus): HTMLElement {
  const [tone, text] = cluster.outage === undefined ? conditionTags[condition] : ["bad", "unknown"];
  return h(`span.tag.${tone}`, {}, text);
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
      "div.line.wrap",
      {},
      h("h2.clip", {}, nodeName(cluster, name)),
      conditionTag(cluster, node),
      node.busy && h("span.tag.bad", {}, "busy"),
      h(
        "div.line.node-actions",
        {},
        name === cluster.status?.served_by
          ? h("span.muted.own", {}, "This console")
          : consoleLink(cluster, node, "Console"),
        state !== "stopping" && drainButton(cluster.api, node),
      ),
    ),
    h("p.muted.facts", {}, [...facts, `up ${age(node.uptime_ms)}`].join(" · ")),
    h(
      node.condition === "silent" ? "div.stats.old" : "div.stats",
      {},
      stat("Connections", count(node.sessions)),
      stat("Rooms", count(node.rooms)),
      stat("Players", count(node.players)),
      stat("Sent", traffic(bytesPerSecond)),
      stat("Tick", milliseconds(tickMs)),
      stat("Rooms' load", load(node.load_us)),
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
