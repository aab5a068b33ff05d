import { playerLook } from "../../common/art/figures.js";
import { h } from "../../common/dom.js";
import { portrait } from "../pictures.js";
import { type Hero, rowsOf } from "./hero.js";
import { action, bonuses, listing, notice } from "./parts.js";

export function classChoices({ client, world, catalog }: Hero): HTMLElement[] {
  return rowsOf(catalog.classes).map(({ name, title, hp, attack, mana, skills }) => {
    const learned = skills.map((id) => world.figures.skills.get(id)?.name);
    return listing(
      name,
      portrait(playerLook(client.account, name)),
      title,
      [...learned, bonuses({ hp, attack, mana })].join(", "),
      action("Choose", title, () => world.send("choose_class", name), "primary"),
    );
  });
}

/** A player can walk and fight without a class, and choose one later in the bag. */
export function classOffer(hero: Hero, dismiss: () => void): HTMLElement {
  const later = h("button.small", { onclick: dismiss }, "Later");
  const heading = h("div.line", {}, h("b.grow", {}, "Choose a class"), later);
  return notice("Classes", heading, classChoices(hero));
}
