import type { Amount } from "troupe-client";
import type { WorldPainter } from "../../common/art/world-painter.js";
import type { Child } from "../../common/dom.js";
import { until } from "../../common/screen.js";
import { toast } from "../../common/widgets.js";
import type { ChatBox } from "../chat.js";
import { onKey } from "../keys.js";
import { displayNameOf, gain, phrase } from "../feedback.js";
import { bagPanel, drinkPotion, potionKey } from "./bag.js";
import { classOffer } from "./classes.js";
import { bossBanner, dungeonPanel, queueNotice, resultBanner } from "./dungeon.js";
import type { Hero } from "./hero.js";
import { leaderboardPanel } from "./leaderboard.js";
import { Menu, type Panel } from "./menu.js";
import { merchantPanel } from "./merchant.js";
import { type Invitation, keepPartyInSync, partyPanel } from "./party.js";
import type { Deal } from "./protocol.js";
import { questPanel, questTracker } from "./quests.js";
import { offerNotice, tradePanel } from "./trade.js";

/** The state that is kept from one world to the next. */
export interface Login {
  readonly chat: ChatBox;
  readonly invitation: Invitation;
  hasDismissedClassOffer: boolean;
  /** Known while the player is in one of the sample game's worlds. */
  hero?: Hero;
}

/** Everything that the sample game adds to a world's screen. */
export class HeroDisplay {
  readonly menu: Menu;
  readonly #found: Record<string, number> = {};
  #queuedAt = performance.now();

  constructor(
    readonly hero: Hero,
    private readonly login: Login,
    private readonly painter: WorldPainter,
    closed: AbortSignal,
  ) {
    const { client, world } = hero;
    this.menu = new Menu(this.#panels(), closed);
    painter.isDark = world.state.boss !== undefined;
    login.chat.offerChannels();
    login.hero = hero;
    until(closed, () => (login.hero = undefined));
    keepPartyInSync(hero, closed);

    onKey(closed, ({ code, repeat }) => code === `Key${potionKey}` && !repeat && drinkPotion(hero));
    const stop = client.on("reward", ({ items }) => this.#showGains(items));
    until(closed, stop);
    world.listenToView("queued", { added: () => (this.#queuedAt = performance.now()) });
    world.on("message", (name, message) => {
      if (name === "deal") showDeal(message);
      else if (name === "declined")
        toast(`${displayNameOf(client, message)} declined your offer`, "bad");
      else toast(phrase(name), "bad");
    });
  }

  banners(): Child {
    return [bossBanner(this.hero), resultBanner(this.hero, this.#found)];
  }

  notices(): Child {
    const { hero, login } = this;
    const offersClass =
      hero.isInTown &&
      !hero.view.class &&
      !login.hasDismissedClassOffer &&
      this.menu.openTitle !== "Bag";
    // One question shows at a time, since a phone has no room for more.
    const question =
      login.invitation.notice() ??
      offerNotice(hero) ??
      (offersClass && classOffer(hero, () => (login.hasDismissedClassOffer = true)));
    return [
      hero.view.queued && queueNotice(hero, performance.now() - this.#queuedAt),
      question,
      this.menu.openTitle !== "Quests" && questTracker(hero),
    ];
  }

  #panels(): Panel[] {
    const { hero, login } = this;
    const close = () => this.menu.close();
    const inTown: Panel[] = [
      { title: "Merchant", key: "M", open: () => () => merchantPanel(hero) },
      { title: "Trade", key: "T", open: () => () => tradePanel(hero) },
      { title: "Dungeon", key: "G", open: () => () => dungeonPanel(hero, close) },
    ];
    return [
      { title: "Bag", key: "B", open: () => () => bagPanel(hero) },
      { title: "Quests", key: "J", open: () => () => questPanel(hero) },
      { title: "Party", key: "P", open: () => () => partyPanel(hero, login.chat, close) },
      { title: "Ranks", key: "L", open: (closed) => leaderboardPanel(hero, closed) },
      ...(hero.isInTown ? inTown : []),
    ];
  }

  /** Each new item's title rises above the player. */
  #showGains(amounts: readonly Amount[]): void {
    const { hero, painter } = this;
    let delayMs = 0;
    for (const { name, amount } of amounts.filter(({ amount }) => amount > 0)) {
      this.#found[name] = (this.#found[name] ?? 0) + amount;
      const [item, { self }] = [hero.item(name), hero.world];
      if (!item || !self) continue;
      painter.effects.caption(
        painter.motion.placeOf(self),
        gain({ name: item.title, amount }),
        delayMs,
      );
      delayMs += 600;
    }
  }
}

function showDeal({ what, ok, reason = "failed" }: Deal): void {
  if (ok) {
    if (what === "trade") toast("The trade is made", "good");
  } else if (what === "trade" && reason === "insufficientBalance") {
    toast("The trade failed: one of you lacks the goods", "bad");
  } else toast(phrase(reason), "bad");
}
