// The types of the sample game's state and messages. docs/start/sample-game.md describes them.

/** Lua's empty table arrives as a list, so read these with `entry` and `entries`. */
export type ByName<Value> = Readonly<Record<string, Value>> | readonly never[];

export interface Item {
  name: string;
  title: string;
  slot?: string;
  price: number;
  sold: boolean;
  attack: number;
  hp: number;
  heal: number;
}

export interface HeroClass {
  name: string;
  title: string;
  hp: number;
  attack: number;
  mana: number;
  skills: number[];
}

export interface Quest {
  name: string;
  title: string;
  monster: number;
  kills: number;
  rewards: ByName<number>;
}

export interface Catalog {
  items: ByName<Item>;
  classes: ByName<HeroClass>;
  quests: ByName<Quest>;
}

/** `give` and `take` are as its sender sees them. */
export interface Offer {
  id: number;
  give: ByName<number>;
  take: ByName<number>;
}

export interface Deal {
  what: "buy" | "sell" | "drink" | "trade";
  ok: boolean;
  reason?: string;
}

export interface SampleGame {
  state: { boss?: number; phase?: number; result?: "won" | "lost"; home_at?: number };
  view: {
    class?: string;
    gear?: ByName<string>;
    quests?: ByName<{ kills: number; done: boolean }>;
    rating?: number;
    party?: string[];
    drink_at?: number;
    queued?: boolean;
    offers?: ByName<Offer>;
  };
  handlers: {
    catalog(): Partial<Catalog> | null;
    choose_class(name: string): null;
    equip(item: string): null;
    unequip(slot: string): null;
    drink(item: string): null;
    sync_party(): null;
    buy(item: string): null;
    sell(item: string): null;
    offer(offer: Omit<Offer, "id"> & { to: string }): null;
    answer_offer(answer: { from: string; id: number; accept: boolean }): null;
    accept_quest(quest: string): null;
    claim_quest(quest: string): null;
    queue(): null;
    unqueue(): null;
  };
  messages: { deal: Deal; declined: string; unmatched: null };
}
