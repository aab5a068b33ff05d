import { type Room, Spectator } from "troupe-client";
import { BattlePainter } from "../common/art/battle-painter.js";
import { Stage } from "../common/art/stage.js";
import { WorldPainter } from "../common/art/world-painter.js";
import { type Child, h, patch } from "../common/dom.js";
import { poll, type Screen, until } from "../common/screen.js";
import { count, figure, meter } from "../common/widgets.js";
import { closeButton, moveButton } from "./actions.js";
import { messageOf, type RoomRow } from "./api.js";
import { Camera } from "./camera.js";
import type { Cluster } from "./cluster.js";
import { load, nodeName } from "./format.js";
import { statePanel } from "./state.js";

const viewPauseMs = 200;
const factsPauseMs = 1000;
const listedPlayers = 12;

/** One room, live. */
export function roomScreen(cluster: Cluster, id: number): Screen {
  return (closed) => {
    const stage = new Stage();
    const [heading, facts, inside] = [h("div.line"), h("div.figures"), h("div.stack")];
    const notice = h("p.notice");
    let isWatching = false;
    until(closed, () => stage.stop());

    const watch = (spectator: Spectator) =>
      poll(closed, viewPauseMs, {
        load: () => cluster.api.view(id),
        show: (bytes) => {
          const isFirst = inside.childElementCount === 0;
          spectator.feed(bytes);
          if (isFirst) animate(stage, spectator.room);
          patch(inside, h("div.figures", {}, figuresOf(spectator.room)), playersOf(spectator.room));
          patch(
            notice,
            spectator.room.kind === "custom" && "The console cannot draw this kind of room.",
          );
        },
        fail: (error) => patch(notice, messageOf(error)),
      });

    const showRoom = (room: RoomRow) => {
      const title = [
        h("h1.clip", {}, room.name),
        h("span.tag.info", {}, room.kind),
        h("span.grow"),
      ];
      patch(heading, title, moveButton(cluster, room), closeButton(cluster.api, room));
      patch(facts, factsOf(cluster, room));
      if (isWatching) return;
      isWatching = true;
      view.hidden = room.service || room.kind === "script";
      if (!view.hidden) watch(new Spectator(room));
      (view.hidden ? main : side).append(statePanel(cluster.api, id, closed));
    };
    poll(closed, factsPauseMs, {
      load: () => cluster.api.room(id),
      show: showRoom,
      fail: (error) => {
        patch(heading, h("h1", {}, `Room ${id}`));
        if (!isWatching) patch(notice, messageOf(error));
      },
    });

    const hint = h("p.hint", {}, "Scroll to zoom, drag to move");
    const side = h("aside.stack", {}, h("div.panel.stack", {}, facts, inside));
    const view = h("div.view", { "aria-label": "Live view" }, stage.canvas, hint, notice);
    const main = h("div", {}, view);
    return h("div.stack.page", {}, heading, h("div.room", {}, main, side));
  };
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
    figure("Id", room.id),
    figure("Blueprint", room.blueprint),
    figure("Node", nodeName(cluster, room.node)),
    figure("Epoch", room.epoch),
    !room.service && figure("Players", `${count(room.players)} / ${count(room.capacity)}`),
    figure("Load", load(room.load_us)),
  ];
}

function figuresOf(room: Room): Child {
  const monsters =
    room.kind === "world" && room.creatures.filter((one) => one.monster && one.hp > 0);
  return [
    figure("Tick", count(room.tick)),
    monsters && figure("Monsters alive", count(monsters.length)),
    room.kind === "battle" && [
      figure("Base", `${room.baseHp} / ${room.scene.baseHp}`),
      figure("Cost", room.cost),
      figure("Enemies left", room.enemies.length + room.enemiesToCome),
    ],
  ];
}

function playersOf(room: Room): Child {
  if (room.kind !== "world") return undefined;
  const players = room.creatures.filter((one) => !one.monster).sort((a, b) => a.id - b.id);
  const rest = players.length - listedPlayers;
  const entries = players.slice(0, listedPlayers).map(({ name, hp, maxHp }) => {
    const link = h("a.clip", { href: `#players?search=${encodeURIComponent(name)}` }, name);
    return h("div.entry", { "data-key": name }, link, meter("health", hp, maxHp));
  });
  return h("div.roster", {}, entries, rest > 0 && h("p.muted", {}, `and ${count(rest)} more`));
}
