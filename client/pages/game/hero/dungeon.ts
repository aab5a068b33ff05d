// The queue for the dungeon, its boss and its result.
import type { Creature } from "troupe-client";
import { type Child, h } from "../../common/dom.js";
import { count, meter } from "../../common/widgets.js";
import type { Hero } from "./hero.js";
import { action, notice } from "./parts.js";

export function dungeonPanel({ world, view }: Hero, close: () => void): Child {
  return [
    h(
      "p",
      {},
      "Up to three players of a like rating face the boss. After a short wait you go alone.",
    ),
    h("p.muted", {}, "Bring a class, gear and potions, and step out of the red circles."),
    !view.queued && action("Join", "the queue", () => world.send("queue").then(close), "primary"),
  ];
}

export function queueNotice({ world }: Hero, waitedMs: number): HTMLElement {
  const wait = h("b.grow", {}, `In the queue for ${Math.floor(waitedMs / 1000)} s`);
  const leave = action("Leave", "the queue", () => world.send("unqueue"));
  return notice("Queue", h("div.line", {}, wait, leave));
}

export function bossOf({ world }: Hero): Creature | undefined {
  return world.creatures.find(({ id, monster }) => monster && id === world.state.boss);
}

export function bossBanner(hero: Hero): Child {
  const { phase, result } = hero.world.state;
  const boss = bossOf(hero);
  if (!boss || result) return undefined;
  const { name, hp, maxHp } = boss;
  return h(
    "section.glass.notice.banner",
    { "aria-label": "Boss" },
    h("div.line", {}, h("h2.grow.clip", {}, name), h("span.tag.bad", {}, `Phase ${phase ?? 1}`)),
    meter("foe", hp, maxHp, `${count(hp)} / ${count(maxHp)}`),
  );
}

/** `found` is what the player has gained in this room. */
export function resultBanner(hero: Hero, found: Record<string, number>): Child {
  const { result, home_at } = hero.world.state;
  if (!result) return undefined;
  const seconds = Math.ceil(hero.msUntil(home_at) / 1000);
  return h(
    `section.glass.notice.banner.${result}`,
    { "aria-label": "Result" },
    h("h1", {}, result === "won" ? "Victory" : "Time is up"),
    h("p", {}, `You found ${hero.describe(found)}.`),
    h("p.muted", {}, `Your rating is now ${count(hero.view.rating ?? 0)}.`),
    h("p.muted", {}, seconds > 0 ? `Back to the town in ${seconds} s` : "On the way to the town…"),
  );
}
