import type { Amount, Buff, Creature, Skill, World } from "troupe-client";
import { buffColor, skillColor, skillIcon } from "../common/art/skills.js";
import { lookOf } from "../common/art/world-painter.js";
import { type Child, h } from "../common/dom.js";
import { meter, plural } from "../common/widgets.js";
import type { Aiming } from "./aiming.js";
import { isByKey, slotKeys } from "./keys.js";
import { wallet } from "./hud.js";
import { icon, portrait } from "./pictures.js";

const listedPlayers = 6;

export function ownCard(world: World, self: Creature, money: readonly Amount[]): HTMLElement {
  const maxMana = world.own?.maxMana ?? 0;
  const mana = Math.floor(world.mana);
  const manaMeter = maxMana > 0 && meter("mana", mana, maxMana, `${mana} / ${maxMana}`);
  return creatureCard("You", world, self, false, manaMeter, wallet(money));
}

export function targetCard(world: World, target: Creature, clear: () => void): HTMLElement {
  const button = h("button.clear", { onclick: clear, "aria-label": "Clear the target" }, "×");
  return creatureCard("Target", world, target, button);
}

function creatureCard(
  label: string,
  world: World,
  creature: Creature,
  corner: Child,
  ...more: Child[]
) {
  const { displayName, level, hp, maxHp, monster, buffs } = creature;
  const buffTag = ({ kind, stacks, expiry }: Buff) => {
    const seconds = Math.max(0, Math.ceil(((expiry - world.now) * world.tickMs) / 1000));
    const text = `${kind.name}${stacks > 1 ? ` ×${stacks}` : ""} ${seconds} s`;
    return h("span.tag", { "--tone": buffColor(kind) }, text);
  };
  return h(
    "section.glass.creature",
    { "aria-label": label },
    portrait(lookOf(creature)),
    h(
      "div.stack",
      {},
      h(
        "div.line",
        {},
        h("b.grow.clip", {}, displayName),
        h("span.muted", {}, `Level ${level}`),
        corner,
      ),
      meter(monster ? "foe" : "health", hp, maxHp, `${hp} / ${maxHp}`),
      more,
      h("div.line.buffs", {}, buffs.map(buffTag)),
    ),
  );
}

export function playerList(world: World): Child {
  const others = world.creatures.filter((other) => !other.monster && other !== world.self);
  const entry = ({ displayName, hp, maxHp }: Creature) =>
    h("div.entry", {}, h("span.clip", {}, displayName), meter("health", hp, maxHp));
  return (
    others.length > 0 &&
    h(
      "section.glass.players",
      { "aria-label": "Players in view" },
      h("p.muted", {}, `${plural(others.length, "other player")} in view`),
      others.slice(0, listedPlayers).map(entry),
    )
  );
}

interface Slot {
  name: string;
  hint: string;
  key: string | undefined;
  face: Child;
  waitMs: number;
  fullWaitMs: number;
  /** The player does not have the mana or the item that it needs. */
  isLacking: boolean;
  use: () => void;
}

export function slot({ name, hint, key, face, waitMs, fullWaitMs, isLacking, use }: Slot) {
  const attributes = {
    "--wait": Math.min(1, waitMs / Math.max(1, fullWaitMs)).toFixed(3),
    "aria-label": name,
    "aria-disabled": waitMs > 0 || isLacking,
    title: hint,
    // A second finger produces no click while the first one is down, so the press itself counts.
    onpointerdown: (event: Event) => (event as PointerEvent).button === 0 && use(),
    onclick: (event: Event) => isByKey(event) && use(),
  };
  return h(
    "button.slot",
    attributes,
    h("span.face", {}, face, waitMs > 0 && h("b", {}, (Math.ceil(waitMs / 100) / 10).toFixed(1))),
    h("span.clip", {}, name),
    key && h("kbd", {}, key),
  );
}

export function skillBar(world: World, aiming: Aiming, ...more: Child[]): HTMLElement {
  const skillSlot = (skill: Skill, index: number) => {
    const waitMs = world.cooldownMs(skill);
    const ownMs = ((world.own?.readyAt.get(skill.id) ?? 0) - world.now) * world.tickMs;
    const ticks = ownMs > waitMs - world.tickMs ? skill.cooldownTicks : skill.gcdTicks;
    const iconKey = `skill ${skill.id} ${skill.kind} ${skillColor(world, skill)}`;
    return slot({
      name: skill.name,
      hint: describe(skill),
      key: slotKeys[index],
      face: icon(iconKey, skillIcon(world, skill)),
      waitMs,
      fullWaitMs: ticks * world.tickMs,
      isLacking: world.mana < skill.mana,
      use: () => aiming.cast(skill),
    });
  };
  return h("div.glass.bar", {}, world.skills.map(skillSlot), more);
}

function describe({ name, damage, heal, range, mana }: Skill): string {
  const stats = Object.entries({ damage, heal, range, mana }).filter(([, value]) => value > 0);
  return [name, ...stats.map(([what, value]) => `${what} ${value}`)].join(" · ");
}
