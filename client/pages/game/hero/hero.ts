import { type Client, entries, entry, type World } from "troupe-client";
import { count } from "../../common/widgets.js";
import type { ByName, Catalog, Item, SampleGame } from "./protocol.js";

export const rowsOf = <Row>(table: ByName<Row> | undefined): Row[] =>
  entries(table).map(([, row]) => row);

/** The player in one of the sample game's worlds. */
export class Hero {
  /** Cheapest first. */
  readonly items: Item[];

  private constructor(
    readonly client: Client,
    readonly world: World<SampleGame>,
    readonly catalog: Catalog,
  ) {
    this.items = rowsOf(catalog.items).sort((a, b) => a.price - b.price);
  }

  /**
   * Resolves with undefined in a world of another game. Such a world is sent no message, unless its
   * view looks like the sample game's.
   */
  static async meet(client: Client, world: World<SampleGame>): Promise<Hero | undefined> {
    if (entry(world.view, "gear") === undefined || world.view.rating === undefined) return;
    const { items, classes, quests } = (await askForCatalog(world)) ?? {};
    return items && classes && quests && new Hero(client, world, { items, classes, quests });
  }

  get view(): SampleGame["view"] {
    return this.world.view;
  }

  get isInTown(): boolean {
    return this.view.offers !== undefined;
  }

  get owned(): Item[] {
    return this.items.filter(({ name }) => this.balance(name) > 0);
  }

  /** The names of the other players in view. */
  get neighbours(): string[] {
    const { creatures, self } = this.world;
    return creatures.filter((one) => !one.monster && one !== self).map(({ name }) => name);
  }

  balance(name: string): number {
    return this.client.profile.balances.find((amount) => amount.name === name)?.amount ?? 0;
  }

  item(name: string): Item | undefined {
    return entry(this.catalog.items, name);
  }

  /** Such as "7 gold, 1 Iron sword". */
  describe(goods: ByName<number>): string {
    const parts = entries(goods).map(
      ([name, amount]) => `${count(amount)} ${this.item(name)?.title ?? name}`,
    );
    return parts.join(", ") || "nothing";
  }

  /** How long until the room's clock reads `time`. */
  msUntil(time = 0): number {
    return Math.max(0, time - this.world.now * this.world.tickMs);
  }
}

async function askForCatalog(world: World<SampleGame>): Promise<Partial<Catalog> | null> {
  try {
    return await world.send("catalog");
  } catch (error) {
    return entry(error, "reason") === "answerLost" ? askForCatalog(world) : null;
  }
}
