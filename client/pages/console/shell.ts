import { h, patch } from "../common/dom.js";
import { type Screen, screensIn } from "../common/screen.js";
import { logo } from "../common/widgets.js";
import { announceButton, reloadButton } from "./actions.js";
import { type Api, messageOf, type Status } from "./api.js";
import { Cluster } from "./cluster.js";
import { logScreen } from "./log.js";
import { mailScreen } from "./mail.js";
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

/** The header, and below it the screen that the address's fragment names. */
export function shellScreen(api: Api, status: Status, lock: () => void): Screen {
  return (closed) => {
    const cluster = new Cluster(api, status, closed);
    const [nav, outage, content] = [h("nav"), h("p.warning.outage", { role: "alert" }), h("div")];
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
      const advice = "These figures are old. Every node serves this console on its admin port.";
      patch(outage, cluster.error !== undefined && `${messageOf(cluster.error)} ${advice}`);
    });

    const tools = [
      announceButton(api),
      reloadButton(api),
      h("button.small", { onclick: lock }, "Lock"),
    ];
    const header = h(
      "header",
      {},
      h("div.line", {}, logo("console"), nav, h("div.line.tools", {}, tools)),
    );
    return h("div", {}, header, outage, content);
  };
}

function screenAt(cluster: Cluster, tab: string, room: number, query: URLSearchParams): Screen {
  if (tab === "rooms" && room > 0) return roomScreen(cluster, room);
  if (tab === "rooms") return roomsScreen(cluster, query.get("node") ?? "");
  const [address, name] = [query.get("address"), query.get("name")];
  if (tab === "services")
    return address ? serviceScreen(cluster, address) : servicesScreen(cluster);
  if (tab === "mail") return mailScreen(cluster.api);
  if (tab === "players" && name) return playerScreen(cluster.api, name);
  if (tab === "players") return playersScreen(cluster, query.get("search") ?? "");
  return tab === "log" ? logScreen(cluster.api) : overviewScreen(cluster);
}
