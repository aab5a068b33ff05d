// The time between two rooms. The last one stays on the screen while the next may still come.
import type { Client } from "troupe-client";
import { toast } from "../common/widgets.js";
import { beginWait, patienceMs } from "./waits.js";

/** A join from inside a room leaves that room first, and the next follows at once. */
const joinMs = 100;
const slowMs = 5000;
/** The server holds a seat for half as long, by default. */
const hopelessMs = 60_000;

/** Shows the lobby unless a room comes. Returns a function to call when one has. */
export function showPassage(client: Client, isTravelling: boolean, showLobby: () => void) {
  const stops: (() => void)[] = [];
  const end = () => stops.splice(0).forEach((stop) => stop());
  const giveUp = () => {
    end();
    showLobby();
  };
  const after = (ms: number, act: () => void) => {
    const timer = setTimeout(act, ms);
    stops.push(() => clearTimeout(timer));
  };

  if (isTravelling) {
    stops.push(
      beginWait("The next room does not answer yet. Waiting for it…", slowMs),
      beginWait("On the way…", patienceMs),
      client.on("portalRefused", () => after(joinMs, giveUp)),
      // A new connection knows nothing of the portal, and may find the player in no room.
      client.on("resume", () => after(slowMs, giveUp)),
    );
    after(hopelessMs, () => {
      toast("The next room did not answer", "bad");
      giveUp();
    });
  } else after(joinMs, giveUp);
  return end;
}
