// How skills and buffs hurt and heal a creature.

#include <algorithm>
#include <cmath>

#include "world/monsters.hpp"
#include "world/prefetch.hpp"

namespace troupe::world {
namespace {

// Calls `visit` with the source of each buff, and the damage and healing that this buff alone deals
// in this tick.
template <class Visit>
void for_each_buff_share(WorldImpl& world, const CreatureImpl& creature, Visit visit) {
  for (const combat::ActiveBuff& buff : creature.buffs.active) {
    world.single_buff.active.assign(1, buff);
    visit(buff.source, world.single_buff.due(world.tick - 1, world.tick, world.tick_length));
  }
}

// Returns whole * part / total, rounded.
std::int64_t in_proportion(std::int64_t whole, std::int64_t part, std::int64_t total) {
  return std::llround(static_cast<double>(whole) * static_cast<double>(part) /
                      static_cast<double>(total));
}

// A creature takes the damage of all its buffs as one amount, but the source of each buff gets the
// credit for its own part.
void record_buff_damage(WorldImpl& world, CreatureImpl& monster, const combat::PeriodicAmounts& all,
                        std::int64_t hp_lost) {
  if (monster.buffs.active.size() == 1) return record_damage(world, monster, all.credit, hp_lost);
  for_each_buff_share(world, monster, [&](ObjectId by, const combat::PeriodicAmounts& own) {
    if (own.damage > 0) {
      record_damage(world, monster, by, in_proportion(hp_lost, own.damage, all.damage));
    }
  });
}

// Applies evading, protection, the on_damage hooks and shields, and then takes the hp.
void take_damage(WorldImpl& world, CreatureImpl& creature, const combat::PeriodicAmounts& amounts,
                 Event::Kind kind) {
  const ObjectId by = amounts.credit;
  std::int64_t damage = amounts.damage;
  if (damage == 0) return;
  if (!creature.is_player()) {
    if (type_of(by) == ObjectType::player && is_evading(creature)) return;
  } else if (by != creature.id && by != ObjectId::none) {
    if (creature.is_protected()) return;
    enter_combat(world, creature, world.tick);
  }
  for (Extension* extension : world.extensions) {
    damage = std::clamp<std::int64_t>(
        extension->on_damage(world, world.random, creature, by, damage), 0, UINT32_MAX);
  }
  if (const std::int64_t absorbed = creature.buffs.absorb(damage); absorbed > 0) {
    world.emit({.kind = Event::Kind::absorb, .who = creature.handle, .amount = absorbed});
    damage -= absorbed;
  }
  if (damage == 0) return;
  const std::int64_t hp_lost = std::min<std::int64_t>(creature.hp, damage);
  creature.hp -= static_cast<int>(hp_lost);
  world.emit(
      {.kind = kind, .who = creature.handle, .other = by, .hp = creature.hp, .amount = damage});
  if (!creature.is_player() && has_threat_table(world, creature)) {
    kind == Event::Kind::buff_damage ? record_buff_damage(world, creature, amounts, hp_lost)
                                     : record_damage(world, creature, by, hp_lost);
  }
  if (creature.hp == 0) die(world, creature, by);
}

// A player who helps another in combat is in combat until the same tick. It does not start a new
// period, so two healers cannot keep each other in combat.
void share_combat(WorldImpl& world, const CreatureImpl& helped, ObjectId by) {
  if (world.tick >= helped.in_combat_until || type_of(by) != ObjectType::player) return;
  if (CreatureImpl* helper = world.find(by); helper != nullptr && helper->is_alive()) {
    helper->in_combat_until = std::max(helper->in_combat_until, helped.in_combat_until);
  }
}

void record_healing(WorldImpl& world, const CreatureImpl& healed, ObjectId by,
                    std::int64_t gained) {
  if (gained > 0) share_combat(world, healed, by);
  if (gained > 0 && healed.is_player() && type_of(by) == ObjectType::player &&
      !world.monsters.empty()) {
    world.healings.push_back({healed.id, by, gained});
  }
}

void tick_buffs_of(WorldImpl& world, CreatureImpl& creature) {
  const combat::PeriodicAmounts amounts =
      creature.buffs.due(world.tick - 1, world.tick, world.tick_length);
  take_damage(world, creature, amounts, Event::Kind::buff_damage);
  if (!creature.is_alive()) return;
  if (amounts.healing > 0) {
    const int before = creature.hp;
    heal(world, creature, amounts.healing);
    for_each_buff_share(world, creature, [&](ObjectId by, const combat::PeriodicAmounts& own) {
      record_healing(world, creature, by,
                     in_proportion(creature.hp - before, own.healing, amounts.healing));
    });
  }
  creature.buffs.expire(world.tick, [&](combat::BuffId id) {
    world.emit({.kind = Event::Kind::buff_end, .who = creature.handle, .row = id});
  });
}

// Hitting a monster that does not fight back does not count as combat.
void record_combat(WorldImpl& world, const SkillHit& hit, CreatureImpl& victim) {
  if (victim.is_player()) enter_combat(world, victim, world.tick);
  if (type_of(hit.by) != ObjectType::player || !(victim.is_player() || is_fighting(victim))) return;
  if (CreatureImpl* attacker = world.find(hit.by)) enter_combat(world, *attacker, world.tick);
}

}  // namespace

bool does_harm(const WorldImpl& world, const combat::Skill& skill) {
  if (skill.damage > 0 || skill.threat > 0 || skill.taunt != Duration{}) return true;
  const combat::Buff* buff = row_of(world.content->buffs, skill.buff);
  return buff != nullptr && combat::is_harmful(*buff);
}

bool may_hit(const WorldImpl& world, ObjectId by, const combat::Skill& skill,
             const CreatureImpl& victim) {
  if (by == victim.id) return skill.hits.self;
  if (victim.is_protected() && does_harm(world, skill)) return false;
  if (type_of(by) != type_of(victim.id)) return skill.hits.enemies;
  if (!victim.is_player()) return skill.hits.allies;
  // A projectile whose owner has left has no team. It counts as an ally of every player who has
  // one.
  const Handle attacker = victim.team != 0 ? world.handle_of(by) : 0;
  const CreatureImpl& side = attacker != 0 ? world.creatures[attacker] : victim;
  return are_enemies(world, side, victim) ? skill.hits.enemies
                                          : skill.hits.allies && !does_harm(world, skill);
}

void hurt(WorldImpl& world, CreatureImpl& creature, std::int64_t damage, ObjectId by) {
  if (!creature.is_alive() || damage <= 0) return;
  take_damage(world, creature, {.damage = damage, .credit = by}, Event::Kind::damage);
}

void heal(WorldImpl& world, CreatureImpl& creature, std::int64_t healing, ObjectId by) {
  if (healing <= 0 || !creature.is_alive() || creature.hp >= creature.figures.hp) return;
  const std::int64_t gained = std::min<std::int64_t>(healing, creature.figures.hp - creature.hp);
  creature.hp += static_cast<int>(gained);
  world.emit(
      {.kind = Event::Kind::heal, .who = creature.handle, .hp = creature.hp, .amount = gained});
  record_healing(world, creature, by, gained);
}

void apply_hit(WorldImpl& world, const SkillHit& hit, CreatureImpl& victim) {
  const combat::Skill& skill = *hit.skill;
  const bool is_attack = hit.by != victim.id && does_harm(world, skill);
  // Only the extension knows whether an effect is harmful, so a monster evades effects too.
  if (!victim.is_player() && (is_attack || !skill.effect.empty()) &&
      evades(world, victim, hit.by)) {
    return world.emit({.kind = Event::Kind::evade, .who = victim.handle, .other = hit.by});
  }
  if (world.is_extended() && !skill.effect.empty()) {
    world.emit(
        {.kind = Event::Kind::effect, .who = victim.handle, .other = hit.by, .row = skill.id});
  }
  if (victim.is_player()) record_hit(world, hit.by);
  world.landing_skill = &skill;
  hurt(world, victim, hit.damage, hit.by);
  world.landing_skill = nullptr;
  if (is_attack && !victim.is_player() && victim.is_alive()) record_skill(world, victim, hit);
  is_attack ? record_combat(world, hit, victim) : share_combat(world, victim, hit.by);
  if (!victim.is_alive()) return;
  heal(world, victim, skill.heal, hit.by);
  if (const combat::Buff* buff = row_of(world.content->buffs, skill.buff)) {
    add_buff(world, victim, *buff, hit.by);
  }
}

bool add_buff(WorldImpl& world, CreatureImpl& creature, const combat::Buff& buff, ObjectId by) {
  if (!creature.is_alive()) return false;
  const int stacks = creature.buffs.apply(buff, by, world.tick, world.tick_length).stacks;
  world.emit({.kind = Event::Kind::buff, .who = creature.handle, .row = buff.id, .amount = stacks});
  return true;
}

bool remove_buff(WorldImpl& world, CreatureImpl& creature, combat::BuffId buff) {
  const auto is_it = [&](const combat::ActiveBuff& held) { return held.row->id == buff; };
  if (std::erase_if(creature.buffs.active, is_it) == 0) return false;
  world.emit({.kind = Event::Kind::buff_end, .who = creature.handle, .row = buff});
  return true;
}

void tick_buffs(WorldImpl& world) {
  for (const auto* list : {&world.players, &world.monsters}) {
    for (std::size_t i = 0; i < list->size(); ++i) {
      prefetch_buffs_ahead(world, *list, i);
      CreatureImpl& creature = world.creatures[(*list)[i]];
      if (creature.is_protected() && creature.protected_until <= world.tick) {
        end_protection(world, creature);
      }
      if (!creature.buffs.active.empty()) tick_buffs_of(world, creature);
    }
  }
}

}  // namespace troupe::world
