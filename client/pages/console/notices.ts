import { type Child, h } from "../common/dom.js";
import { plural } from "../common/widgets.js";
import { dismissButton } from "./actions.js";
import type { DeadNode, NodeStatus, Status } from "./api-types.js";
import type { Cluster } from "./cluster.js";
import { moment } from "./format.js";

const shownOfAKind = 3;

/** The notices that every screen shows. There are none if all is well. */
export function noticesOf(cluster: Cluster): HTMLElement[] {
  const { status, outage, isOld } = cluster;
  const notices = outage === undefined ? presentWarnings(status) : [outageNotice(cluster, outage)];
  if (isOld && status) notices.push(warning("old", h("b", {}, staleStatsWarning(status))));
  const deaths = (status?.dead_nodes ?? []).map((dead) => deathNotice(cluster, dead));
  return [...notices, ...firstFew(deaths, "earlier death")];
}

/** Shows only the first few notices of one kind, so that they do not fill the screen. */
export function firstFew(notices: HTMLElement[], noun: string): HTMLElement[] {
  const rest = notices.length - shownOfAKind;
  if (rest <= 0) return notices;
  const link = h("a", { href: "#log?source=cluster" }, "See the cluster's events");
  return [...notices.slice(0, shownOfAKind), warning(noun, `And ${plural(rest, noun)}. `, link)];
}

export function warning(key: string, ...text: Child[]): HTMLElement {
  return h("div.warning", { "data-key": key }, h("p", {}, text));
}

/**
 * A link to another node's console. There is none if the node's address would lead this browser to
 * the wrong machine. The token is added on a click, so that a copied link does not have it.
 */
export function consoleLink(cluster: Cluster, node: NodeStatus, label: string): Child {
  const isLoopback = (host: string) => /^(127\.|localhost$|\[::1\]$)/.test(host);
  const isShared = cluster.nodes.some((other) => other !== node && other.console === node.console);
  const url = URL.canParse(node.console) && new URL(node.console);
  if (!url || isShared || (isLoopback(url.hostname) && !isLoopback(location.hostname)))
    return false;
  const onclick = (event: Event) => {
    event.preventDefault();
    location.assign(`${url.href}#token=${encodeURIComponent(cluster.api.token)}`);
  };
  return h("a", { href: url.href, onclick }, label);
}

function presentWarnings(status: Status | undefined): HTMLElement[] {
  const { warnings = [], rooms_without_node: waiting = 0 } = status ?? {};
  const texts = [...warnings];
  if (waiting > 0) texts.push(`Waiting for a node: ${plural(waiting, "room")}.`);
  return texts.length > 0 ? [warning("present", texts.join(" "))] : [];
}

function outageNotice(cluster: Cluster, outage: string): HTMLElement {
  const links = cluster.nodes
    .filter(({ name }) => name !== cluster.status?.served_by)
    .map((node) => consoleLink(cluster, node, node.name))
    .filter(Boolean);
  const others = links.length > 0 && [" Other consoles:", links.map((link) => [" ", link])];
  return warning("outage", outage, others);
}

function staleStatsWarning({ nodes, now }: Status): string {
  const time = nodes.length > 0 ? Math.max(...nodes.map((node) => node.reported_at)) : now;
  return `These stats are old. They are from ${moment(time)}.`;
}

function deathNotice(cluster: Cluster, dead: DeadNode): HTMLElement {
  const headline = h("b", {}, `${dead.name} died at ${moment(dead.died_at)}.`);
  const notice = warning(`${dead.name} ${dead.generation}`, headline, " ", dead.text);
  notice.classList.toggle("past", dead.back && dead.rooms_waiting === 0);
  notice.append(dismissButton(cluster.api, dead));
  return notice;
}
