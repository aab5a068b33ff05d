// Each function is the button for one thing that an operator can do.
import { type Child, h } from "../common/dom.js";
import { toast } from "../common/widgets.js";
import type { DeadNode, NodeStatus, PlayerRow, RoomRow } from "./api-types.js";
import { type Api, messageOf, type Path, timeoutsMs } from "./api.js";
import { askToConfirm, lineField, type Question } from "./confirm.js";
import type { Cluster } from "./cluster.js";
import { playerLabel } from "./format.js";

const longTimeout = { timeoutMs: timeoutsMs.drainOrReload };

function button(label: string, question: () => Question, isDangerous = false): HTMLElement {
  const onclick = () => askToConfirm(question());
  return h(
    isDangerous ? "button.small.danger" : "button.small",
    { onclick, "data-key": label },
    label,
  );
}

export function drainButton(api: Api, { name, state }: NodeStatus): HTMLElement {
  if (state === "live") {
    return button("Drain", () => ({
      title: `Drain ${name}?`,
      explanation: "Its rooms and connections move to the other nodes. Players play on.",
      verb: "Drain",
      act: () =>
        api.post(["nodes", name, "drain"], longTimeout).then(() => `${name} is safe to stop`),
    }));
  }
  return button("Undrain", () => ({
    title: `Undrain ${name}?`,
    explanation: "It takes rooms and connections again.",
    verb: "Undrain",
    act: () => api.post(["nodes", name, "undrain"]).then(() => `${name} is live`),
  }));
}

export function dismissButton(api: Api, { name, generation }: DeadNode): HTMLElement {
  return button("Dismiss", () => ({
    title: `Dismiss the death of ${name}?`,
    explanation: "This notice and its earlier ones go away for every operator. The log keeps them.",
    verb: "Dismiss",
    act: () =>
      api.post(["nodes", name, "dismiss"], { query: { generation } }).then(() => "Dismissed"),
  }));
}

export function moveButton(cluster: Cluster, room: RoomRow): HTMLElement {
  return button("Move", () => {
    const hosts = cluster.nodes.filter(
      ({ name, condition, role }) =>
        name !== room.node && condition === "live" && role !== "gateway",
    );
    const options = hosts.map(({ name }) => h("option", { value: name }, name));
    const node = h("select", { required: true }, options);
    return {
      title: `Move ${room.name}?`,
      explanation: hosts.length > 0 ? "Its players play on." : "No other node can take it.",
      fields: h("label", {}, "To node", node),
      verb: "Move",
      act: () =>
        cluster.api
          .post(["rooms", room.id, "move"], { query: { node: node.value } })
          .then(() => `${room.name} runs on ${node.value}`),
    };
  });
}

/** A service has no such button, because it goes to sleep by itself. */
export function closeButton(api: Api, { id, name, service }: RoomRow): Child {
  if (service) return undefined;
  const question = () => ({
    title: `Close ${name}?`,
    explanation: "Its players are put out of it, and stay logged in. This cannot be undone.",
    verb: "Close room",
    act: () => api.post(["rooms", id, "close"]).then(() => `${name} is closed`),
  });
  return button("Close", question, true);
}

export function kickButton(api: Api, player: PlayerRow): HTMLElement {
  const [name, label] = [player.name, playerLabel(player)];
  return button("Kick", () => ({
    title: `Kick ${label}?`,
    explanation: "The player is logged out, and may log in again.",
    verb: "Kick",
    act: () => api.post(["players", name, "kick"]).then(() => `${label} is kicked`),
  }));
}

const sanctions = {
  ban: { verb: "Ban", state: "banned", effect: "The player is logged out and cannot log in." },
  mute: { verb: "Mute", state: "muted", effect: "The player plays on, but cannot chat." },
} as const;

/** Imposes the sanction, or lifts it if the player has it. */
export function sanctionButton(api: Api, player: PlayerRow, kind: "ban" | "mute"): HTMLElement {
  const [name, label] = [player.name, playerLabel(player)];
  const { verb, state, effect } = sanctions[kind];
  if (player[kind]) {
    return button(`Un${kind}`, () => ({
      title: `Un${kind} ${label}?`,
      explanation: "This takes effect at once.",
      verb: `Un${kind}`,
      act: () => api.post(["players", name, `un${kind}`]).then(() => `${label} is un${state}`),
    }));
  }
  const question = () => {
    const minutes = h("input", { type: "number", min: 1, placeholder: "For good" });
    const reason = lineField(kind === "ban" ? "Reason, which the player sees" : "Reason");
    const impose = () =>
      api.post(["players", name, kind], {
        query: { minutes: minutes.value, reason: reason.input.value },
      });
    return {
      title: `${verb} ${label}?`,
      explanation: effect,
      fields: [h("label", {}, "Minutes", minutes), reason.element],
      verb,
      act: () => impose().then(() => `${label} is ${state}`),
    };
  };
  return button(verb, question, kind === "ban");
}

/** The editor shows the server's own JSON text, because JavaScript would change some numbers. */
export function editButton(api: Api, path: Path, what: string, done: () => void): HTMLElement {
  const edit = (text: string) => {
    const editor = h("textarea", { rows: 18, spellcheck: "false", required: true }, text);
    askToConfirm({
      title: `Replace ${what}?`,
      explanation: "Whatever the game has changed since this was read is overwritten.",
      fields: h("label", {}, "JSON", editor),
      verb: "Replace",
      act: async () => {
        await api.put(path, editor.value);
        done();
        return `Replaced ${what}`;
      },
    });
  };
  const onclick = () => {
    api.text(path, { pretty: 1 }).then(edit, (error: unknown) => toast(messageOf(error), "bad"));
  };
  return h("button.small", { onclick, "data-key": "Edit" }, "Edit");
}

export function announceButton(api: Api): HTMLElement {
  return button("Announce", () => {
    const text = lineField("Text");
    text.input.required = true;
    return {
      title: "Announce",
      explanation: "Every connected player gets this line.",
      fields: text.element,
      verb: "Send",
      act: () => api.post(["announce"], { body: text.input.value }).then(() => "Announced"),
    };
  });
}

export function reloadButton(api: Api): HTMLElement {
  return button("Reload content", () => ({
    title: "Reload the content?",
    explanation: "This node reads its content folder. If that is valid, every room switches to it.",
    verb: "Reload",
    act: async () => {
      const answer = (await api.post(["reload"], longTimeout)) as {
        changed: boolean;
        unchanged_count: number;
      };
      if (!answer.changed) return "The content has not changed";
      const kept = answer.unchanged_count;
      return `The new content is live${kept > 0 ? `. Rooms that it could not change: ${kept}` : ""}`;
    },
  }));
}
