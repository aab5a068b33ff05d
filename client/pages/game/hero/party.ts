import type { Client } from "troupe-client";
import { type Child, h } from "../../common/dom.js";
import { until } from "../../common/screen.js";
import { meter, toast } from "../../common/widgets.js";
import type { ChatBox } from "../chat.js";
import { attempt, displayNameOf } from "../feedback.js";
import type { Hero } from "./hero.js";
import { action, listing, notice, withFields } from "./parts.js";

const invitationMs = 60_000;
const listedNeighbours = 20;

/** The last invitation to a party. It lasts for the login, so it stays through a portal. */
export class Invitation {
  #last?: { from: string; displayName: string; at: number };

  constructor(private readonly client: Client) {
    client.on("message", (name, message: Record<string, unknown> | null) => {
      if (name !== "invited" || typeof message?.from !== "string") return;
      const { from, display_name } = message;
      const displayName = typeof display_name === "string" ? display_name : from;
      this.#last = { from, displayName, at: performance.now() };
    });
  }

  notice(): Child {
    if (!this.#last || performance.now() > this.#last.at + invitationMs) return undefined;
    const { from, displayName } = this.#last;
    const dismiss = () => (this.#last = undefined);
    const accept = () => {
      dismiss();
      return this.client.call("party", "accept", from);
    };
    return notice(
      "Invitation",
      h("p", {}, h("bdi", {}, displayName), " invites you to a party"),
      h(
        "div.line",
        { "data-key": from },
        action("Join", "the party", accept, "primary"),
        h("button.small", { onclick: dismiss }, "Ignore"),
      ),
    );
  }
}

/**
 * The room reads the player's party only when asked, and the player may have joined one elsewhere.
 */
export function keepPartyInSync({ client, world }: Hero, closed: AbortSignal): void {
  const sync = (members: unknown) => {
    // It is refused only if the room has just been asked.
    if (!closed.aborted && Array.isArray(members) && members.length > 0)
      void world.send("sync_party");
  };
  const stop = client.on("message", (name, members) => name === "party" && sync(members));
  until(closed, stop);
  if (!world.view.party) client.call("party", "members").then(sync, () => undefined);
}

export function partyPanel(hero: Hero, chat: ChatBox, close: () => void): Child {
  const { client, world } = hero;
  const members = hero.view.party ?? [];
  const invite = async (name: string) => {
    await client.call("party", "invite", name);
    toast(`You invited ${displayNameOf(client, name)}`, "good");
  };
  const whisperTo = (name: string) => {
    close();
    chat.whisperTo(name);
  };
  const whisperButton = (name: string) => {
    const attributes = { onclick: () => whisperTo(name), "aria-label": `Whisper to ${name}` };
    return name !== client.account && h("button.small", attributes, "Whisper");
  };

  const member = (name: string) => {
    const creature = world.creatures.find((one) => !one.monster && one.name === name);
    const health = creature
      ? meter("health", creature.hp, creature.maxHp)
      : h("span.muted", {}, "Elsewhere");
    return listing(name, false, displayNameOf(client, name), false, health, whisperButton(name));
  };
  const stranger = (name: string) => {
    const button = action("Invite", name, () => invite(name));
    return listing(name, false, displayNameOf(client, name), false, button, whisperButton(name));
  };

  const onsubmit = withFields((fields) => {
    const name = (fields.get("name") as string).trim();
    if (fields.has("whisper")) whisperTo(name);
    else attempt(invite(name));
  });
  const field = { name: "name", "aria-label": "A player's name", placeholder: "A player's name" };
  const byName = h(
    "form.line",
    { onsubmit },
    h("input.grow", { ...field, required: true, maxlength: 64, autocomplete: "off" }),
    h("button.small", {}, "Invite"),
    h("button.small", { name: "whisper" }, "Whisper"),
  );

  const strangers = hero.neighbours.filter((name) => !members.includes(name));
  const leave = action("Leave", "the party", () => client.call("party", "leave"), "danger");
  return [
    byName,
    members.length > 0
      ? h("div.line", {}, h("h3.grow", {}, "Your party"), leave)
      : h("p.muted", {}, "You are in no party. Members share exp, loot and quest kills."),
    members.map(member),
    strangers.length > 0 && h("h3", {}, "Nearby"),
    strangers.slice(0, listedNeighbours).map(stranger),
  ];
}
