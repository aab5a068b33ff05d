import { type Room, Spectator } from "troupe-client";
import { BattlePainter } from "../common/art/battle-painter.js";
import { Stage } from "../common/art/stage.js";
import { WorldPainter } from "../common/art/world-painter.js";
import { type Child, h, patch } from "../common/dom.js";
import { poll, type Screen, screensIn, until } from "../common/screen.js";
import { count, stat } from "../common/widgets.js";
import { closeButton, moveButton } from "./actions.js";
import type { RoomRow } from "./api-types.js";
import { type Api, hasStatus, messageOf } from "./api.js";
import { Camera } from "./camera.js";
import type { Cluster } from "./cluster.js";
import { load, ownerName, serviceLink } from "./format.js";
import { rosterPanel } from "./roster.js";
import { statePanel } from "./state.js";

const viewPauseMs = 200;
const factsPauseMs = 1000;

/** One room, live for as long as it is open. */
export function roomScreen(cluster: Cluster, id: number): Screen {
  return (closed) => {
    const heading = h("div.line", {}, h("h1", {}, `Room ${id}`));
    const [problem, facts, body] = [h("p.error"), h("div.stats"), h("div")];
    const show = screensIn(body, closed);
    const ended = new AbortController();
    let last: RoomRow | undefined;
    poll(AbortSignal.any([closed, ended.signal]), factsPauseMs, {
      load: () => cluster.api.room(id),
      show: (room) => {
        const title = [h("h1.clip", {}, room.name), h("span.tag.info", {}, room.kind)];
        const buttons = [moveButton(cluster, room), closeButton(cluster.api, room)];
        patch(heading, title, h("span.grow"), buttons);
        patch(facts, factsOf(cluster, room));
        patch(problem);
        if (!last) show(openRoom(cluster.api, room, facts));
        last = room;
      },
      fail: (error) => {
        const hasEnded = hasStatus(error, 404);
        patch(problem, !hasEnded && messageOf(error));
        if (!hasEnded) return;
        ended.abort();
        patch(heading, h("h1.clip", {}, last?.name ?? `Room ${id}`));
        show(endedRoom(cluster, id, last));
      },
    });
    return h("div.stack.page", {}, heading, problem, body);
  };
}

function openRoom(api: Api, room: RoomRow, facts: HTMLElement): Screen {
  return (closed) => {
    const inside = h("div.stats");
    const spectator = room.service || room.kind === "script" ? undefined : new Spectator(room);
    const state = statePanel(api, room.id, closed);
    const side = h(
      "aside.stack",
      {},
      h("div.panel.stack", {}, facts, spectator && inside),
      !room.service && rosterPanel(api, room.id, closed, () => spectator?.room),
      spectator && state,
    );
    const main = spectator ? liveView(api, spectator, inside, closed) : state;
    return h("div.room", {}, h("div", {}, main), side);
  };
}

function endedRoom(cluster: Cluster, id: number, last: RoomRow | undefined): Screen {
  return (closed) => {
    const panel = h("section.panel.stack.empty");
    cluster.watch(closed, () => {
      const failed = cluster.status?.failed_rooms.find((room) => room.id === id);
      const end = last ? `Room ${id} is closed.` : `Room ${id} is closed, or never existed.`;
      const news = failed
        ? h("p.error", {}, `Room ${id} has failed: ${failed.failure}`)
        : h("p", {}, last?.service ? "This service is no longer awake." : end);
      patch(
        panel,
        news,
        last?.service ? serviceLink(last.name) : h("a", { href: "#rooms" }, "See the open rooms"),
      );
    });
    return panel;
  };
}

/** Draws the room, and keeps its stats up to date in `inside`. */
function liveView(api: Api, spectator: Spectator, inside: HTMLElement, closed: AbortSignal) {
  const [stage, notice] = [new Stage(), h("p.notice")];
  until(closed, () => stage.stop());
  poll(closed, viewPauseMs, {
    load: () => api.view(spectator.room.id),
    show: (bytes) => {
      const isFirst = inside.childElementCount === 0;
      spectator.feed(bytes);
      if (isFirst) animate(stage, spectator.room);
      patch(inside, statsOf(spectator.room));
      patch(
        notice,
        spectator.room.kind === "custom" && "The console cannot draw this kind of room.",
      );
    },
    fail: (error) => patch(notice, messageOf(error)),
  });
  const hint = h("p.hint", {}, "Scroll to zoom, drag to move");
  return h("div.view", { "aria-label": "Live view" }, stage.canvas, hint, notice);
}

function animate(stage: Stage, room: Room): void {
  const camera = new Camera(stage);
  if (room.kind === "world") {
    const painter = new WorldPainter(room);
    stage.animate((seconds) => {
      camera.aim(room.terrain);
      painter.draw(stage, painter.advance(seconds));
    });
  } else if (room.kind === "battle") {
    const painter = new BattlePainter(room);
    stage.animate((seconds) => {
      camera.aim(room.terrain);
      painter.draw(stage, seconds);
    });
  }
}

function factsOf(cluster: Cluster, room: RoomRow): Child {
  return [
    stat("Id", room.id),
    stat("Blueprint", room.blueprint),
    stat("Node", ownerName(cluster, room.node)),
    stat("Epoch", room.epoch),
    !room.service && stat("Players", `${count(room.players)} / ${count(room.capacity)}`),
    stat("Load", load(room.load_us)),
  ];
}

function statsOf(room: Room): Child {
  const monsters =
    room.kind === "world" && room.creatures.filter((one) => one.monster && one.hp > 0);
  return [
    stat("Tick", count(room.tick)),
    monsters && stat("Monsters alive", count(monsters.length)),
    room.kind === "battle" && [
      stat("Base", `${room.baseHp} / ${room.scene.baseHp}`),
      stat("Cost", room.cost),
      stat("Enemies left", room.enemies.length + room.enemiesToCome),
    ],
  ];
}
