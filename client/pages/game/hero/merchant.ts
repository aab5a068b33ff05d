import { type Child, h } from "../../common/dom.js";
import { count } from "../../common/widgets.js";
import type { Hero } from "./hero.js";
import { action, itemListing } from "./parts.js";
import type { Item } from "./protocol.js";

const priceTag = (gold: number) => h("span.tag.warn", {}, `${count(gold)} gold`);

export function merchantPanel(hero: Hero): Child {
  const forSale = (item: Item) => {
    const buy = action("Buy", item.title, () => hero.world.send("buy", item.name));
    return itemListing(item, 1, priceTag(item.price), buy);
  };
  const wanted = (item: Item) => {
    const sell = action("Sell", item.title, () => hero.world.send("sell", item.name));
    return itemListing(item, hero.balance(item.name), priceTag(Math.floor(item.price / 2)), sell);
  };
  const sellable = hero.owned.filter(({ price }) => price > 0);
  return [
    h("p.muted", {}, `You have ${count(hero.balance("gold"))} gold.`),
    hero.items.filter(({ sold }) => sold).map(forSale),
    sellable.length > 0 && h("h3", {}, "From your bag"),
    sellable.map(wanted),
  ];
}
