#include <algorithm>
#include <tuple>
#include <utility>

#include "grid/line_of_sight.hpp"
#include "world/extension.hpp"

namespace troupe::world {
namespace {

constexpr Duration between_looks = Duration::of_ms(1000);
constexpr int longest_way_home = 1024;

void set_state(World& world, Creature& monster, State state) {
  if (monster.state == state) return;
  monster.state = state;
  world.announce({.kind = Event::Kind::state, .who = monster.handle, .state = state});
}

// Tries the players or the cells around, whichever are fewer.
const Creature* nearest_player(World& world, grid::Cell centre, int search) {
  const Creature* nearest = nullptr;
  const auto rank = [&](const Creature* player) {
    return std::tuple(grid::manhattan(centre, player->cell), player->id);
  };
  const auto consider = [&](const Creature* seen) {
    if (seen != nullptr && seen->is_player() && seen->is_alive() &&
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

bool is_in_reach(const World& world, const Creature& monster, const Creature& target) {
  const grid::Cell from = monster.cell;
  const grid::Cell to = target.cell;
  const content::Monster& row = *monster.mind.row;
  if ((from.x != to.x && from.y != to.y) || grid::manhattan(from, to) > row.reach) return false;
  const combat::Skill* skill = row_of(world.content->skills, row.skill);
  return skill == nullptr || !skill->line_of_sight ||
         grid::has_line_of_sight(world.map(), from, to);
}

// The search can have reached only the cells of paths as short as the one found, or as the limit.
std::optional<grid::Path> find_path(World& world, grid::Cell from, grid::Cell to, int max_cells) {
  const auto path = world.path_finder.find(world.map(), from, to, max_cells);
  const int slack = std::max(1, (path ? path->cells : max_cells) - grid::manhattan(from, to));
  const std::int64_t box =
      std::int64_t{std::abs(from.x - to.x) + slack} * (std::abs(from.y - to.y) + slack);
  world.effort.spent +=
      std::min<std::int64_t>({box, std::int64_t{max_cells} * max_cells, std::ssize(world.map())});
  return path;
}

// Returns false if it has to wait.
bool walk_to(World& world, Creature& monster, grid::Cell next) {
  if (stride_of(world, monster) == 0 || !world.occupancy.is_free(next)) return false;
  step(world, monster, grid::facing_toward(monster.cell, next));
  return true;
}

// Calls `act` for each of the monster's paces in this tick, until it returns false. One that cannot
// walk still decides once a second.
template <class Act>
void at_each_pace(World& world, Creature& monster, Act act) {
  while (monster.pace.is_due(world.tick) && !world.effort.is_used_up()) {
    ++world.effort.spent;
    const std::int64_t stride = stride_of(world, monster);
    monster.pace.step(world.tick, stride > 0 ? stride : Pace::stride(1, world.tick_ms));
    if (!act()) return;
  }
}

void walk_home(World& world, Creature& monster) {
  Mind& mind = monster.mind;
  at_each_pace(world, monster, [&] {
    const auto path = find_path(world, monster.cell, mind.home, mind.strayed + 1);
    mind.strayed = path ? path->cells - 1 : 0;
    if (mind.strayed > 0 && walk_to(world, monster, path->first_step)) --mind.strayed;
    return mind.strayed > 0;
  });
}

void act_idle(World& world, Creature& monster) {
  Mind& mind = monster.mind;
  if (world.tick >= mind.next_look) {
    mind.next_look = world.tick + world.ticks_in(between_looks);
    if (const Creature* player = nearest_player(world, monster.cell, mind.row->search)) {
      mind.target = player->this_life();
      return set_state(world, monster, State::moving);
    }
  }
  if (mind.strayed > 0) walk_home(world, monster);
}

void chase(World& world, Creature& monster) {
  Mind& mind = monster.mind;
  const Creature* target = world.living(mind.target);
  // A path has more cells than its ends are apart, so this also drops a target beyond `chase`.
  const auto path = target != nullptr
                        ? find_path(world, monster.cell, target->cell, mind.row->chase)
                        : std::nullopt;
  if (!path) {
    mind.target = {};
    set_state(world, monster, State::idle);
  } else if (is_in_reach(world, monster, *target)) {
    set_state(world, monster, State::skill);
  } else if (walk_to(world, monster, path->first_step) && mind.row->walks_home) {
    mind.strayed = std::min(mind.strayed + 1, longest_way_home);
  }
}

void act_moving(World& world, Creature& monster) {
  at_each_pace(world, monster, [&] {
    chase(world, monster);
    return monster.state == State::moving;
  });
}

void act_skill(World& world, Creature& monster) {
  const combat::SkillId id = monster.mind.row->skill;
  const combat::Skill* skill = row_of(world.content->skills, id);
  if (skill != nullptr && (monster.cooldowns.is_cooling(*skill, world.tick) ||
                           monster.cooldowns.waits_for_gcd(*skill, world.tick))) {
    return;
  }
  const Creature* target = world.living(monster.mind.target);
  if (target == nullptr || !is_in_reach(world, monster, *target)) {
    return set_state(world, monster, State::moving);
  }
  if (skill != nullptr && skill->kind == combat::SkillKind::area) {
    const auto side = static_cast<std::int64_t>(2 * skill->radius + 1);
    world.effort.spent += Effort::per_victim * std::min(side * side, std::ssize(world.handles));
  }
  turn(world, monster, grid::facing_toward(monster.cell, target->cell));
  request_cast(world, monster, {.skill = id, .target = target->id});
}

void take_turn(World& world, Creature& monster) {
  if (monster.buffs.stuns()) return;
  switch (monster.state) {
    case State::idle:
      return act_idle(world, monster);
    case State::moving:
      return act_moving(world, monster);
    case State::skill:
      return act_skill(world, monster);
    case State::dead:
      return;
  }
}

// Returns true if the monster has nothing more to do in this tick.
bool follow_behaviour(World& world, Handle handle) {
  Creature& monster = world.creatures[handle];
  const std::string& behaviour = monster.mind.row->behaviour;
  if (behaviour.empty() || !monster.is_alive() || monster.buffs.stuns()) return false;
  return world.extension->behave(world, behaviour, monster);
}

}  // namespace

void run_monsters(World& world) {
  const ObjectId first = std::exchange(world.effort, {}).resume_at;
  // A behaviour may add and remove monsters, so it needs a list that stays as it is.
  const bool is_extended = world.extension != nullptr;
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

void provoke(World& world, Creature& monster, ObjectId attacker) {
  if (!monster.mind.row->retaliates) return;
  const Creature* player = world.find(attacker);
  if (player == nullptr || !player->is_player() || !player->is_alive()) return;
  monster.mind.target = player->this_life();
  if (monster.state == State::idle) set_state(world, monster, State::moving);
}

}  // namespace troupe::world
