import type { Client, World } from "troupe-client";
import { Stage } from "../common/art/stage.js";
import { WorldPainter } from "../common/art/world-painter.js";
import { h, patch } from "../common/dom.js";
import { Camera } from "./camera.js";
import { Controls } from "./controls.js";
import { potionSlot } from "./hero/bag.js";
import { HeroDisplay, type Login } from "./hero/display.js";
import { bossOf } from "./hero/dungeon.js";
import { Hero } from "./hero/hero.js";
import type { SampleGame } from "./hero/protocol.js";
import { hints, hudRefreshMs, roomPanel } from "./hud.js";
import { minimap } from "./minimap.js";
import { onKey } from "./keys.js";
import { repeat, type Screen, until } from "../common/screen.js";
import { creatureCard, ownCard, playerList, skillBar } from "./world-hud.js";

const longestBubble = 40;

export function worldScreen(client: Client, world: World, login: Login): Screen {
  const { chat } = login;
  return (closed) => {
    const stage = new Stage();
    const painter = new WorldPainter(world);
    const controls = new Controls(world, closed);
    const camera = new Camera(stage);
    let sample: HeroDisplay | undefined;
    void Hero.meet(client, world as World<SampleGame>).then((hero) => {
      if (hero && !closed.aborted) sample = new HeroDisplay(hero, login, painter, closed);
    });

    stage.animate((seconds) => {
      const walking = painter.advance(seconds);
      camera.follow(painter.motion.placeOf(world.self ?? world.predicted), world.terrain, seconds);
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

    const [cards, notices, aim] = [h("div"), h("div"), h("div")];
    const [room, players, sheet, dock] = [h("div"), h("div"), h("div"), h("div.dock")];
    const death = h("div.death", {}, h("h1", {}, "You died"), h("p", {}, "You will be back soon."));
    const map = minimap(world, () => painter.scenery, closed);
    const keys = hints(["WASD", "walk"], ["1-9", "cast"], ["Q", "next target"]);
    const screen = h(
      "div.play",
      {},
      stage.canvas,
      death,
      h("div.top-left", {}, cards, notices, aim),
      h("div.top-right", {}, room, map, players),
      h("div.bottom", {}, sheet, chat.element, dock, keys),
    );

    repeat(closed, hudRefreshMs, () => {
      camera.avoid(screen.querySelectorAll(".top-left, .top-right, .bottom, .sheet"));
      const [{ self }, { target }, hero] = [world, controls, sample?.hero];
      const money = client.profile.balances.filter(({ name }) => !hero?.item(name));
      const hasBanner = hero && target === bossOf(hero);
      patch(cards, self && ownCard(world, self, money));
      patch(notices, sample?.notices());
      patch(aim, target && !hasBanner && creatureCard("Target", world, target));
      patch(room, roomPanel(client, world));
      patch(players, playerList(world));
      patch(sheet, sample?.menu.sheet());
      patch(dock, sample?.menu.buttons(), skillBar(world, controls, hero && potionSlot(hero)));
      death.hidden = self?.state !== "dead";
    });
    return screen;
  };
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
