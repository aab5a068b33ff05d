import { h } from "../common/dom.js";
import type { Screen } from "../common/screen.js";
import { row, table } from "../common/widgets.js";
import { kickButton, sanctionButton } from "./actions.js";
import type { PlayerRow } from "./api.js";
import type { Cluster } from "./cluster.js";
import { nodeName, playerLink, roomLink } from "./format.js";
import { listing, searchField } from "./listing.js";

const limit = 50;
const headings = ["Name", "State", "Connected to", "Room", ""];

export function playersScreen(cluster: Cluster, wanted: string): Screen {
  return (closed) => {
    const search = searchField("Search by name", () => list.reload());
    search.value = wanted;
    const list = listing(
      closed,
      () => cluster.api.players({ search: search.value.trim(), limit }),
      ({ players }) => [
        table(
          headings,
          players.map((player) => playerRow(cluster, player)),
          "No player matches.",
        ),
        players.length === limit &&
          h("p.empty", {}, `These are the first ${limit}. Search for others.`),
      ],
    );
    return h(
      "div.stack.page",
      {},
      h("div.line", {}, h("h1.grow", {}, "Players"), search),
      list.element,
    );
  };
}

function playerRow(cluster: Cluster, player: PlayerRow): HTMLElement {
  const { api } = cluster;
  const { name, online, node, room, banned, muted } = player;
  return row(
    name,
    playerLink(name),
    h(
      "div.line",
      {},
      online ? h("span.tag.good", {}, "online") : h("span.tag", {}, "offline"),
      banned && h("span.tag.bad", {}, "banned"),
      muted && h("span.tag.warn", {}, "muted"),
    ),
    nodeName(cluster, node),
    room ? roomLink(room, `Room ${room}`) : h("span.muted", {}, "none"),
    h(
      "div.line",
      {},
      (online || room !== null) && kickButton(api, player),
      sanctionButton(api, player, "mute"),
      sanctionButton(api, player, "ban"),
    ),
  );
}
