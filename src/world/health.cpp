#include <algorithm>

#include "world/extension.hpp"

namespace troupe::world {
namespace {

bool does_harm(const World& world, const combat::Skill& skill) {
  if (skill.damage > 0) return true;
  const combat::Buff* buff = row_of(world.content->buffs, skill.buff);
  return buff != nullptr && combat::is_harmful(*buff);
}

void die(World& world, Creature& creature, ObjectId killer) {
  world.occupancy.vacate(creature.cell);
  lay_to_rest(world, creature);
  world.announce({.kind = Event::Kind::die, .who = creature.handle, .other = killer});

  if (creature.is_player() || creature.mind.row->rewards.empty()) return;
  if (const Creature* earner = world.find(killer); earner != nullptr && earner->is_player()) {
    world.announce(
        {.kind = Event::Kind::reward, .who = earner->handle, .row = creature.mind.row->id});
  }
}

void take_damage(World& world, Creature& creature, std::int64_t damage, ObjectId by,
                 Event::Kind kind) {
  if (world.extension != nullptr && damage > 0) {
    damage = std::clamp<std::int64_t>(
        world.extension->on_damage(world, world.random, creature, by, damage), 0, UINT32_MAX);
  }
  if (const std::int64_t absorbed = creature.buffs.absorb(damage); absorbed > 0) {
    world.announce({.kind = Event::Kind::absorb, .who = creature.handle, .amount = absorbed});
    damage -= absorbed;
  }
  if (damage == 0) return;
  creature.hp = static_cast<int>(std::max<std::int64_t>(0, creature.hp - damage));
  world.announce(
      {.kind = kind, .who = creature.handle, .other = by, .hp = creature.hp, .amount = damage});
  if (creature.hp == 0) die(world, creature, by);
}

void pay_buffs_of(World& world, Creature& creature) {
  const combat::Payment payment = creature.buffs.due(world.tick - 1, world.tick, world.tick_ms);
  take_damage(world, creature, payment.damage, payment.credit, Event::Kind::drain);
  if (!creature.is_alive()) return;
  heal(world, creature, payment.healing);
  creature.buffs.expire(world.tick, [&](combat::BuffId id) {
    world.announce({.kind = Event::Kind::buff_end, .who = creature.handle, .row = id});
  });
}

std::optional<grid::Cell> respawn_cell(World& world, Creature& creature) {
  if (creature.is_player()) return free_cell_for(world, world.layout().spawn);
  Mind& mind = creature.mind;
  const auto& groups = world.layout().monsters;
  if (mind.group >= groups.size() || !groups[mind.group].respawn_anew) {
    return world.occupancy.nearest_free(mind.home);
  }
  const auto cell = free_cell_for(world, groups[mind.group].spawn);
  mind.home = cell.value_or(mind.home);
  return cell;
}

// Returns false if the map is full.
bool respawn(World& world, Creature& creature) {
  const auto cell = respawn_cell(world, creature);
  if (!cell) return false;
  bring_to_life(world, creature, *cell);
  world.announce(
      {.kind = Event::Kind::respawn, .who = creature.handle, .cell = *cell, .hp = creature.hp});
  return true;
}

}  // namespace

bool may_hit(const World& world, ObjectId by, const combat::Skill& skill, const Creature& victim) {
  if (by == victim.id) return skill.hits.self;
  if (type_of(by) != type_of(victim.id)) return skill.hits.enemies;
  if (!victim.is_player()) return skill.hits.allies;
  return world.layout().pvp ? skill.hits.enemies : skill.hits.allies && !does_harm(world, skill);
}

void hurt(World& world, Creature& creature, std::int64_t damage, ObjectId by) {
  if (creature.is_alive() && damage > 0)
    take_damage(world, creature, damage, by, Event::Kind::damage);
}

void heal(World& world, Creature& creature, std::int64_t healing) {
  if (healing <= 0 || !creature.is_alive() || creature.hp == creature.figures.hp) return;
  const std::int64_t gained = std::min<std::int64_t>(healing, creature.figures.hp - creature.hp);
  creature.hp += static_cast<int>(gained);
  world.announce(
      {.kind = Event::Kind::heal, .who = creature.handle, .hp = creature.hp, .amount = gained});
}

void strike(World& world, const Blow& blow, Creature& victim) {
  const combat::Skill& skill = *blow.skill;
  if (world.extension != nullptr && !skill.effect.empty()) {
    world.announce(
        {.kind = Event::Kind::effect, .who = victim.handle, .other = blow.by, .row = skill.id});
  }
  hurt(world, victim, blow.damage, blow.by);
  if (!victim.is_alive()) return;
  heal(world, victim, skill.heal);
  if (const combat::Buff* buff = row_of(world.content->buffs, skill.buff)) {
    const int stacks = victim.buffs.apply(*buff, blow.by, world.tick, world.tick_ms).stacks;
    world.announce(
        {.kind = Event::Kind::buff, .who = victim.handle, .row = buff->id, .amount = stacks});
  }
  if (!victim.is_player() && does_harm(world, skill)) provoke(world, victim, blow.by);
}

void pay_buffs(World& world) {
  world.for_each_creature([&](Creature& creature) {
    if (!creature.buffs.active.empty()) pay_buffs_of(world, creature);
  });
}

void lay_to_rest(World& world, Creature& creature) {
  creature.life = 0;
  creature.hp = 0;
  creature.state = State::dead;
  creature.buffs.active.clear();
  creature.waiting.clear();
  creature.casts_pending = 0;
  Mind& mind = creature.mind;
  mind = {.row = mind.row, .group = mind.group, .home = mind.home};
  const Duration wait = creature.is_player() ? world.layout().respawn : mind.row->respawn;
  world.corpses.push_back({creature.handle, world.tick + world.ticks_in(wait)});
}

void respawn_due(World& world) {
  for (const Corpse corpse : world.corpses) {
    if (corpse.respawn_at <= world.tick && !respawn(world, world.creatures[corpse.handle])) break;
  }
  std::erase_if(world.corpses,
                [&](Corpse corpse) { return world.creatures[corpse.handle].is_alive(); });
}

}  // namespace troupe::world
