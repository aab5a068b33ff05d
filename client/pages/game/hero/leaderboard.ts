import { type Child, h } from "../../common/dom.js";
import { poll } from "../../common/screen.js";
import { count, row, table } from "../../common/widgets.js";
import { explain } from "../feedback.js";
import type { Hero } from "./hero.js";

const refreshMs = 3000;

interface Score {
  name: string;
  display_name?: string;
  score: number;
}

/** Asks for the board until the panel is closed. */
export function leaderboardPanel(hero: Hero, closed: AbortSignal): () => Child {
  let board = (): Child => h("p.empty", {}, "Loading…");
  poll(closed, refreshMs, {
    load: () => hero.client.call<Score[]>("leaderboard/rating", "top"),
    show: (top) => {
      const rows = () =>
        top.map(({ name, display_name = name, score }, index) =>
          row(name, index + 1, display_name, count(score)),
        );
      board = () =>
        table(["Place", "Player", "Rating"], rows(), "Nobody has finished the dungeon yet.");
    },
    fail: (error) => (board = () => h("p.error", {}, explain(error))),
  });
  return () => [h("p.muted", {}, `Your rating is ${count(hero.view.rating ?? 0)}.`), board()];
}
