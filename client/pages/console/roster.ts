import type { Room } from "troupe-client";
import { h } from "../common/dom.js";
import { Pager } from "../common/pager.js";
import { meter } from "../common/widgets.js";
import type { PlayerPage, PlayerRow } from "./api-types.js";
import type { Api } from "./api.js";
import { playerLabel } from "./format.js";
import { listing } from "./listing.js";

const pageSize = 100;

/** Lists the players in a room of any kind. In a world, it also shows their health. */
export function rosterPanel(
  api: Api,
  room: number,
  closed: AbortSignal,
  view: () => Room | undefined,
): HTMLElement {
  const pager = new Pager<string>("");
  const render = ({ players, more }: PlayerPage) => [
    players.length === 0 && h("p.muted", {}, "Nobody is here."),
    h("div.roster", {}, ...players.map((player) => entryOf(player, view()))),
    pager.buttons(players.at(-1)?.name, more, () => list.reload()),
  ];
  const load = () => api.players({ room, after: pager.after, limit: pageSize });
  const list = listing(closed, load, render);
  const manage = h("a", { href: `#players?room=${room}` }, "Kick, mute or ban");
  const heading = h("div.line", {}, h("h2.grow", {}, "Roster"), manage);
  return h("section.panel.stack", { "aria-label": "Roster" }, heading, list.element);
}

function entryOf(player: PlayerRow, view?: Room): HTMLElement {
  const { name, display_name: displayName, id, online, room } = player;
  const creature = view?.kind === "world" && view.creatures.find((one) => one.id === id);
  const href = `#players?room=${room ?? ""}&search=${encodeURIComponent(name)}`;
  const link = { href, title: playerLabel(player) };
  return h(
    "div.entry",
    { "data-key": name },
    h("a.clip.name", link, displayName ?? name),
    online
      ? creature && meter("health", creature.hp, creature.maxHp)
      : h("span.tag", {}, "offline"),
  );
}
