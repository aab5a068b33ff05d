import type { Client, Room } from "troupe-client";
import { show } from "../common/screen.js";
import { toast } from "../common/widgets.js";
import { battleScreen } from "./battle.js";
import { ChatBox } from "./chat.js";
import type { Login } from "./hero/display.js";
import { Invitation } from "./hero/party.js";
import { tapOrClick } from "./hud.js";
import { lobbyScreen } from "./lobby.js";
import { remember } from "./storage.js";
import { waitForNextRoom } from "./between-rooms.js";
import { showSettlement } from "./settlement.js";
import { attempt, explain, gain, newLevel, phrase } from "./feedback.js";
import { worldScreen } from "./world.js";

const howToPlay = `${tapOrClick} the ground to walk, or hold it. ${tapOrClick} a monster to aim, then a skill.`;

/** Shows the right screen for the client's state, until the login ends. */
export function play(client: Client): void {
  const chat = new ChatBox(client);
  const login: Login = { chat, invitation: new Invitation(client), hasDismissedClassOffer: false };
  let stopWaitingForRoom: (() => void) | undefined;
  let settledRoom = 0;
  let hasSeenWorld = false;
  const showLobby = () => show(lobbyScreen(client));

  const enter = (room: Room) => {
    stopWaitingForRoom?.();
    if (room.kind === "world") {
      if (!hasSeenWorld) chat.note(howToPlay, "hint");
      hasSeenWorld = true;
      show(worldScreen(client, room, login));
    } else if (room.kind === "battle") {
      const battle = { room: room.id, blueprint: room.blueprint, level: client.profile.level };
      remember(`battle of ${client.account}`, battle);
      show(battleScreen(client, room));
    } else {
      toast("This page cannot show that kind of room", "bad");
      attempt(client.leave());
    }
  };

  client.on("room", enter);
  client.on("left", (room, reason) => {
    if (client.state === "ended" || room.id === settledRoom) return;
    const isTravelling = reason === "portal" || reason === "summoned";
    if (reason !== "asked" && !isTravelling) toast(phrase(reason), "bad");
    stopWaitingForRoom = waitForNextRoom(client, isTravelling, showLobby);
  });
  client.on("settlement", (settlement) => {
    settledRoom = settlement.room;
    showSettlement(client, settlement, (again) => {
      // The game may have taken the player to another room meanwhile.
      if (client.state === "ended" || (client.room && client.room.id !== settledRoom)) return;
      if (again) attempt(client.create(again), `Entering ${again}…`);
      showLobby();
    });
  });
  client.on("end", () => stopWaitingForRoom?.());
  showNotifications(client, login);

  if (client.room) enter(client.room);
  else {
    attempt(client.rejoin(), "Returning to your room…");
    showLobby();
  }
}

/** Tells the player about rewards, announcements and moves, on every screen. */
function showNotifications(client: Client, login: Login): void {
  const { chat } = login;
  let { level } = client.profile;
  const reportLevel = () => {
    const hasRisen = client.profile.level > level;
    level = client.profile.level;
    if (!hasRisen) return;
    toast(newLevel(level), "good");
    chat.note(newLevel(level), "announcement");
  };

  client.on("reward", ({ items }) => {
    if (items.length === 0 || client.room?.kind !== "world") return;
    const titled = items.map(({ name, amount }) => ({
      name: login.hero?.item(name)?.title ?? name,
      amount,
    }));
    chat.note(titled.map(gain).join(", "), "reward");
  });
  client.on("reward", reportLevel);
  client.on("resume", reportLevel);
  client.on("portalRefused", (refusal) => {
    toast(`You cannot travel now. ${explain(refusal)}`, "bad");
  });
  client.on("announcement", (text) => {
    toast(text);
    chat.note(text, "announcement");
  });
  client.on("moved", (room) => toast(`The room moved to ${room.node}`, "good"));
  client.on("resume", () => toast(`Resumed on ${client.gateway}`, "good"));
}
