// Whom a monster fights, and when a fight begins and ends.

#include <algorithm>
#include <tuple>

#include "grid/ring.hpp"
#include "world/monsters.hpp"

namespace troupe::world {
namespace {

constexpr std::size_t usual_table_size = 8;
constexpr std::size_t max_table_size = 256;
// A monster that is hit from afar may go this many cells further from home than its attacker stood.
constexpr int leash_slack = 2;

std::uint32_t capped_sum(std::uint32_t sum, std::int64_t more) {
  return std::min<std::int64_t>(sum + more, UINT32_MAX);
}

std::uint32_t life_bits(const CreatureImpl& player) {
  return static_cast<std::uint32_t>(player.life);
}

bool is_attackable(const CreatureImpl* player) {
  return player != nullptr && player->is_player() && player->is_alive() && !player->is_protected();
}

const ThreatEntry* find_threat_entry(const CreatureImpl& monster, const CreatureImpl& player) {
  const auto& foes = monster.ai.threat_table;
  const auto foe = std::ranges::find(foes, player.id, &ThreatEntry::player);
  return foe != foes.end() && foe->life == life_bits(player) ? &*foe : nullptr;
}

std::uint32_t threat_of(const CreatureImpl& monster, const CreatureImpl& player) {
  const ThreatEntry* foe = find_threat_entry(monster, player);
  return foe != nullptr ? foe->threat : 0;
}

// If the table is full, a new player replaces the one with the least damage and threat.
ThreatEntry& entry_for(CreatureImpl& monster, ObjectId player) {
  auto& foes = monster.ai.threat_table;
  if (const auto foe = std::ranges::find(foes, player, &ThreatEntry::player); foe != foes.end())
    return *foe;
  foes.reserve(usual_table_size);
  if (foes.size() < max_table_size) return foes.emplace_back(ThreatEntry{player});
  const auto weight = [](const ThreatEntry& foe) { return std::max(foe.damage, foe.threat); };
  return *std::ranges::min_element(foes, {}, weight) = {player};
}

ThreatEntry& add_to_threat_table(CreatureImpl& monster, const CreatureImpl& player) {
  ThreatEntry& foe = entry_for(monster, player.id);
  if (foe.life != life_bits(player)) foe = {player.id, life_bits(player), 0, foe.damage};
  return foe;
}

// The steps that the monster took toward its old target count as lost. Otherwise two players could
// make it walk to and fro between them while they shoot it.
void switch_target(WorldImpl& world, CreatureImpl& monster, const CreatureImpl& player) {
  Fight& fight = monster.ai.fight;
  const CreatureImpl* old = world.find_alive(monster.ai.target);
  if (old == &player) return;
  if (old != nullptr && fight.steps_taken > 0) {
    const int further =
        grid::manhattan(monster.cell, player.cell) - grid::manhattan(monster.cell, old->cell);
    lose_steps(monster, std::clamp(further, 1, 2 * fight.steps_taken));
  }
  fight.steps_taken = 0;
  fight.distance = 0;
  fight.taunted_until = 0;
  monster.ai.target = player.ref();
}

// Only the first provocation extends the leash. Otherwise players could lure the monster any
// distance.
void record_provocation(MonsterAi& ai, const CreatureImpl& player) {
  if (ai.fight.is_provoked) return;
  ai.fight.is_provoked = true;
  ai.fight.leash = grid::manhattan(ai.home, player.cell) + leash_slack;
}

void begin_fight(WorldImpl& world, CreatureImpl& monster, const CreatureImpl& player,
                 bool is_provoked) {
  MonsterAi& ai = monster.ai;
  ai.fight = {.since = world.tick};
  if (is_provoked) record_provocation(ai, player);
  if (monster.row->retaliates) add_to_threat_table(monster, player);
  ai.target = player.ref();
  set_state(world, monster, State::moving);
}

bool answers_call(const CreatureImpl& caller, const CreatureImpl& other) {
  if (!caller.row->pack.empty() && caller.row->pack == other.row->pack) return true;
  return caller.ai.group == other.ai.group && caller.row == other.row;
}

// The monsters that answer do not call for help themselves.
void call_for_help(WorldImpl& world, const CreatureImpl& caller, const CreatureImpl& player) {
  const int radius = caller.row->calls;
  if (radius == 0 || !world.monster_budget.has_spare()) return;
  const auto call = [&](CreatureImpl* other) {
    if (other != nullptr && !other->is_player() && other->state == State::idle &&
        !other->ai.is_returning && grid::manhattan(caller.cell, other->cell) <= radius &&
        answers_call(caller, *other)) {
      begin_fight(world, *other, player, true);
    }
    return false;
  };
  const std::int64_t cells = std::int64_t{2} * radius * radius;
  world.monster_budget.spent += std::min(cells, std::ssize(world.monsters));
  if (std::ssize(world.monsters) <= cells) {
    for (const Handle handle : world.monsters) call(&world.creatures[handle]);
    return;
  }
  for (int distance = 1; distance <= radius; ++distance) {
    grid::find_in_ring(world.map().bounds(), caller.cell, distance,
                       [&](grid::Cell cell) { return call(world.standing_on(cell)); });
  }
}

void engage(WorldImpl& world, CreatureImpl& monster, const CreatureImpl& player, bool is_provoked) {
  if (is_fighting(monster)) {
    if (is_provoked) record_provocation(monster.ai, player);
    return;
  }
  begin_fight(world, monster, player, is_provoked);
  call_for_help(world, monster, player);
}

void add_threat(WorldImpl& world, CreatureImpl& monster, const CreatureImpl& player,
                std::int64_t more) {
  engage(world, monster, player, true);
  ThreatEntry& foe = add_to_threat_table(monster, player);
  foe.threat = capped_sum(foe.threat, more);
  const MonsterAi& ai = monster.ai;
  const CreatureImpl* target = world.find_alive(ai.target);
  if (target == nullptr || world.tick < ai.fight.taunted_until || is_held_off(monster)) return;
  const std::int64_t to_beat =
      std::int64_t{threat_of(monster, *target)} * (100 + monster.row->threat_margin);
  if (std::int64_t{foe.threat} * 100 > to_beat) switch_target(world, monster, player);
}

// The player gets as much threat as the highest foe, so that it stays the target afterwards.
void force_target(WorldImpl& world, CreatureImpl& monster, const CreatureImpl& player) {
  engage(world, monster, player, true);
  ThreatEntry& foe = add_to_threat_table(monster, player);
  for (const ThreatEntry& other : monster.ai.threat_table) {
    if (living_foe(world, other) != nullptr) foe.threat = std::max(foe.threat, other.threat);
  }
  switch_target(world, monster, player);
}

// When the budget has no room for a path search, the player counts as reachable. The monster finds
// out the truth in its own turn.
bool can_fight_back(WorldImpl& world, const CreatureImpl& monster, const CreatureImpl& player) {
  return find_threat_entry(monster, player) != nullptr || !world.monster_budget.has_spare() ||
         can_reach(world, monster, player, monster.row->retaliates);
}

void record_healings_of_foes(WorldImpl& world, CreatureImpl& monster) {
  const MonsterAi& ai = monster.ai;
  // This loop uses an index because it adds healers to the table.
  for (std::size_t i = 0; i < ai.threat_table.size() && world.monster_budget.has_spare(); ++i) {
    ++world.monster_budget.spent;
    const ThreatEntry foe = ai.threat_table[i];
    for (const Healing& healing :
         std::ranges::equal_range(world.healings, foe.player, {}, &Healing::healed)) {
      world.monster_budget.spent += MonsterBudget::per_victim;
      const CreatureImpl* healer = world.find(healing.healer);
      if (living_foe(world, foe) != nullptr && is_attackable(healer) &&
          can_fight_back(world, monster, *healer)) {
        add_threat(world, monster, *healer, (healing.amount * monster.row->heal_threat + 99) / 100);
      }
    }
  }
}

}  // namespace

void start_fight_on_sight(WorldImpl& world, CreatureImpl& monster, const CreatureImpl& player) {
  engage(world, monster, player, false);
}

CreatureImpl* living_foe(WorldImpl& world, const ThreatEntry& foe) {
  CreatureImpl* player = world.find(foe.player);
  return is_attackable(player) && life_bits(*player) == foe.life ? player : nullptr;
}

CreatureImpl* current_target(WorldImpl& world, CreatureImpl& monster) {
  if (CreatureImpl* target = world.find_alive(monster.ai.target)) return target;
  CreatureImpl* best = nullptr;
  std::uint32_t highest = 0;
  world.monster_budget.spent += std::ssize(monster.ai.threat_table);
  for (const ThreatEntry& foe : monster.ai.threat_table) {
    CreatureImpl* player =
        best == nullptr || foe.threat > highest ? living_foe(world, foe) : nullptr;
    if (player == nullptr) continue;
    best = player;
    highest = foe.threat;
  }
  if (best != nullptr) switch_target(world, monster, *best);
  return best;
}

void give_up_target(WorldImpl& world, CreatureImpl& monster) {
  MonsterAi& ai = monster.ai;
  if (const CreatureImpl* target = world.find_alive(ai.target)) {
    const auto foe = std::ranges::find(ai.threat_table, target->id, &ThreatEntry::player);
    if (foe != ai.threat_table.end()) foe->life = 0;
  }
  // The steps toward the target and back again are lost. The count is capped just above the
  // patience, since more would only make the monster reset sooner.
  lose_steps(monster, std::clamp(2 * ai.fight.steps_taken, 1, monster.row->patience + 1));
  ai.target = {};
  if (current_target(world, monster) == nullptr) reset(world, monster);
}

bool evades(WorldImpl& world, const CreatureImpl& monster, ObjectId by) {
  if (monster.ai.is_returning) return true;
  if (type_of(by) != ObjectType::player) return false;
  if (is_held_off(monster)) return true;
  const CreatureImpl* player = world.find(by);
  if (!is_attackable(player)) return false;
  // A monster that does not retaliate would fight only a player whom its next search finds.
  const content::Monster& row = *monster.row;
  const bool would_fight =
      row.retaliates ||
      (!is_fighting(monster) && grid::manhattan(monster.cell, player->cell) <= row.search);
  return would_fight && !can_fight_back(world, monster, *player);
}

void record_damage(WorldImpl& world, CreatureImpl& monster, ObjectId by, std::int64_t hp_lost) {
  if (type_of(by) != ObjectType::player) return;
  const content::Monster& row = *monster.row;
  if (counts_damage(world, monster)) {
    ThreatEntry& foe = entry_for(monster, by);
    foe.damage = capped_sum(foe.damage, hp_lost);
  }
  if (!row.retaliates) return;
  const CreatureImpl* player = world.find(by);
  if (is_attackable(player) && can_fight_back(world, monster, *player)) {
    add_threat(world, monster, *player, hp_lost);
  } else if (monster.hp > 0 && !is_fighting(monster)) {
    // The monster has no foe to fight, so this makes it reset and heal in its next turn.
    set_state(world, monster, State::moving);
  }
}

void record_skill(WorldImpl& world, CreatureImpl& monster, const SkillHit& hit) {
  const bool taunts = hit.skill->taunt != Duration{};
  if (!monster.row->retaliates && !taunts) return;
  const CreatureImpl* player = world.find(hit.by);
  if (!is_attackable(player)) return;
  add_threat(world, monster, *player, hit.skill->threat);
  if (!taunts) return;
  force_target(world, monster, *player);
  monster.ai.fight.taunted_until = world.tick + world.ticks_in(hit.skill->taunt);
}

void record_healings(WorldImpl& world) {
  if (world.healings.empty()) return;
  std::ranges::sort(world.healings, {}, [](const Healing& healing) {
    return std::tuple(healing.healed, healing.healer, healing.amount);
  });
  for (const Handle handle : world.monsters) {
    CreatureImpl& monster = world.creatures[handle];
    const content::Monster& row = *monster.row;
    if (is_fighting(monster) && row.retaliates && row.heal_threat > 0) {
      record_healings_of_foes(world, monster);
    }
  }
  world.healings.clear();
}

std::span<const ThreatEntry> foes_of(const WorldImpl& world, const CreatureImpl& monster) {
  const auto last = world.threat_at_death.find(monster.handle);
  return last != world.threat_at_death.end() ? last->second : monster.ai.threat_table;
}

void provoke(WorldImpl& world, CreatureImpl& monster, ObjectId attacker) {
  const CreatureImpl* player = world.find(attacker);
  if (monster.is_alive() && monster.row->retaliates && !monster.ai.is_returning &&
      is_attackable(player)) {
    force_target(world, monster, *player);
  }
}

void reset(WorldImpl& world, CreatureImpl& monster) {
  if (!monster.is_alive()) return;
  MonsterAi& ai = monster.ai;
  ai.target = {};
  ai.fight = {};
  ai.threat_table.clear();
  world.emit({.kind = Event::Kind::reset, .who = monster.handle});
  set_state(world, monster, State::idle);
  for (const combat::ActiveBuff& buff : monster.buffs.active) {
    world.emit({.kind = Event::Kind::buff_end, .who = monster.handle, .row = buff.row->id});
  }
  monster.buffs.active.clear();
  heal(world, monster, monster.figures.hp);
  if (monster.row->walks_home ||
      grid::manhattan(monster.cell, ai.home) >= base_leash(*monster.row)) {
    start_for_home(monster);
  }
}

}  // namespace troupe::world
