import { type Child, h } from "../common/dom.js";
import type { Screen } from "../common/screen.js";
import { row } from "../common/widgets.js";
import { kickButton, sanctionButton } from "./actions.js";
import type { PlayerRow, Sanction } from "./api-types.js";
import type { Cluster } from "./cluster.js";
import { moment, nodeName, playerLink, roomLink } from "./format.js";
import { PagedList } from "./paged-list.js";

const states = { "": "Any state", online: "Online", banned: "Banned", muted: "Muted" };

export function playersScreen(cluster: Cluster): Screen {
  return (closed) => {
    const list = new PagedList(closed);
    const filters = [
      list.input("search", "Search by name or display name"),
      list.input("room", "Room id", "number"),
      list.select("state", "State", ...Object.entries(states)),
    ];
    const players = list.show({
      load: (query, after) => cluster.api.players({ ...query, after }),
      itemsOf: (page) => page.players,
      keyOf: (player) => player.name,
      headings: ["Name", "State", "Connected to", "Room", ""],
      rowOf: (player) => playerRow(cluster, player),
      whenEmpty: "No player matches.",
    });
    const hint = h("p.muted", {}, "Without a search or a filter, these are the ones online.");
    const title = h("div.grow", {}, h("h1", {}, "Players"), hint);
    return h("div.stack.page", {}, h("div.line.heading", {}, title, filters), players);
  };
}

/** Whether the player is online, and any ban or mute with its end and its reason. */
export function stateOf({ online, ban, mute }: PlayerRow): HTMLElement {
  return h(
    "div.states",
    {},
    online ? h("span.tag.good", {}, "online") : h("span.tag", {}, "offline"),
    sanctionLine(h("span.tag.bad", {}, "banned"), ban),
    sanctionLine(h("span.tag.warn", {}, "muted"), mute),
  );
}

function sanctionLine(tag: HTMLElement, sanction: Sanction | null): Child {
  if (!sanction) return false;
  const end = sanction.until === null ? "for good" : `until ${moment(sanction.until)}`;
  const reason = sanction.reason !== null && [": ", h("bdi", {}, sanction.reason)];
  return h("p.prose", {}, tag, ` ${end}`, reason);
}

function playerRow(cluster: Cluster, player: PlayerRow): HTMLElement {
  const { api } = cluster;
  const { name, display_name: displayName, online, node, room } = player;
  return row(
    name,
    [playerLink(name), displayName !== null && h("p.muted.clip", {}, displayName)],
    stateOf(player),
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
