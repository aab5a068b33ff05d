// Whom a monster fights, and when a fight begins and ends.

#include <algorithm>
#include <tuple>

#include "world/monsters.hpp"

namespace troupe::world {
namespace {

constexpr std::size_t usual_foes = 8;
constexpr std::size_t max_foes = 256;
// A monster that is hit from afar may go this much further than to where the blow came from.
constexpr int leash_slack = 2;

std::uint32_t capped_sum(std::uint32_t sum, std::int64_t more) {
  return std::min<std::int64_t>(sum + more, UINT32_MAX);
}

std::uint32_t life_bits(const Creature& player) {
  return static_cast<std::uint32_t>(player.life);
}

bool is_attackable(const Creature* player) {
  return player != nullptr && player->is_player() && player->is_alive() && !player->is_protected();
}

const Foe* listed_foe(const Creature& monster, const Creature& player) {
  const auto& foes = monster.mind.foes;
  const auto foe = std::ranges::find(foes, player.id, &Foe::player);
  return foe != foes.end() && foe->life == life_bits(player) ? &*foe : nullptr;
}

std::uint32_t threat_of(const Creature& monster, const Creature& player) {
  const Foe* foe = listed_foe(monster, player);
  return foe != nullptr ? foe->threat : 0;
}

// In a full table, a newcomer takes the place of whoever has done least.
Foe& entry_for(Creature& monster, ObjectId player) {
  auto& foes = monster.mind.foes;
  if (const auto foe = std::ranges::find(foes, player, &Foe::player); foe != foes.end())
    return *foe;
  foes.reserve(usual_foes);
  if (foes.size() < max_foes) return foes.emplace_back(Foe{player});
  const auto weight = [](const Foe& foe) { return std::max(foe.damage, foe.threat); };
  return *std::ranges::min_element(foes, {}, weight) = {player};
}

Foe& list_as_foe(Creature& monster, const Creature& player) {
  Foe& foe = entry_for(monster, player.id);
  if (foe.life != life_bits(player)) foe = {player.id, life_bits(player), 0, foe.damage};
  return foe;
}

// Turning round wastes the way that it has come, so two shooters cannot keep it between them.
void turn_on(World& world, Creature& monster, const Creature& player) {
  Fight& fight = monster.mind.fight;
  const Creature* old = world.living(monster.mind.target);
  if (old == &player) return;
  if (old != nullptr && fight.steps_taken > 0) {
    const int further =
        grid::manhattan(monster.cell, player.cell) - grid::manhattan(monster.cell, old->cell);
    lose_steps(monster, std::clamp(further, 1, 2 * fight.steps_taken));
  }
  fight.steps_taken = 0;
  fight.distance = 0;
  fight.taunted_until = 0;
  monster.mind.target = player.this_life();
}

// Only the first provocation extends the leash, or players could draw it on for ever.
void note_provocation(Mind& mind, const Creature& player) {
  if (mind.fight.is_provoked) return;
  mind.fight.is_provoked = true;
  mind.fight.leash = grid::manhattan(mind.home, player.cell) + leash_slack;
}

void begin_fight(World& world, Creature& monster, const Creature& player, bool is_provoked) {
  Mind& mind = monster.mind;
  mind.fight = {.since = world.tick};
  if (is_provoked) note_provocation(mind, player);
  if (mind.row->retaliates) list_as_foe(monster, player);
  mind.target = player.this_life();
  set_state(world, monster, State::moving);
}

bool are_comrades(const Mind& caller, const Mind& other) {
  if (!caller.row->pack.empty() && caller.row->pack == other.row->pack) return true;
  return caller.group == other.group && caller.row == other.row;
}

// Those who answer do not call in turn.
void call_for_help(World& world, const Creature& caller, const Creature& player) {
  const int radius = caller.mind.row->calls;
  if (radius == 0 || !world.effort.has_spare()) return;
  const auto call = [&](Creature* other) {
    if (other != nullptr && !other->is_player() && other->state == State::idle &&
        !other->mind.is_returning && grid::manhattan(caller.cell, other->cell) <= radius &&
        are_comrades(caller.mind, other->mind)) {
      begin_fight(world, *other, player, true);
    }
    return false;
  };
  const std::int64_t cells = std::int64_t{2} * radius * radius;
  world.effort.spent += std::min(cells, std::ssize(world.monsters));
  if (std::ssize(world.monsters) <= cells) {
    for (const Handle handle : world.monsters) call(&world.creatures[handle]);
    return;
  }
  for (int distance = 1; distance <= radius; ++distance) {
    grid::find_in_ring(world.map().bounds(), caller.cell, distance,
                       [&](grid::Cell cell) { return call(world.standing_on(cell)); });
  }
}

void engage(World& world, Creature& monster, const Creature& player, bool is_provoked) {
  if (is_fighting(monster)) {
    if (is_provoked) note_provocation(monster.mind, player);
    return;
  }
  begin_fight(world, monster, player, is_provoked);
  call_for_help(world, monster, player);
}

void add_threat(World& world, Creature& monster, const Creature& player, std::int64_t more) {
  engage(world, monster, player, true);
  Foe& foe = list_as_foe(monster, player);
  foe.threat = capped_sum(foe.threat, more);
  const Mind& mind = monster.mind;
  const Creature* target = world.living(mind.target);
  if (target == nullptr || world.tick < mind.fight.taunted_until || is_held_off(monster)) return;
  const std::int64_t to_beat =
      std::int64_t{threat_of(monster, *target)} * (100 + mind.row->threat_margin);
  if (std::int64_t{foe.threat} * 100 > to_beat) turn_on(world, monster, player);
}

// The player gets as much threat as the foe with the most, so that it keeps the monster afterwards.
void force_target(World& world, Creature& monster, const Creature& player) {
  engage(world, monster, player, true);
  Foe& foe = list_as_foe(monster, player);
  for (const Foe& other : monster.mind.foes) {
    if (living_foe(world, other) != nullptr) foe.threat = std::max(foe.threat, other.threat);
  }
  turn_on(world, monster, player);
}

// Past the budget a player counts as reachable, and the monster finds out in its own turn.
bool can_answer(World& world, const Creature& monster, const Creature& player) {
  return listed_foe(monster, player) != nullptr || !world.effort.has_spare() ||
         can_reach(world, monster, player, monster.mind.row->retaliates);
}

void note_healings_of_foes(World& world, Creature& monster) {
  const Mind& mind = monster.mind;
  // Healers join the table meanwhile.
  for (std::size_t i = 0; i < mind.foes.size() && world.effort.has_spare(); ++i) {
    ++world.effort.spent;
    const Foe foe = mind.foes[i];
    for (const Healing& healing :
         std::ranges::equal_range(world.healings, foe.player, {}, &Healing::healed)) {
      world.effort.spent += Effort::per_victim;
      const Creature* healer = world.find(healing.healer);
      if (living_foe(world, foe) != nullptr && is_attackable(healer) &&
          can_answer(world, monster, *healer)) {
        add_threat(world, monster, *healer, (healing.amount * mind.row->heal_threat + 99) / 100);
      }
    }
  }
}

}  // namespace

void notice(World& world, Creature& monster, const Creature& player) {
  engage(world, monster, player, false);
}

Creature* living_foe(World& world, const Foe& foe) {
  Creature* player = world.find(foe.player);
  return is_attackable(player) && life_bits(*player) == foe.life ? player : nullptr;
}

Creature* current_target(World& world, Creature& monster) {
  if (Creature* target = world.living(monster.mind.target)) return target;
  Creature* best = nullptr;
  std::uint32_t most = 0;
  world.effort.spent += std::ssize(monster.mind.foes);
  for (const Foe& foe : monster.mind.foes) {
    Creature* player = best == nullptr || foe.threat > most ? living_foe(world, foe) : nullptr;
    if (player == nullptr) continue;
    best = player;
    most = foe.threat;
  }
  if (best != nullptr) turn_on(world, monster, *best);
  return best;
}

void give_up_target(World& world, Creature& monster) {
  Mind& mind = monster.mind;
  if (const Creature* target = world.living(mind.target)) {
    const auto foe = std::ranges::find(mind.foes, target->id, &Foe::player);
    if (foe != mind.foes.end()) foe->life = 0;
  }
  // The way there and back is wasted. More than its patience would only hasten a reset.
  lose_steps(monster, std::clamp(2 * mind.fight.steps_taken, 1, mind.row->patience + 1));
  mind.target = {};
  if (current_target(world, monster) == nullptr) reset(world, monster);
}

bool evades(World& world, const Creature& monster, ObjectId by) {
  if (monster.mind.is_returning) return true;
  if (type_of(by) != ObjectType::player) return false;
  if (is_held_off(monster)) return true;
  const Creature* player = world.find(by);
  if (!is_attackable(player)) return false;
  // One that does not retaliate minds only those whom its next look would find.
  const content::Monster& row = *monster.mind.row;
  const bool minds = row.retaliates || (!is_fighting(monster) &&
                                        grid::manhattan(monster.cell, player->cell) <= row.search);
  return minds && !can_answer(world, monster, *player);
}

void note_damage(World& world, Creature& monster, ObjectId by, std::int64_t hp_lost) {
  if (type_of(by) != ObjectType::player) return;
  const content::Monster& row = *monster.mind.row;
  if (counts_damage(world, monster)) {
    Foe& foe = entry_for(monster, by);
    foe.damage = capped_sum(foe.damage, hp_lost);
  }
  if (!row.retaliates) return;
  const Creature* player = world.find(by);
  if (is_attackable(player) && can_answer(world, monster, *player)) {
    add_threat(world, monster, *player, hp_lost);
  } else if (monster.hp > 0 && !is_fighting(monster)) {
    // A fight without foes ends in a reset at its next turn.
    set_state(world, monster, State::moving);
  }
}

void note_skill(World& world, Creature& monster, const Blow& blow) {
  const bool taunts = blow.skill->taunt != Duration{};
  if (!monster.mind.row->retaliates && !taunts) return;
  const Creature* player = world.find(blow.by);
  if (!is_attackable(player)) return;
  add_threat(world, monster, *player, blow.skill->threat);
  if (!taunts) return;
  force_target(world, monster, *player);
  monster.mind.fight.taunted_until = world.tick + world.ticks_in(blow.skill->taunt);
}

void note_healings(World& world) {
  if (world.healings.empty()) return;
  std::ranges::sort(world.healings, {}, [](const Healing& healing) {
    return std::tuple(healing.healed, healing.healer, healing.amount);
  });
  for (const Handle handle : world.monsters) {
    Creature& monster = world.creatures[handle];
    const content::Monster& row = *monster.mind.row;
    if (is_fighting(monster) && row.retaliates && row.heal_threat > 0) {
      note_healings_of_foes(world, monster);
    }
  }
  world.healings.clear();
}

std::span<const Foe> foes_of(const World& world, const Creature& monster) {
  const auto last = world.last_foes.find(monster.handle);
  return last != world.last_foes.end() ? last->second : monster.mind.foes;
}

void provoke(World& world, Creature& monster, ObjectId attacker) {
  const Creature* player = world.find(attacker);
  if (monster.is_alive() && monster.mind.row->retaliates && !monster.mind.is_returning &&
      is_attackable(player)) {
    force_target(world, monster, *player);
  }
}

void reset(World& world, Creature& monster) {
  if (!monster.is_alive()) return;
  Mind& mind = monster.mind;
  mind.target = {};
  mind.fight = {};
  mind.foes.clear();
  world.announce({.kind = Event::Kind::reset, .who = monster.handle});
  set_state(world, monster, State::idle);
  for (const combat::ActiveBuff& buff : monster.buffs.active) {
    world.announce({.kind = Event::Kind::buff_end, .who = monster.handle, .row = buff.row->id});
  }
  monster.buffs.active.clear();
  heal(world, monster, monster.figures.hp);
  if (mind.row->walks_home || grid::manhattan(monster.cell, mind.home) >= plain_leash(*mind.row)) {
    start_for_home(monster);
  }
}

}  // namespace troupe::world
