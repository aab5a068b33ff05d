import { h, patch } from "../common/dom.js";
import type { Screen } from "../common/screen.js";
import { editButton } from "./actions.js";
import type { PlayerRow } from "./api-types.js";
import { type Api, messageOf } from "./api.js";
import { stateOf } from "./players.js";
import { Tree } from "./tree.js";

/** One player's data and balances. Each look at the data is logged, so this does not poll. */
export function playerScreen(api: Api, name: string): Screen {
  return () => {
    const path = ["players", name, "data"];
    const [data, balances, problem] = [new Tree(), new Tree(), h("p.error")];
    const about = h("div.stack");
    const load = () => {
      Promise.all([
        api.text(path),
        api.get<PlayerRow & { balances: object }>(["players", name]),
      ]).then(
        ([json, profile]) => {
          patch(problem);
          data.show(json);
          balances.show(JSON.stringify(profile.balances));
          const shownAs =
            profile.display_name !== null &&
            h("p.prose", {}, "Shown as ", h("b", {}, profile.display_name));
          patch(about, shownAs, stateOf(profile));
        },
        (error: unknown) => patch(problem, messageOf(error)),
      );
    };
    load();

    const panel = (title: string, tree: Tree) =>
      h("section.panel.stack", { "aria-label": title }, h("h2", {}, title), tree.element);
    const heading = h(
      "div.line",
      {},
      h("h1.clip.grow", {}, name),
      h("button.small", { onclick: load }, "Refresh"),
      editButton(api, path, `the data of ${name}`, load),
    );
    const panels = h("div.room", {}, panel("Data", data), panel("Balances", balances));
    return h("div.stack.page", {}, heading, about, problem, panels);
  };
}
