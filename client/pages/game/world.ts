import type { Client, Point, World } from "troupe-client";
import { Stage } from "../common/art/stage.js";
import { WorldPainter } from "../common/art/world-painter.js";
import { h, patch } from "../common/dom.js";
import type { ChatBox } from "./chat.js";
import { Controls } from "./controls.js";
import { hints, hudRefreshMs, roomPanel } from "./hud.js";
import { minimap } from "./minimap.js";
import { onKey } from "./keys.js";
import { repeat, type Screen, until } from "../common/screen.js";
import { creatureCard, ownCard, playerList, skillBar } from "./world-hud.js";

/** About so many cells show, whatever the window's size. */
const cellsInView = 430;
const longestBubble = 40;

export function worldScreen(client: Client, world: World, chat: ChatBox): Screen {
  return (closed) => {
    const stage = new Stage();
    const painter = new WorldPainter(world);
    const controls = new Controls(world, closed);

    stage.animate((seconds) => {
      const walking = painter.advance(seconds);
      follow(stage, world, painter.motion.placeOf(world.self ?? world.predicted));
      painter.draw(stage, walking, controls.target);
    });
    stage.canvas.onclick = ({ offsetX: x, offsetY: y }) => controls.pick(stage.toRoom({ x, y }));
    until(closed, () => stage.stop());

    onKey(closed, (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      chat.focus();
    });
    until(closed, showSpeech(client, world, painter));
    world.on("die", (creature, killer) => {
      if (creature === world.self) chat.note(`${killer?.name ?? "Something"} killed you`, "death");
    });

    const [cards, room, players, bar] = [h("div.top-left"), h("div"), h("div"), h("div")];
    const death = h("div.death", {}, h("h1", {}, "You died"), h("p", {}, "You will be back soon."));
    repeat(closed, hudRefreshMs, () => {
      const [{ self }, { target }] = [world, controls];
      patch(
        cards,
        self && ownCard(client, world, self),
        target && creatureCard("Target", world, target),
      );
      patch(room, roomPanel(client, world));
      patch(players, playerList(world));
      patch(bar, skillBar(world, controls));
      death.hidden = self?.state !== "dead";
    });

    const keys = hints(["WASD", "walk"], ["1-9", "cast"], ["Q", "next target"]);
    return h(
      "div.play",
      {},
      stage.canvas,
      death,
      cards,
      h(
        "div.top-right",
        {},
        room,
        minimap(world, () => painter.scenery, closed),
        players,
      ),
      h("div.bottom", {}, chat.element, bar, keys),
    );
  };
}

/** Keeps the player in the middle, but shows no more of the forest than the display covers. */
function follow(stage: Stage, { terrain }: World, player: Point): void {
  const { clientWidth, clientHeight } = stage.canvas;
  const cellSize = Math.sqrt((clientWidth * clientHeight) / cellsInView);
  const keepInside = (at: number, min: number, cells: number, pixels: number, margin: number) => {
    const slack = Math.max(0, cells / 2 + margin - pixels / cellSize / 2);
    const middle = min + (cells - 1) / 2;
    return Math.min(middle + slack, Math.max(middle - slack, at));
  };
  const x = keepInside(player.x, terrain.minX, terrain.width, clientWidth, 5);
  const y = keepInside(player.y, terrain.minY, terrain.height, clientHeight, 3);
  stage.look({ x, y }, cellSize);
}

/** Shows chat above its speakers. Returns a function that stops it. */
function showSpeech(client: Client, world: World, painter: WorldPainter): () => void {
  return client.on("chat", ({ player, text }) => {
    const speaker = world.creatures.find((creature) => creature.id === player);
    if (!speaker) return;
    const short = text.length > longestBubble ? `${text.slice(0, longestBubble - 1)}…` : text;
    painter.effects.add(painter.motion.placeOf(speaker), 4000, (pen) => {
      const { context } = pen;
      pen.at(0, -1.5, 0.02, () => {
        context.font = "600 13px Inter, system-ui, sans-serif";
        const width = context.measureText(short).width + 18;
        pen.box("#fffdf6", -width / 2, -16, width, 24, 9).shape("#fffdf6", -5, 7, 5, 7, 0, 14);
        context.fillStyle = "#20242e";
        context.fillText(short, 9 - width / 2, 0);
      });
    });
  });
}
