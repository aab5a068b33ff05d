import type { Client, Room } from "troupe-client";
import { toast } from "../common/widgets.js";
import { battleScreen } from "./battle.js";
import { ChatBox } from "./chat.js";
import type { Login } from "./hero/display.js";
import { Invitation } from "./hero/party.js";
import { lobbyScreen } from "./lobby.js";
import { show } from "../common/screen.js";
import { showSettlement } from "./settlement.js";
import { attempt, gain, phrase } from "./words.js";
import { worldScreen } from "./world.js";

/** How long the last room stays on the screen while the next may still come. */
const passageMs = 5000;

/** Leads a login from screen to screen. */
export function play(client: Client): void {
  const chat = new ChatBox(client);
  const login: Login = { chat, invitation: new Invitation(client), hasPutOffClass: false };
  let passage: ReturnType<typeof setTimeout> | undefined;
  let settledRoom = 0;
  const showLobby = () => show(lobbyScreen(client));

  const enter = (room: Room) => {
    clearTimeout(passage);
    if (room.kind === "world") show(worldScreen(client, room, login));
    else if (room.kind === "battle") show(battleScreen(client, room));
    else {
      toast("This page cannot show that kind of room", "bad");
      attempt(client.leave());
    }
  };

  client.on("room", enter);
  client.on("left", (room, reason) => {
    if (client.state === "ended" || room.id === settledRoom) return;
    const isTravelling = reason === "portal" || reason === "summoned";
    if (reason !== "asked" && !isTravelling) toast(phrase(reason), "bad");
    passage = setTimeout(showLobby, isTravelling ? passageMs : 100);
  });
  client.on("settlement", (settlement) => {
    settledRoom = settlement.room;
    const blueprint = client.room?.blueprint;
    showSettlement(settlement, (again) => {
      if (client.state === "ended") return;
      showLobby();
      if (again && blueprint) attempt(client.create(blueprint));
    });
  });
  client.on("reward", ({ items }) => {
    if (items.length === 0 || client.room?.kind !== "world") return;
    const titled = items.map(({ name, amount }) => ({
      name: login.hero?.item(name)?.title ?? name,
      amount,
    }));
    chat.note(titled.map(gain).join(", "), "reward");
  });
  client.on("announcement", (text) => {
    toast(text);
    chat.note(text, "announcement");
  });
  client.on("moved", (room) => toast(`The room moved to ${room.node}`, "good"));
  client.on("resume", () => toast(`Resumed on ${client.gateway}`, "good"));
  client.on("end", () => clearTimeout(passage));

  if (client.room) enter(client.room);
  else showLobby();
}
