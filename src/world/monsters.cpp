#include <algorithm>
#include <tuple>
#include <utility>

#include "world/extension.hpp"
#include "world/monsters.hpp"

namespace troupe::world {
namespace {

constexpr Duration between_looks = Duration::of_ms(1000);

// Tries the players or the cells around, whichever are fewer.
const Creature* nearest_player(World& world, grid::Cell centre, int search) {
  const Creature* nearest = nullptr;
  const auto rank = [&](const Creature* player) {
    return std::tuple(grid::manhattan(centre, player->cell), player->id);
  };
  const auto consider = [&](const Creature* seen) {
    if (seen != nullptr && seen->is_player() && seen->is_alive() && !seen->is_protected() &&
        grid::manhattan(centre, seen->cell) <= search &&
        (nearest == nullptr || rank(seen) < rank(nearest))) {
      nearest = seen;
    }
    return false;
  };
  const std::int64_t cells = std::int64_t{2} * search * search;
  world.effort.spent += std::min(cells, std::ssize(world.players));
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

// It leaves alone a player whom it could not reach within its leash.
void look_around(World& world, Creature& monster) {
  Mind& mind = monster.mind;
  const content::Monster& row = *mind.row;
  mind.next_look = world.tick + world.ticks_in(between_looks);
  const Creature* player = nearest_player(world, monster.cell, row.search);
  if (player != nullptr &&
      grid::manhattan(mind.home, player->cell) <= plain_leash(row) + row.reach &&
      can_reach(world, monster, *player, false)) {
    notice(world, monster, *player);
  }
}

void act_idle(World& world, Creature& monster) {
  const Mind& mind = monster.mind;
  if (world.tick >= mind.next_look) look_around(world, monster);
  if (mind.strayed > 0 && mind.row->walks_home && !is_fighting(monster)) walk_home(world, monster);
}

void act_fighting(World& world, Creature& monster) {
  Fight& fight = monster.mind.fight;
  const bool rests = world.tick < fight.rests_until;
  if (rests && monster.mind.row->skills.empty()) return;
  Creature* target = current_target(world, monster);
  if (target == nullptr) return reset(world, monster);
  const content::Monster& row = *monster.mind.row;
  const bool is_far = row.skills.empty() && grid::manhattan(monster.cell, target->cell) > row.reach;
  if (!is_far) use_skills(world, monster, *target);
  if (!monster.is_alive() || !target->is_alive() || world.tick < fight.rests_until) return;
  // One whose shots keep missing closes in.
  const bool stays = !is_held_off(monster) || monster.figures.speed == 0;
  if (!is_far && stays && is_in_reach(world, monster, *target)) {
    fight.distance = 0;
    return set_state(world, monster, State::skill);
  }
  if (monster.pace.is_due(world.tick)) chase(world, monster, *target);
}

void take_turn(World& world, Creature& monster) {
  if (!monster.is_alive()) return;
  if (monster.buffs.stuns()) return lose_tick_to_stun(world, monster);
  if (is_fighting(monster)) return act_fighting(world, monster);
  if (monster.mind.is_returning) return walk_home(world, monster);
  act_idle(world, monster);
}

// Returns true if the monster has nothing more to do in this tick.
bool follow_behaviour(World& world, Handle handle) {
  const std::string& behaviour = world.creatures[handle].mind.row->behaviour;
  if (behaviour.empty()) return false;
  return std::ranges::any_of(world.extensions, [&](Extension* extension) {
    Creature& monster = world.creatures[handle];
    return monster.is_alive() && !monster.buffs.stuns() && !monster.mind.is_returning &&
           extension->behave(world, behaviour, monster);
  });
}

}  // namespace

void set_state(World& world, Creature& monster, State state) {
  if (monster.state == state) return;
  monster.state = state;
  world.announce({.kind = Event::Kind::state, .who = monster.handle, .state = state});
}

void run_monsters(World& world) {
  const ObjectId first = std::exchange(world.effort.resume_at, {});
  // A behaviour may add and remove monsters, so it needs a list that stays as it is.
  const bool is_extended = world.is_extended();
  if (is_extended) world.turns = world.monsters;
  for (const Handle handle : is_extended ? world.turns : world.monsters) {
    const ObjectId id = world.creatures[handle].id;
    if (id < first) continue;
    if (world.effort.is_used_up()) {
      world.effort.resume_at = id;
      return;
    }
    if (is_extended && follow_behaviour(world, handle)) continue;
    take_turn(world, world.creatures[handle]);
  }
}

}  // namespace troupe::world
