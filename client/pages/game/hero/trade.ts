import { entries } from "troupe-client";
import { type Child, h } from "../../common/dom.js";
import { toast } from "../../common/widgets.js";
import { attempt, displayNameOf } from "../feedback.js";
import type { Hero } from "./hero.js";
import { action, notice, withFields } from "./parts.js";

const maxAmount = 1_000_000;
/**
 * A new offer can be accepted only after this time, so its sender cannot swap it just before a tap.
 */
const readingMs = 1000;
let shownOffer = { key: "", since: 0 };

export function tradePanel(hero: Hero): Child {
  const { client, neighbours } = hero;
  if (neighbours.length === 0) return h("p.muted", {}, "Nobody else is here to trade with.");
  const goods = [{ name: "gold", title: "Gold" }, ...hero.items];

  const onsubmit = withFields((fields) => {
    const side = (verb: string) => {
      const amounts = goods.map(
        ({ name }) => [name, Number(fields.get(`${verb} ${name}`))] as const,
      );
      return Object.fromEntries(amounts.filter(([, amount]) => amount > 0));
    };
    const to = fields.get("to") as string;
    const sent = hero.world.send("offer", { to, give: side("Give"), take: side("Get") });
    attempt(sent.then(() => toast(`You made ${displayNameOf(client, to)} an offer`, "good")));
  });

  const fieldsFor = ({ name, title }: (typeof goods)[number]) => {
    const field = (verb: string, max: number) => {
      const names = { name: `${verb} ${name}`, "aria-label": `${verb} ${title}` };
      return h("input", { ...names, type: "number", min: 0, max, disabled: max === 0 });
    };
    const owned = Math.min(hero.balance(name), maxAmount);
    const label = h("span.clip", {}, title, owned > 0 && h("span.muted", {}, ` ${owned}`));
    return [label, field("Give", owned), field("Get", maxAmount)];
  };

  const partner = (value: string) => h("option", { value }, displayNameOf(client, value));
  const headings = ["", "You give", "You get"].map((text) => h("span.muted", {}, text));
  return h(
    "form.stack",
    { onsubmit },
    h(
      "div.line",
      {},
      // If the list were patched in place, the selected name could change into another.
      h("input.grow", {
        name: "to",
        list: "partners",
        "aria-label": "Trade with",
        placeholder: "Trade with",
        autocomplete: "off",
        required: true,
      }),
      h("button.primary", {}, "Offer"),
    ),
    h("datalist", { id: "partners" }, neighbours.map(partner)),
    h("div.goods", {}, headings, goods.map(fieldsFor)),
  );
}

/** The oldest offer that waits for an answer. The next one shows after it. */
export function offerNotice(hero: Hero): Child {
  const [oldest] = entries(hero.view.offers).sort(([, a], [, b]) => a.id - b.id);
  if (!oldest) return undefined;
  const [from, { id, give, take }] = oldest;
  const key = `${hero.world.id} ${id}`;
  if (key !== shownOffer.key) shownOffer = { key, since: performance.now() };
  const answer = (accept: boolean) => () => hero.world.send("answer_offer", { from, id, accept });
  const accept = action("Accept", "the offer", answer(true), "primary");
  accept.disabled ||= performance.now() < shownOffer.since + readingMs;
  return notice(
    "Offer",
    h(
      "p",
      {},
      h("bdi", {}, displayNameOf(hero.client, from)),
      ` offers ${hero.describe(give)} for ${hero.describe(take)}`,
    ),
    h("div.line", { "data-key": id }, accept, action("Decline", "the offer", answer(false))),
  );
}
