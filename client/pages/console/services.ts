import { type Child, h, patch } from "../common/dom.js";
import { poll, type Screen } from "../common/screen.js";
import { count, stat, plural, row } from "../common/widgets.js";
import { editButton } from "./actions.js";
import type { ServiceRow } from "./api-types.js";
import { messageOf } from "./api.js";
import type { Cluster } from "./cluster.js";
import { age, nodeName, serviceLink, size } from "./format.js";
import { PagedList } from "./paged-list.js";
import { statePanel } from "./state.js";

const factsPauseMs = 1000;

export function servicesScreen(cluster: Cluster): Screen {
  return (closed) => {
    const list = new PagedList(closed);
    const filters = [
      list.input("search", "Search by address"),
      list.select("awake", "State", ["", "All"], ["1", "Awake"]),
    ];
    const summary = h("p.muted");
    const services = list.show({
      load: async (query, after) => {
        const page = await cluster.api.services({ ...query, after });
        patch(summary, `${plural(page.total, "service")} · ${count(page.awake)} awake`);
        return page;
      },
      itemsOf: (page) => page.services,
      keyOf: (service) => service.address,
      headings: ["Address", "State", "Node", "Size", "Waiting mail", "Next timer"],
      rowOf: (service) => serviceRow(cluster, service),
      whenEmpty: "No service matches.",
    });
    const title = h("div.grow", {}, h("h1", {}, "Services"), summary);
    return h("div.stack.page", {}, h("div.line.heading", {}, title, filters), services);
  };
}

/** One service, live. Looking at it does not wake it. */
export function serviceScreen(cluster: Cluster, address: string): Screen {
  return (closed) => {
    const { api } = cluster;
    const [tags, problem, facts] = [h("div.line.grow"), h("p.error"), h("aside.panel.stats")];
    const state = h("div");
    // A service that loses all its state is deleted, and has another room when it comes back.
    let watched = { room: 0, replaced: new AbortController() };
    const watch = (room: number) => {
      watched.replaced.abort();
      watched = { room, replaced: new AbortController() };
      state.replaceChildren(
        statePanel(api, room, AbortSignal.any([closed, watched.replaced.signal])),
      );
    };
    const reload = poll(closed, factsPauseMs, {
      load: () => api.service(address),
      show: (service) => {
        patch(tags, tagsOf(service));
        patch(problem, service.failure !== null && `It has failed: ${service.failure}`);
        patch(facts, factsOf(cluster, service));
        facts.classList.remove("old");
        if (service.room !== watched.room) watch(service.room);
      },
      fail: (error) => {
        patch(tags);
        patch(problem, messageOf(error));
        facts.classList.add("old");
      },
    });
    const edit = editButton(api, ["services", address, "state"], `the state of ${address}`, reload);
    const heading = h("div.line", {}, h("h1.clip", {}, address), tags, edit);
    return h("div.stack.page", {}, heading, problem, h("div.room", {}, state, facts));
  };
}

function tagsOf({ awake, failure }: ServiceRow): Child {
  return [
    awake ? h("span.tag.good", {}, "awake") : h("span.tag", {}, "asleep"),
    failure !== null && h("span.tag.bad", { title: failure }, "failed"),
  ];
}

function timerOf({ next_timer: due }: ServiceRow): HTMLElement {
  if (due === null) return h("span.muted", {}, "none");
  const title = new Date(due).toLocaleString();
  return h("span", { title }, `in ${age(Math.max(0, due - Date.now()))}`);
}

function serviceRow(cluster: Cluster, service: ServiceRow): HTMLElement {
  return row(
    service.address,
    serviceLink(service.address),
    h("div.line", {}, tagsOf(service)),
    nodeName(cluster, service.node),
    size(service.bytes),
    count(service.waiting),
    !service.awake && timerOf(service),
  );
}

function factsOf(cluster: Cluster, service: ServiceRow): Child {
  return [
    stat("Room id", service.room),
    stat("Node", nodeName(cluster, service.node)),
    stat("Size", size(service.bytes)),
    stat("Waiting mail", count(service.waiting)),
    stat("Next timer", timerOf(service)),
  ];
}
