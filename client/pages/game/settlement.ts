import type { Client, Settlement } from "troupe-client";
import { h, patch } from "../common/dom.js";
import { count, stat } from "../common/widgets.js";
import { recall } from "./storage.js";
import { gain, newLevel } from "./feedback.js";

/**
 * Shows the result of a battle. If the player wants to play again, `then` is given the blueprint.
 * That is offered only in the browser that showed the battle.
 */
export function showSettlement(
  client: Client,
  { room, result, score, seconds, rewards }: Settlement,
  then: (again?: string) => void,
): void {
  const last = recall(`battle of ${client.account}`);
  const battle = last?.room === room ? last : undefined;
  const isWin = result === "win";

  // The profile with the rewards may come after the settlement.
  const news = h("p.level");
  const showLevel = () => {
    const { level } = client.profile;
    patch(news, battle && level > battle.level && newLevel(level));
  };
  const stop = client.on("reward", showLevel);
  showLevel();

  const form = h(
    "form.stack",
    { method: "dialog" },
    h("h1", {}, isWin ? "Victory" : "Defeat"),
    h("p.muted", {}, isWin ? "The base stands." : "The base has fallen."),
    h("div.line", {}, stat("Score", count(score)), stat("Time", `${seconds} s`)),
    h("div.line", {}, ...rewards.map((reward) => h("span.tag.warn", {}, gain(reward)))),
    news,
    h(
      "div.line",
      {},
      battle && h("button", { value: "again" }, "Play again"),
      h("button.primary", { autofocus: true }, "Back to the rooms"),
    ),
  );
  const dialog = h(`dialog.panel.settlement.${isWin ? "won" : "lost"}`, {}, form);
  dialog.onclose = () => {
    stop();
    dialog.remove();
    then(dialog.returnValue === "again" ? battle?.blueprint : undefined);
  };
  document.body.appendChild(dialog).showModal();
}
