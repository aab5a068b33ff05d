import type { Client, RoomInfo, RoomList } from "troupe-client";
import { h, patch } from "../common/dom.js";
import { Pager } from "../common/pager.js";
import { count, logo, plural, row, table } from "../common/widgets.js";
import { hudRefreshMs, waitLine, wallet } from "./hud.js";
import { menuPicture } from "./pictures.js";
import { poll, repeat, type Screen } from "../common/screen.js";
import { currentWait } from "./waits.js";
import { attempt, explain } from "./feedback.js";

const refreshMs = 2000;

/** The sample content's rooms for `troupe bench`. They can be played, but are not much of a game. */
const isForBench = (room: RoomInfo) => room.blueprint.startsWith("bench-");

/** The sample game begins there, with the choice of a class. */
const isStart = (room: RoomInfo) => room.blueprint === "town";

/** The screen outside any room: the blueprints that can be played, and the open rooms. */
export function lobbyScreen(client: Client): Screen {
  return (closed) => {
    const [cards, others, open] = [h("div.cards"), h("div.line.others"), h("div")];
    const [profileLine, wait] = [h("div.line.purse"), h("div")];
    const listing = h("section.panel.stack", {}, h("h2", {}, "Open rooms"), open);
    const choices = h("fieldset.stack", {}, cards, others, listing);
    const pictures = new Map<string, HTMLElement>();
    const pager = new Pager(0);

    // Nothing can be chosen during a wait, since the choice would be carried out later, by
    // surprise.
    const showWait = () => {
      const text = currentWait(client);
      patch(wait, waitLine(text));
      choices.disabled = text !== undefined;
    };
    repeat(closed, hudRefreshMs, showWait);
    const enter = (name: string, request: Promise<unknown>) => {
      attempt(request, `Entering ${name}…`);
      showWait();
    };
    const start = ({ name, capacity }: RoomInfo) =>
      enter(name, capacity > 1 ? client.join(name) : client.create(name));

    const card = (blueprint: RoomInfo, index: number) => {
      const { name, kind, capacity } = blueprint;
      const picture = pictures.get(name) ?? menuPicture(kind, index + 1, 7, 4);
      pictures.set(name, picture);
      const company = capacity > 1 ? `Shared by up to ${count(capacity)} players` : "For you alone";
      const tag = h(kind === "battle" ? "span.tag.warn" : "span.tag.good", {}, kind);
      return h(
        "button.card",
        { onclick: () => start(blueprint), "aria-label": `Play ${name}`, "data-key": name },
        picture,
        h(
          "div",
          {},
          h("div.line", {}, h("h2.grow.clip", {}, name), tag),
          isStart(blueprint) ? h("p.start", {}, "Start here") : h("p.muted", {}, company),
        ),
      );
    };

    const roomRow = ({ id, name, blueprint, players, capacity }: RoomInfo) => {
      const join = { onclick: () => enter(name, client.join(id)), disabled: players >= capacity };
      const button = h("div.line", {}, h("button.small", join, "Join"));
      return row(
        id,
        h("b", {}, name),
        blueprint,
        `${players} of ${plural(capacity, "seat")}`,
        button,
      );
    };

    const showList = (list: RoomList) => {
      const { rooms, blueprints } = list;
      const games = blueprints.filter((blueprint) => !isForBench(blueprint));
      games.sort((a, b) => Number(isStart(b)) - Number(isStart(a)) || b.capacity - a.capacity);
      const benches = blueprints
        .filter(isForBench)
        .map((blueprint) => h("button.small", { onclick: () => start(blueprint) }, blueprint.name));
      const { level, balances } = client.profile;
      patch(profileLine, h("span.tag.info", {}, `Level ${level}`), wallet(balances));
      patch(cards, games.map(card));
      patch(others, benches.length > 0 && h("span.muted", {}, "Benchmark rooms"), benches);
      patch(
        open,
        table(["Room", "Blueprint", "Players", ""], rooms.map(roomRow), "Nobody is playing yet."),
        pager.buttons(list.rooms.at(-1)?.id, list.more, reload),
      );
    };
    const reload = poll(closed, refreshMs, {
      load: () => client.listRooms(pager.after),
      show: showList,
      fail: (error) => patch(open, h("p.error", {}, explain(error))),
    });

    const logOut = h("button.small", { onclick: () => client.close() }, "Log out");
    const account = h("b.clip.account", {}, client.displayName);
    return h(
      "div.lobby.stack",
      {},
      h("header.line", {}, logo(), profileLine, account, logOut),
      h("h1", {}, "Where to?"),
      choices,
      wait,
    );
  };
}
