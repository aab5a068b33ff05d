import { entry } from "troupe-client";
import { type Child, h } from "../../common/dom.js";
import { stat, toast } from "../../common/widgets.js";
import { slot } from "../world-hud.js";
import { attempt } from "../feedback.js";
import { classChoices } from "./classes.js";
import type { Hero } from "./hero.js";
import { action, itemIcon, itemListing } from "./parts.js";
import type { Item } from "./protocol.js";

export const potionKey = "R";
const potionCooldownMs = 2000;

export function bagPanel(hero: Hero): Child {
  const { world, view, owned } = hero;
  const chosen = entry(hero.catalog.classes, view.class ?? "");
  const stats = h(
    "div.line.stats",
    {},
    stat("Class", chosen?.title ?? "None"),
    stat("Health", world.self?.maxHp),
    stat("Attack", world.own?.attack),
    stat("Mana", world.own?.maxMana),
  );
  return [
    stats,
    !chosen && classChoices(hero),
    owned.map((item) => itemListing(item, hero.balance(item.name), uses(hero, item))),
    owned.length === 0 && h("p.muted", {}, "Your bag is empty. Monsters drop loot."),
  ];
}

function uses({ world, view }: Hero, { name, title, slot, heal }: Item): Child {
  if (heal > 0) return action("Drink", title, () => world.send("drink", name));
  if (!slot) return undefined;
  if (entry(view.gear, slot) !== name) {
    return action("Wear", title, () => world.send("equip", name), "primary");
  }
  return [
    h("span.tag.good", {}, "Worn"),
    action("Take off", title, () => world.send("unequip", slot)),
  ];
}

const isPotion = (item: Item) => item.heal > 0;

/** Drinks the cheapest potion in the bag. */
export function drinkPotion(hero: Hero): void {
  const potion = hero.owned.find(isPotion);
  if (!potion) toast("You have no potion", "bad");
  else if (hero.msUntil(hero.view.drink_at) === 0) attempt(hero.world.send("drink", potion.name));
}

/** The last slot of the skill bar. */
export function potionSlot(hero: Hero): Child {
  const potion = hero.owned.find(isPotion) ?? hero.items.find(isPotion);
  if (!potion) return undefined;
  const amount = hero.balance(potion.name);
  return slot({
    name: potion.title,
    hint: `Heals ${potion.heal} hp`,
    key: potionKey,
    face: [itemIcon(potion), h("i", {}, amount)],
    waitMs: hero.msUntil(hero.view.drink_at),
    fullWaitMs: potionCooldownMs,
    isLacking: amount === 0,
    use: () => drinkPotion(hero),
  });
}
