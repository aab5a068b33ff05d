import { entry } from "troupe-client";
import { monsterLook } from "../../common/art/figures.js";
import { type Child, h } from "../../common/dom.js";
import { meter } from "../../common/widgets.js";
import { portrait } from "../pictures.js";
import { type Hero, rowsOf } from "./hero.js";
import { action, listing, notice } from "./parts.js";
import type { Quest } from "./protocol.js";

export function questPanel(hero: Hero): Child {
  return rowsOf(hero.catalog.quests).map((quest) => {
    const { name, title, monster, rewards } = quest;
    const picture = portrait(monsterLook(monster));
    return [
      listing(name, picture, title, `Pays ${hero.describe(rewards)}`),
      h("div.line", {}, h("div.grow", {}, progressMeter(hero, quest)), nextStep(hero, quest)),
    ];
  });
}

/** The quests that are under way. */
export function questTracker(hero: Hero): Child {
  const taken = rowsOf(hero.catalog.quests).filter(
    ({ name }) => entry(hero.view.quests, name)?.done === false,
  );
  const lines = taken.map((quest) => [
    h("div.line", {}, h("b.grow.clip", {}, quest.title), nextStep(hero, quest)),
    progressMeter(hero, quest),
  ]);
  return taken.length > 0 && notice("Quest progress", lines);
}

function progressMeter({ world, view }: Hero, { name, monster, kills }: Quest): HTMLElement {
  const killed = entry(view.quests, name)?.kills ?? 0;
  const prey = world.figures.monsters.get(monster)?.name ?? "Kills";
  return meter("quest", killed, kills, `${prey} ${killed} / ${kills}`);
}

function nextStep({ world, view, isInTown }: Hero, { name, title, kills }: Quest): Child {
  const progress = entry(view.quests, name);
  if (progress?.done) return h("span.tag.good", {}, "Done");
  if (progress && progress.kills < kills) return undefined;
  if (!isInTown) return h("span.tag.info", {}, progress ? "Claim in town" : "Take it in town");
  return progress
    ? action("Claim", title, () => world.send("claim_quest", name), "primary")
    : action("Accept", title, () => world.send("accept_quest", name), "primary");
}
