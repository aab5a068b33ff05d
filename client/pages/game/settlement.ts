import type { Settlement } from "troupe-client";
import { h } from "../common/dom.js";
import { count, figure } from "../common/widgets.js";
import { gain } from "./words.js";

/** `then` is told whether the player wants to play again. */
export function showSettlement(settlement: Settlement, then: (again: boolean) => void): void {
  const { result, score, seconds, rewards } = settlement;
  const isWin = result === "win";
  const form = h(
    "form.stack",
    { method: "dialog" },
    h("h1", {}, isWin ? "Victory" : "Defeat"),
    h("p.muted", {}, isWin ? "The base stands." : "The base has fallen."),
    h("div.line", {}, figure("Score", count(score)), figure("Time", `${seconds} s`)),
    h("div.line", {}, ...rewards.map((reward) => h("span.tag.warn", {}, gain(reward)))),
    h(
      "div.line",
      {},
      h("button", { value: "again" }, "Play again"),
      h("button.primary", { autofocus: true }, "Back to the rooms"),
    ),
  );
  const dialog = h(`dialog.panel.settlement.${isWin ? "won" : "lost"}`, {}, form);
  dialog.onclose = () => {
    dialog.remove();
    then(dialog.returnValue === "again");
  };
  document.body.appendChild(dialog).showModal();
}
