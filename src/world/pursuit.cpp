// How a monster walks: after its target, round and past other creatures, and home. The comment on
// Fight explains lost and excused steps.

#include <algorithm>

#include "content/limits.hpp"
#include "world/monsters.hpp"

namespace troupe::world {
namespace {

constexpr int max_steps_from_home = 1024;
// A monster follows its attacker on a path that is up to this many steps longer than a straight
// one, however far away that is. It accepts the same detour round creatures when it walks home.
constexpr int allowed_detour = 8;
// A returning monster that is blocked for this many steps stops evading.
constexpr int max_blocked_steps = 10;
constexpr int steps_lost_by_stepping_away = 2;

enum class Obstacles : std::uint8_t { walls, walls_and_creatures };

// The monster closes the wider gap first, unless that would undo its last step. Otherwise it would
// never get nearer to a target that steps to and fro.
grid::Axis first_axis(const CreatureImpl& monster, grid::Cell to) {
  const grid::Cell from = monster.cell;
  const bool is_wider = std::abs(to.x - from.x) >= std::abs(to.y - from.y);
  const grid::Cell in_line = is_wider ? grid::Cell{to.x, from.y} : grid::Cell{from.x, to.y};
  const bool turns_back = grid::facing_toward(from, in_line) == grid::opposite(monster.facing);
  return is_wider != turns_back ? grid::Axis::x : grid::Axis::y;
}

// Finds a path and charges the budget for the most cells that the search can have visited. Those
// are the cells of paths no longer than the one found, or than the limit.
std::optional<grid::Path> find_path(WorldImpl& world, const CreatureImpl& monster, grid::Cell to,
                                    int max_cells, Obstacles obstacles) {
  const grid::Cell from = monster.cell;
  const auto path = obstacles == Obstacles::walls
                        ? world.path_finder.find(world.map(), from, to, max_cells)
                        : world.path_finder.find(world.map(), world.occupancy, from, to, max_cells,
                                                 first_axis(monster, to));
  const int slack = std::max(1, (path ? path->cells : max_cells) - grid::manhattan(from, to));
  const std::int64_t box =
      std::int64_t{std::abs(from.x - to.x) + slack} * (std::abs(from.y - to.y) + slack);
  world.monster_budget.spent +=
      std::min<std::int64_t>({box, std::int64_t{max_cells} * max_cells, std::ssize(world.map())});
  return path;
}

// Prefers a path round the other creatures. If there is none, it returns one that is blocked by
// them.
std::optional<grid::Path> find_best_path(WorldImpl& world, const CreatureImpl& monster,
                                         grid::Cell to, int max_cells) {
  const auto clear = find_path(world, monster, to, max_cells, Obstacles::walls_and_creatures);
  return clear ? clear : find_path(world, monster, to, max_cells, Obstacles::walls);
}

int max_chase_cells(const CreatureImpl& monster, const CreatureImpl& player, bool is_provoked) {
  const int straight = grid::manhattan(monster.cell, player.cell) + 1;
  return std::max(monster.row->chase, is_provoked ? straight + allowed_detour : 0);
}

std::int64_t unslowed_distance_per_tick(const WorldImpl& world, const CreatureImpl& monster) {
  return StepTimer::distance_per_tick(monster.figures.speed, world.tick_length);
}

// A monster that is stunned, is rooted or has no speed still makes decisions and loses steps. It
// does so at this rate.
std::int64_t immobile_distance_per_tick(const WorldImpl& world, const CreatureImpl& monster) {
  return StepTimer::distance_per_tick(std::max(1.0, monster.figures.speed), world.tick_length);
}

// Calls `act` for each of the monster's steps that is due in this tick, until `act` returns false.
template <class Act>
void for_each_due_step(WorldImpl& world, CreatureImpl& monster, Act act) {
  while (monster.step_timer.is_due(world.tick) && !world.monster_budget.is_used_up()) {
    ++world.monster_budget.spent;
    const std::int64_t per_tick = distance_per_tick(world, monster);
    monster.step_timer.step(world.tick,
                            per_tick > 0 ? per_tick : immobile_distance_per_tick(world, monster));
    if (!act(per_tick)) return;
  }
}

void count_step(CreatureImpl& monster) {
  monster.ai.steps_from_home = std::min(monster.ai.steps_from_home + 1, max_steps_from_home);
}

bool can_be_passed(const WorldImpl& world, const CreatureImpl& other) {
  return !other.is_player() && distance_per_tick(world, other) > 0;
}

void pass(WorldImpl& world, CreatureImpl& monster, CreatureImpl& other) {
  swap_places(world, monster, grid::facing_toward(monster.cell, other.cell));
  record_displacement(other, 1);
}

// Whether the monster has been hurt in this fight and has not landed a hit yet.
bool needs_first_hit(const CreatureImpl& monster) {
  return is_fighting(monster) && !monster.ai.fight.has_hit && monster.hp < monster.figures.hp;
}

// Tries to enter the next cell of the path. Returns false if the monster stays where it is but
// loses no step by that: it attacks a player who is in its way, or waits behind another monster.
bool advance_or_wait(WorldImpl& world, CreatureImpl& monster, grid::Cell next) {
  CreatureImpl* other = world.standing_on(next);
  if (other == nullptr) {
    step(world, monster, grid::facing_toward(monster.cell, next));
  } else if (other->is_player()) {
    if (other->is_protected() || !is_in_reach(world, monster, *other)) return true;
    use_skills(world, monster, *other);
    return false;
  } else if (can_be_passed(world, *other) &&
             (!is_fighting(*other) || (needs_first_hit(monster) && !needs_first_hit(*other)))) {
    pass(world, monster, *other);
  } else {
    return !is_fighting(*other) || needs_first_hit(monster);
  }
  count_step(monster);
  ++monster.ai.fight.steps_taken;
  return true;
}

// Counts a distance that a stun or a slow has cost the monster. The first stun or slow since its
// last hit is excused, for as long as it was first applied for.
void lose_distance(const WorldImpl& world, CreatureImpl& monster, std::int64_t distance) {
  const content::Monster& row = *monster.row;
  // Only a hit of its own ends its evading, so a monster without a skill would evade for ever.
  const bool is_unarmed = row.skill == 0 && row.skills.empty();
  if (is_unarmed || monster.hp >= monster.figures.hp || is_held_off(monster)) return;
  Fight& fight = monster.ai.fight;
  if (fight.excused_until == 0) {
    for (const combat::ActiveBuff& buff : monster.buffs.active) {
      if (buff.row->stun || buff.row->slow > 0) {
        fight.excused_until = std::max(fight.excused_until, buff.expiry);
      }
    }
  }
  fight.distance_lost += distance;
  // The count is capped just above the patience, since more would only make the monster reset
  // sooner.
  const int cap = row.patience + 1;
  const auto steps =
      static_cast<int>(std::min<std::int64_t>(fight.distance_lost / StepTimer::one_cell, cap));
  fight.distance_lost %= StepTimer::one_cell;
  if (world.tick < fight.excused_until) {
    fight.excused_slow_steps = std::min(fight.excused_slow_steps + steps, cap);
  } else {
    lose_steps(monster, steps);
  }
}

// A slowed step takes as long as several normal ones, even if the slow ends meanwhile.
void lose_steps_to_slow(const WorldImpl& world, CreatureImpl& monster) {
  const int percent = monster.buffs.speed_percent();
  if (percent >= 100) return;
  lose_distance(
      world, monster,
      percent > 0 ? StepTimer::one_cell * (100 - percent) / percent : StepTimer::one_cell);
}

// Whether the path leads away from the target because creatures block a shorter one. Only a few
// such steps are excused. Otherwise players could keep the monster walking by opening and closing
// gaps.
bool is_excused_detour(WorldImpl& world, const CreatureImpl& monster, grid::Cell to,
                       const grid::Path& path) {
  return monster.hp < monster.figures.hp &&
         monster.ai.fight.excused_detour_steps < allowed_detour &&
         grid::manhattan(path.first_step, to) > grid::manhattan(monster.cell, to) &&
         world.occupancy.is_free(path.first_step) &&
         find_path(world, monster, to, path.cells - 1, Obstacles::walls);
}

// Each step should bring the monster one cell nearer to its target, and any shortfall is lost. The
// cells that a faster target gains by running do not count. A slow makes the target the faster one
// only while that slow is excused.
void count_lost_ground(const WorldImpl& world, CreatureImpl& monster, const CreatureImpl& target,
                       int before, bool is_excused) {
  Fight& fight = monster.ai.fight;
  const bool slow_is_fair = fight.has_hit && world.tick < fight.excused_until;
  const std::int64_t per_tick =
      slow_is_fair ? distance_per_tick(world, monster) : unslowed_distance_per_tick(world, monster);
  const bool counts_target = fight.distance != 0 && per_tick >= distance_per_tick(world, target);
  const int now = grid::manhattan(monster.cell, target.cell);
  const int excused = is_excused ? steps_lost_by_stepping_away : 0;
  fight.excused_detour_steps += excused;
  lose_steps(monster, now + 1 - (counts_target ? fight.distance : before) - excused);
  fight.distance = now;
}

// Returns true if the monster may take another step in this tick.
bool take_chase_step(WorldImpl& world, CreatureImpl& monster, CreatureImpl& target,
                     std::int64_t per_tick) {
  MonsterAi& ai = monster.ai;
  const int distance = grid::manhattan(monster.cell, target.cell);
  const bool is_rooted = per_tick == 0 && monster.figures.speed > 0;
  if (distance > 1 && monster.figures.speed > 0) lose_steps_to_slow(world, monster);
  if (distance == 1 || is_rooted) {
    ai.fight.distance = 0;
    return false;
  }
  const int limit = max_chase_cells(monster, target, ai.fight.is_provoked);
  const auto path =
      per_tick > 0 ? find_best_path(world, monster, target.cell, limit) : std::nullopt;
  if (!path) {
    give_up_target(world, monster);
    return false;
  }
  const int leash = std::max(base_leash(*monster.row), ai.fight.leash);
  const int from_home = grid::manhattan(path->first_step, ai.home);
  if ((from_home > leash && from_home > grid::manhattan(monster.cell, ai.home)) ||
      ai.fight.steps_lost > monster.row->patience + 2 * std::max(leash, limit)) {
    reset(world, monster);
    start_for_home(monster);
    return false;
  }
  set_state(world, monster, State::moving);
  const bool is_excused = is_excused_detour(world, monster, target.cell, *path);
  if (!advance_or_wait(world, monster, path->first_step) || !monster.is_alive()) return false;
  count_lost_ground(world, monster, target, distance, is_excused);
  if (!target.is_alive()) return false;
  use_skills(world, monster, target);
  return monster.is_alive() && target.is_alive() && !is_in_reach(world, monster, target);
}

// Returns false if the monster is home, or cannot get nearer now.
bool step_home(WorldImpl& world, CreatureImpl& monster) {
  MonsterAi& ai = monster.ai;
  const int distance = grid::manhattan(monster.cell, ai.home);
  if (distance == 1 && !world.occupancy.is_free(ai.home)) {
    ai.is_returning = false;
    return false;
  }
  const auto path =
      find_best_path(world, monster, ai.home, ai.steps_from_home + 1 + allowed_detour);
  ai.steps_from_home = path ? std::min(path->cells - 1, max_steps_from_home) : 0;
  if (ai.steps_from_home == 0) return false;
  CreatureImpl* other = world.standing_on(path->first_step);
  if (other == nullptr) {
    step(world, monster, grid::facing_toward(monster.cell, path->first_step));
  } else if (can_be_passed(world, *other) && !is_fighting(*other) &&
             other->ai.steps_from_home == 0) {
    pass(world, monster, *other);
  } else {
    return false;
  }
  return --ai.steps_from_home > 0;
}

}  // namespace

bool can_reach(WorldImpl& world, const CreatureImpl& monster, const CreatureImpl& player,
               bool is_provoked) {
  if (is_in_reach(world, monster, player)) return true;
  return monster.figures.speed > 0 &&
         find_path(world, monster, player.cell, max_chase_cells(monster, player, is_provoked),
                   Obstacles::walls);
}

void chase(WorldImpl& world, CreatureImpl& monster, CreatureImpl& target) {
  for_each_due_step(world, monster, [&](std::int64_t per_tick) {
    return take_chase_step(world, monster, target, per_tick);
  });
}

void lose_steps(CreatureImpl& monster, int steps) {
  if (monster.hp >= monster.figures.hp) return;
  int& lost = monster.ai.fight.steps_lost;
  // Once it evades, it cannot win steps back. Only a hit of its own ends that.
  lost = std::clamp(lost + steps, is_held_off(monster) ? lost : 0, content::limits::integer);
}

void lose_tick_to_stun(const WorldImpl& world, CreatureImpl& monster) {
  if (is_fighting(monster))
    lose_distance(world, monster, immobile_distance_per_tick(world, monster));
}

void record_displacement(CreatureImpl& monster, int cells) {
  monster.ai.steps_from_home = std::min(monster.ai.steps_from_home + cells, max_steps_from_home);
  monster.ai.fight.distance = 0;
}

void start_for_home(CreatureImpl& monster) {
  MonsterAi& ai = monster.ai;
  const int distance = grid::manhattan(monster.cell, ai.home);
  ai.is_returning = distance > 0 && monster.figures.speed > 0;
  ai.steps_from_home =
      ai.is_returning ? std::min(std::max(ai.steps_from_home, distance), max_steps_from_home) : 0;
}

void walk_home(WorldImpl& world, CreatureImpl& monster) {
  MonsterAi& ai = monster.ai;
  for_each_due_step(world, monster, [&](std::int64_t per_tick) {
    const int before = ai.steps_from_home;
    const bool goes_on = per_tick > 0 && step_home(world, monster);
    if (ai.is_returning && ai.steps_from_home >= before) ++ai.blocked_steps;
    if (ai.steps_from_home == 0 || ai.blocked_steps > max_blocked_steps) ai.is_returning = false;
    if (!ai.is_returning) ai.blocked_steps = 0;
    return goes_on;
  });
}

}  // namespace troupe::world
