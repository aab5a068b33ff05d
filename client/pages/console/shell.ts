import { h, patch } from "../common/dom.js";
import { type Screen, screensIn } from "../common/screen.js";
import { logo } from "../common/widgets.js";
import { announceButton, reloadButton } from "./actions.js";
import type { Status } from "./api-types.js";
import type { Api } from "./api.js";
import { Cluster } from "./cluster.js";
import { nodeName } from "./format.js";
import { logScreen } from "./log.js";
import { mailScreen } from "./mail.js";
import { noticesOf } from "./notices.js";
import { overviewScreen } from "./overview.js";
import { playerScreen } from "./player.js";
import { playersScreen } from "./players.js";
import { roomScreen } from "./room.js";
import { roomsScreen } from "./rooms.js";
import { serviceScreen, servicesScreen } from "./services.js";

const tabs = {
  cluster: "Cluster",
  rooms: "Rooms",
  services: "Services",
  mail: "Mail",
  players: "Players",
  log: "Log",
};

/** The header, the notices, and the screen that the address's fragment names. */
export function shellScreen(
  api: Api,
  status: Status | undefined,
  lock: (wasRefused: boolean) => void,
): Screen {
  return (closed) => {
    const cluster = new Cluster(api, status, closed);
    const [nav, server, content] = [h("nav"), h("p.server.clip"), h("div")];
    const notices = h("section.notices", { "aria-label": "Notices", "aria-live": "polite" });
    const show = screensIn(content, closed);

    const navigate = () => {
      const [path = "", query] = location.hash.slice(1).split("?");
      const [tab = "", room] = path.split("/");
      const link = ([key, label]: [string, string]) =>
        h("a", { href: `#${key}`, "aria-current": key === (tab || "cluster") && "page" }, label);
      patch(nav, Object.entries(tabs).map(link));
      show(screenAt(cluster, tab, Number(room), new URLSearchParams(query)));
    };
    window.addEventListener("hashchange", navigate, { signal: closed });
    navigate();

    cluster.watch(closed, () => {
      if (cluster.isLockedOut) {
        lock(true);
        return;
      }
      const shown = noticesOf(cluster);
      patch(notices, shown);
      patch(server, cluster.status && ["Served by ", nodeName(cluster, cluster.status.served_by)]);
      content.classList.toggle("old", cluster.isOld);
      document.title = `${shown.length > 0 ? "(!) " : ""}Troupe console`;
    });

    const tools = [
      announceButton(api),
      reloadButton(api),
      h("button.small", { onclick: () => lock(false) }, "Lock"),
    ];
    const header = h(
      "header",
      {},
      h("div.line", {}, logo("console"), nav, server, h("div.line.tools", {}, tools)),
    );
    return h("div", {}, header, notices, content);
  };
}

function screenAt(cluster: Cluster, tab: string, room: number, query: URLSearchParams): Screen {
  if (tab === "rooms" && room > 0) return roomScreen(cluster, room);
  if (tab === "rooms") return roomsScreen(cluster);
  const [address, name] = [query.get("address"), query.get("name")];
  if (tab === "services")
    return address ? serviceScreen(cluster, address) : servicesScreen(cluster);
  if (tab === "mail") return mailScreen(cluster.api);
  if (tab === "players" && name) return playerScreen(cluster.api, name);
  if (tab === "players") return playersScreen(cluster);
  return tab === "log" ? logScreen(cluster.api) : overviewScreen(cluster);
}
