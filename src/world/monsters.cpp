// A monster's turn: an idle one searches for a player, and a fighting one attacks or chases.

#include <algorithm>
#include <tuple>
#include <utility>

#include "grid/ring.hpp"
#include "world/monsters.hpp"

namespace troupe::world {
namespace {

constexpr Duration search_interval = Duration::of_ms(1000);

// Goes through the players or through the cells around, whichever are fewer.
const CreatureImpl* nearest_player(WorldImpl& world, grid::Cell centre, int search) {
  const CreatureImpl* nearest = nullptr;
  const auto rank = [&](const CreatureImpl* player) {
    return std::tuple(grid::manhattan(centre, player->cell), player->id);
  };
  const auto consider = [&](const CreatureImpl* seen) {
    if (seen != nullptr && seen->is_player() && seen->is_alive() && !seen->is_protected() &&
        grid::manhattan(centre, seen->cell) <= search &&
        (nearest == nullptr || rank(seen) < rank(nearest))) {
      nearest = seen;
    }
    return false;
  };
  const std::int64_t cells = std::int64_t{2} * search * search;
  world.monster_budget.spent += std::min(cells, std::ssize(world.players));
  if (std::ssize(world.players) <= cells) {
    for (const Handle handle : world.players) consider(&world.creatures[handle]);
    return nearest;
  }
  for (int distance = 1; distance <= search && nearest == nullptr; ++distance) {
    grid::find_in_ring(world.map().bounds(), centre, distance,
                       [&](grid::Cell cell) { return consider(world.standing_on(cell)); });
  }
  return nearest;
}

// The monster ignores a player whom it could not reach within its leash.
void search_for_player(WorldImpl& world, CreatureImpl& monster) {
  MonsterAi& ai = monster.ai;
  const content::Monster& row = *monster.row;
  ai.next_search_at = world.tick + world.ticks_in(search_interval);
  const CreatureImpl* player = nearest_player(world, monster.cell, row.search);
  if (player != nullptr && grid::manhattan(ai.home, player->cell) <= base_leash(row) + row.reach &&
      can_reach(world, monster, *player, false)) {
    start_fight_on_sight(world, monster, *player);
  }
}

void act_idle(WorldImpl& world, CreatureImpl& monster) {
  const MonsterAi& ai = monster.ai;
  if (world.tick >= ai.next_search_at) search_for_player(world, monster);
  if (ai.steps_from_home > 0 && monster.row->walks_home && !is_fighting(monster))
    walk_home(world, monster);
}

void act_fighting(WorldImpl& world, CreatureImpl& monster) {
  Fight& fight = monster.ai.fight;
  const bool rests = world.tick < fight.rests_until;
  if (rests && monster.row->skills.empty()) return;
  CreatureImpl* target = current_target(world, monster);
  if (target == nullptr) return reset(world, monster);
  const content::Monster& row = *monster.row;
  const bool is_far = row.skills.empty() && grid::manhattan(monster.cell, target->cell) > row.reach;
  if (!is_far) use_skills(world, monster, *target);
  if (!monster.is_alive() || !target->is_alive() || world.tick < fight.rests_until) return;
  // A ranged monster whose shots keep missing walks closer.
  const bool stays = !is_held_off(monster) || monster.figures.speed == 0;
  if (!is_far && stays && is_in_reach(world, monster, *target)) {
    fight.distance = 0;
    return set_state(world, monster, State::skill);
  }
  if (monster.step_timer.is_due(world.tick)) chase(world, monster, *target);
}

void take_turn(WorldImpl& world, CreatureImpl& monster) {
  if (!monster.is_alive()) return;
  if (monster.buffs.stuns()) return lose_tick_to_stun(world, monster);
  if (is_fighting(monster)) return act_fighting(world, monster);
  if (monster.ai.is_returning) return walk_home(world, monster);
  act_idle(world, monster);
}

// Returns true if the monster has nothing more to do in this tick.
bool follow_behaviour(WorldImpl& world, Handle handle) {
  const std::string& behaviour = world.creatures[handle].row->behaviour;
  if (behaviour.empty()) return false;
  return std::ranges::any_of(world.extensions, [&](Extension* extension) {
    CreatureImpl& monster = world.creatures[handle];
    return monster.is_alive() && !monster.buffs.stuns() && !monster.ai.is_returning &&
           extension->behave(world, behaviour, monster);
  });
}

}  // namespace

void set_state(WorldImpl& world, CreatureImpl& monster, State state) {
  if (monster.state == state) return;
  monster.state = state;
  world.emit({.kind = Event::Kind::state, .who = monster.handle, .state = state});
}

void run_monsters(WorldImpl& world) {
  const ObjectId first = std::exchange(world.monster_budget.resume_at, {});
  // A behaviour may add and remove monsters, so with extensions the loop goes through a copy of the
  // list.
  const bool is_extended = world.is_extended();
  if (is_extended) world.turn_order = world.monsters;
  for (const Handle handle : is_extended ? world.turn_order : world.monsters) {
    const ObjectId id = world.creatures[handle].id;
    if (id < first) continue;
    if (world.monster_budget.is_used_up()) {
      world.monster_budget.resume_at = id;
      return;
    }
    if (is_extended && follow_behaviour(world, handle)) continue;
    take_turn(world, world.creatures[handle]);
  }
}

}  // namespace troupe::world
