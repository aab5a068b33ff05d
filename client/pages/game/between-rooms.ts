// The time between two rooms. The last room stays on the screen while the next one may still come.
import type { Client } from "troupe-client";
import { toast } from "../common/widgets.js";
import { beginWait, noticeableWaitMs } from "./waits.js";

/** A join from inside a room leaves that room first, and the next follows at once. */
const joinMs = 100;
const slowMs = 5000;
/** By default, the server holds a reservation for half as long. */
const giveUpMs = 60_000;

/**
 * Shows the lobby unless another room comes in time. Returns a function to call when one has come.
 */
export function waitForNextRoom(client: Client, isTravelling: boolean, showLobby: () => void) {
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
      beginWait("On the way…", noticeableWaitMs),
      client.on("portalRefused", () => after(joinMs, giveUp)),
      // A new connection knows nothing of the portal, and may find the player in no room.
      client.on("resume", () => after(slowMs, giveUp)),
    );
    after(giveUpMs, () => {
      toast("The next room did not answer", "bad");
      giveUp();
    });
  } else after(joinMs, giveUp);
  return end;
}
