import type { Client, Point, World } from "troupe-client";
import type { Pen } from "../common/art/pen.js";
import { Stage } from "../common/art/stage.js";
import { shorten, WorldPainter } from "../common/art/world-painter.js";
import { h, patch } from "../common/dom.js";
import { repeat, type Screen, until } from "../common/screen.js";
import { Aiming } from "./aiming.js";
import { Camera } from "./camera.js";
import { cellAt } from "./geometry.js";
import { holdPointer } from "./held-input.js";
import { potionSlot } from "./hero/bag.js";
import { HeroDisplay, type Login } from "./hero/display.js";
import { bossOf } from "./hero/dungeon.js";
import { Hero } from "./hero/hero.js";
import type { SampleGame } from "./hero/protocol.js";
import { hints, hostToasts, hudRefreshMs, roomPanel, waitLine } from "./hud.js";
import { onKey } from "./keys.js";
import { minimap } from "./minimap.js";
import { StallDetector } from "./stall-detector.js";
import { Walking } from "./walking.js";
import { ownCard, playerList, skillBar, targetCard } from "./world-hud.js";

const longestBubble = 40;

/** The screen of a world: the map, the player's controls, and the panels around them. */
export function worldScreen(client: Client, world: World, login: Login): Screen {
  const { chat } = login;
  return (closed) => {
    const [stage, viewport] = [new Stage(), h("div.viewport")];
    const painter = new WorldPainter(world);
    const walking = new Walking(world, stage, closed);
    const aiming = new Aiming(world, walking, closed);
    const camera = new Camera(stage, viewport);
    const stallDetector = new StallDetector(client, world, closed);
    hostToasts(viewport, closed);
    let sample: HeroDisplay | undefined;
    void Hero.meet(client, world as World<SampleGame>).then((hero) => {
      if (hero && !closed.aborted) sample = new HeroDisplay(hero, login, painter, closed);
    });

    stage.animate((seconds) => {
      const moving = painter.advance(seconds);
      camera.follow(painter.motion.placeOf(world.self ?? world.predicted), world.terrain, seconds);
      walking.steer();
      painter.draw(stage, moving, aiming.target);
      if (walking.goal) drawGoal(stage.pen, walking.goal);
    });
    stage.canvas.onpointerdown = (event) => pressOnMap(event, stage, walking, aiming);
    // A long press would open the browser's menu for the picture.
    stage.canvas.oncontextmenu = (event) => event.preventDefault();
    until(closed, () => stage.stop());

    onKey(closed, (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      chat.focus();
    });
    until(closed, showSpeech(client, world, painter, stage));
    world.on("die", (creature, killer) => {
      if (creature === world.self)
        chat.note(`${killer?.displayName ?? "Something"} killed you`, "death");
    });

    const [own, aim, notices] = [h("div.own"), h("div.aim"), h("div.notices")];
    const [room, players, banners] = [h("div.where"), h("div"), h("div.banners")];
    const [sheet, dock] = [h("div.sheets"), h("div.dock")];
    const death = h("div.death", {}, h("h1", {}, "You died"), h("p", {}, "You will be back soon."));
    const map = minimap(world, painter, closed);
    const keys = hints(["WASD", "walk"], ["1-9", "cast"], ["Q", "next target"], ["Enter", "chat"]);

    repeat(closed, hudRefreshMs, () => {
      const [{ self }, { target }, hero] = [world, aiming, sample?.hero];
      const money = client.profile.balances.filter(({ name }) => !hero?.item(name));
      const hasBanner = hero && target === bossOf(hero);
      patch(own, self && ownCard(world, self, money));
      patch(aim, target && !hasBanner && targetCard(world, target, () => aiming.choose(undefined)));
      patch(notices, sample?.notices());
      patch(room, roomPanel(client, world, stallDetector));
      patch(players, playerList(world));
      patch(banners, sample?.banners(), waitLine(stallDetector.wait));
      patch(sheet, sample?.menu.sheet());
      patch(dock, sample?.menu.buttons(), skillBar(world, aiming, hero && potionSlot(hero)));
      death.hidden = self?.state !== "dead";
    });
    return h(
      "div.play.world",
      {},
      stage.canvas,
      death,
      h("div.left", {}, own, aim, notices),
      h("div.middle", {}, banners, viewport),
      h("div.right", {}, room, map, players),
      sheet,
      h("div.bottom", {}, chat.element, dock, keys),
    );
  };
}

/** A press on the ground walks there. One on a creature aims at it, and a second walks up to it. */
function pressOnMap(event: PointerEvent, stage: Stage, walking: Walking, aiming: Aiming): void {
  if (event.button !== 0) return;
  const point = stage.toRoom({ x: event.clientX, y: event.clientY });
  const creature = aiming.creatureAt(point);
  if (!creature) {
    walking.goal = cellAt(point);
    holdPointer(event);
  } else if (aiming.isChosen(creature)) walking.goal = creature;
  else aiming.choose(creature);
}

function drawGoal(pen: Pen, { x, y }: Point): void {
  pen.ring("#fff3c8", 0.06, x, 0.3 - y, 0.3, 0.14).oval("#fff3c8", x, 0.3 - y, 0.07, 0.04);
}

/** Shows chat above its speakers. Returns a function that stops it. */
function showSpeech(client: Client, world: World, painter: WorldPainter, stage: Stage): () => void {
  return client.on("chat", ({ player, text }) => {
    const speaker = world.creatures.find((creature) => creature.id === player);
    if (!speaker) return;
    const short = shorten(text, longestBubble);
    painter.effects.add(painter.motion.placeOf(speaker), 4000, (pen) => {
      const { context } = pen;
      pen.at(0, -1.5, Math.max(0.02, 0.85 / stage.cellSize), () => {
        context.font = "600 13px Inter, system-ui, sans-serif";
        const width = context.measureText(short).width + 18;
        pen.box("#fffdf6", -width / 2, -16, width, 24, 9).shape("#fffdf6", -5, 7, 5, 7, 0, 14);
        context.fillStyle = "#20242e";
        context.fillText(short, 9 - width / 2, 0);
      });
    });
  });
}
