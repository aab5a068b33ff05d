// Describes what the player is waiting for. Each screen has a line that shows it.
import type { Client } from "troupe-client";

/** A shorter wait is not shown. */
export const noticeableWaitMs = 750;

const waits = new Set<{ text: string; showsAt: number }>();

/** Shows `text` after the delay. Returns a function that ends the wait. */
export function beginWait(text: string, delayMs: number): () => void {
  const wait = { text, showsAt: performance.now() + delayMs };
  waits.add(wait);
  return () => waits.delete(wait);
}

/** Shows a wait until the action is settled. With a `text`, the wait is shown at once. */
export function waitFor<Answer>(action: Promise<Answer>, text?: string): Promise<Answer> {
  return action.finally(beginWait(text ?? "Waiting for the server…", text ? 0 : noticeableWaitMs));
}

export function currentWait(client: Client): string | undefined {
  if (client.state !== "online") return "The connection is lost. Reconnecting…";
  return [...waits].find(({ showsAt }) => performance.now() >= showsAt)?.text;
}
