// How a monster walks: after its target, round and past others, and home.

#include <algorithm>

#include "content/limits.hpp"
#include "world/monsters.hpp"

namespace troupe::world {
namespace {

constexpr int longest_way_home = 1024;
// However far off its attacker is, a monster accepts a way that is this much longer than a straight
// one. It goes as far round creatures on its way home.
constexpr int shortest_detour = 8;
// A monster that is barred from home for so many steps gives up evading.
constexpr int longest_wait_for_home = 10;
constexpr int steps_lost_by_stepping_away = 2;

enum class Obstacles : std::uint8_t { walls, walls_and_creatures };

// It closes the wider gap first, unless that would undo its last step. Following a target that
// steps to and fro would otherwise bring it no nearer.
grid::Axis first_axis(const Creature& monster, grid::Cell to) {
  const grid::Cell from = monster.cell;
  const bool is_wider = std::abs(to.x - from.x) >= std::abs(to.y - from.y);
  const grid::Cell in_line = is_wider ? grid::Cell{to.x, from.y} : grid::Cell{from.x, to.y};
  const bool turns_back = grid::facing_toward(from, in_line) == grid::opposite(monster.facing);
  return is_wider != turns_back ? grid::Axis::x : grid::Axis::y;
}

// The search can have reached only the cells of paths as short as the one found, or as the limit.
std::optional<grid::Path> find_path(World& world, const Creature& monster, grid::Cell to,
                                    int max_cells, Obstacles obstacles) {
  const grid::Cell from = monster.cell;
  const auto path = obstacles == Obstacles::walls
                        ? world.path_finder.find(world.map(), from, to, max_cells)
                        : world.path_finder.find(world.map(), world.occupancy, from, to, max_cells,
                                                 first_axis(monster, to));
  const int slack = std::max(1, (path ? path->cells : max_cells) - grid::manhattan(from, to));
  const std::int64_t box =
      std::int64_t{std::abs(from.x - to.x) + slack} * (std::abs(from.y - to.y) + slack);
  world.effort.spent +=
      std::min<std::int64_t>({box, std::int64_t{max_cells} * max_cells, std::ssize(world.map())});
  return path;
}

// Round creatures if there is such a way, and else up to the first of them.
std::optional<grid::Path> find_way(World& world, const Creature& monster, grid::Cell to,
                                   int max_cells) {
  const auto clear = find_path(world, monster, to, max_cells, Obstacles::walls_and_creatures);
  return clear ? clear : find_path(world, monster, to, max_cells, Obstacles::walls);
}

int longest_chase(const Creature& monster, const Creature& player, bool is_provoked) {
  const int straight = grid::manhattan(monster.cell, player.cell) + 1;
  return std::max(monster.mind.row->chase, is_provoked ? straight + shortest_detour : 0);
}

std::int64_t unslowed_stride(const World& world, const Creature& monster) {
  return Pace::stride(monster.figures.speed, world.tick_length);
}

// The pace of a monster that is stunned or rooted, or has no speed: it still decides and loses
// time.
std::int64_t standing_stride(const World& world, const Creature& monster) {
  return Pace::stride(std::max(1.0, monster.figures.speed), world.tick_length);
}

// Calls `act` for each of the monster's paces in this tick, until it returns false.
template <class Act>
void at_each_pace(World& world, Creature& monster, Act act) {
  while (monster.pace.is_due(world.tick) && !world.effort.is_used_up()) {
    ++world.effort.spent;
    const std::int64_t stride = stride_of(world, monster);
    monster.pace.step(world.tick, stride > 0 ? stride : standing_stride(world, monster));
    if (!act(stride)) return;
  }
}

void count_step(Creature& monster) {
  monster.mind.strayed = std::min(monster.mind.strayed + 1, longest_way_home);
}

bool can_be_passed(const World& world, const Creature& other) {
  return !other.is_player() && stride_of(world, other) > 0;
}

void pass(World& world, Creature& monster, Creature& other) {
  swap_places(world, monster, grid::facing_toward(monster.cell, other.cell));
  note_displacement(other, 1);
}

// Whether it has been hurt in this fight and has had no blow of its own yet.
bool is_owed_a_blow(const Creature& monster) {
  return is_fighting(monster) && !monster.mind.fight.has_struck && monster.hp < monster.figures.hp;
}

// Returns false if the pace is not lost though it stays: it fights a player who is in its way, or
// waits its turn behind another monster.
bool press_on(World& world, Creature& monster, grid::Cell next) {
  Creature* other = world.standing_on(next);
  if (other == nullptr) {
    step(world, monster, grid::facing_toward(monster.cell, next));
  } else if (other->is_player()) {
    if (other->is_protected() || !is_in_reach(world, monster, *other)) return true;
    use_skills(world, monster, *other);
    return false;
  } else if (can_be_passed(world, *other) &&
             (!is_fighting(*other) || (is_owed_a_blow(monster) && !is_owed_a_blow(*other)))) {
    pass(world, monster, *other);
  } else {
    return !is_fighting(*other) || is_owed_a_blow(monster);
  }
  count_step(monster);
  ++monster.mind.fight.steps_taken;
  return true;
}

// The first stun or slow since its last blow is excused, for as long as it was applied for.
void lose_way(const World& world, Creature& monster, std::int64_t way) {
  const content::Monster& row = *monster.mind.row;
  // Only a blow ends its evading, so one without a skill would evade for ever.
  const bool is_unarmed = row.skill == 0 && row.skills.empty();
  if (is_unarmed || monster.hp >= monster.figures.hp || is_held_off(monster)) return;
  Fight& fight = monster.mind.fight;
  if (fight.excused_until == 0) {
    for (const combat::ActiveBuff& buff : monster.buffs.active) {
      if (buff.row->stun || buff.row->slow > 0) {
        fight.excused_until = std::max(fight.excused_until, buff.expiry);
      }
    }
  }
  fight.way_lost += way;
  // More than its patience would only hasten a reset.
  const int most = row.patience + 1;
  const auto steps = static_cast<int>(std::min<std::int64_t>(fight.way_lost / Pace::cell, most));
  fight.way_lost %= Pace::cell;
  if (world.tick < fight.excused_until) {
    fight.steps_hindered = std::min(fight.steps_hindered + steps, most);
  } else {
    lose_steps(monster, steps);
  }
}

// A slowed step takes the time of several, even if the slow ends meanwhile.
void lose_pace_to_slow(const World& world, Creature& monster) {
  const int percent = monster.buffs.speed_percent();
  if (percent >= 100) return;
  lose_way(world, monster, percent > 0 ? Pace::cell * (100 - percent) / percent : Pace::cell);
}

// Whether the path leads away from the target because creatures stand in a shorter one. Only a few
// such steps are excused, or players could keep it walking by opening and closing gaps.
bool is_excused_detour(World& world, const Creature& monster, grid::Cell to,
                       const grid::Path& path) {
  return monster.hp < monster.figures.hp && monster.mind.fight.steps_round < shortest_detour &&
         grid::manhattan(path.first_step, to) > grid::manhattan(monster.cell, to) &&
         world.occupancy.is_free(path.first_step) &&
         find_path(world, monster, to, path.cells - 1, Obstacles::walls);
}

// A pace should bring it a cell nearer. Ground that a faster target gains by running is not
// counted, and only an excused slow makes a target the faster one.
void count_lost_ground(const World& world, Creature& monster, const Creature& target, int before,
                       bool is_excused) {
  Fight& fight = monster.mind.fight;
  const bool slow_is_fair = fight.has_struck && world.tick < fight.excused_until;
  const std::int64_t stride =
      slow_is_fair ? stride_of(world, monster) : unslowed_stride(world, monster);
  const bool counts_target = fight.distance != 0 && stride >= stride_of(world, target);
  const int now = grid::manhattan(monster.cell, target.cell);
  const int excused = is_excused ? steps_lost_by_stepping_away : 0;
  fight.steps_round += excused;
  lose_steps(monster, now + 1 - (counts_target ? fight.distance : before) - excused);
  fight.distance = now;
}

// Returns true if it may take another step in this tick.
bool step_after(World& world, Creature& monster, Creature& target, std::int64_t stride) {
  Mind& mind = monster.mind;
  const int distance = grid::manhattan(monster.cell, target.cell);
  const bool is_rooted = stride == 0 && monster.figures.speed > 0;
  if (distance > 1 && monster.figures.speed > 0) lose_pace_to_slow(world, monster);
  if (distance == 1 || is_rooted) {
    mind.fight.distance = 0;
    return false;
  }
  const int limit = longest_chase(monster, target, mind.fight.is_provoked);
  const auto path = stride > 0 ? find_way(world, monster, target.cell, limit) : std::nullopt;
  if (!path) {
    give_up_target(world, monster);
    return false;
  }
  const int leash = std::max(plain_leash(*mind.row), mind.fight.leash);
  const int from_home = grid::manhattan(path->first_step, mind.home);
  if ((from_home > leash && from_home > grid::manhattan(monster.cell, mind.home)) ||
      mind.fight.steps_lost > mind.row->patience + 2 * std::max(leash, limit)) {
    reset(world, monster);
    start_for_home(monster);
    return false;
  }
  set_state(world, monster, State::moving);
  const bool is_excused = is_excused_detour(world, monster, target.cell, *path);
  if (!press_on(world, monster, path->first_step) || !monster.is_alive()) return false;
  count_lost_ground(world, monster, target, distance, is_excused);
  if (!target.is_alive()) return false;
  use_skills(world, monster, target);
  return monster.is_alive() && target.is_alive() && !is_in_reach(world, monster, target);
}

// Returns false if it is home, or cannot get nearer now.
bool step_home(World& world, Creature& monster) {
  Mind& mind = monster.mind;
  const int distance = grid::manhattan(monster.cell, mind.home);
  if (distance == 1 && !world.occupancy.is_free(mind.home)) {
    mind.is_returning = false;
    return false;
  }
  const auto path = find_way(world, monster, mind.home, mind.strayed + 1 + shortest_detour);
  mind.strayed = path ? std::min(path->cells - 1, longest_way_home) : 0;
  if (mind.strayed == 0) return false;
  Creature* other = world.standing_on(path->first_step);
  if (other == nullptr) {
    step(world, monster, grid::facing_toward(monster.cell, path->first_step));
  } else if (can_be_passed(world, *other) && !is_fighting(*other) && other->mind.strayed == 0) {
    pass(world, monster, *other);
  } else {
    return false;
  }
  return --mind.strayed > 0;
}

}  // namespace

bool can_reach(World& world, const Creature& monster, const Creature& player, bool is_provoked) {
  if (is_in_reach(world, monster, player)) return true;
  return monster.figures.speed > 0 &&
         find_path(world, monster, player.cell, longest_chase(monster, player, is_provoked),
                   Obstacles::walls);
}

void chase(World& world, Creature& monster, Creature& target) {
  at_each_pace(world, monster,
               [&](std::int64_t stride) { return step_after(world, monster, target, stride); });
}

void lose_steps(Creature& monster, int steps) {
  if (monster.hp >= monster.figures.hp) return;
  int& lost = monster.mind.fight.steps_lost;
  // Only a blow of its own ends its evading.
  lost = std::clamp(lost + steps, is_held_off(monster) ? lost : 0, content::limits::integer);
}

void lose_tick_to_stun(const World& world, Creature& monster) {
  if (is_fighting(monster)) lose_way(world, monster, standing_stride(world, monster));
}

void note_displacement(Creature& monster, int cells) {
  monster.mind.strayed = std::min(monster.mind.strayed + cells, longest_way_home);
  monster.mind.fight.distance = 0;
}

void start_for_home(Creature& monster) {
  Mind& mind = monster.mind;
  const int distance = grid::manhattan(monster.cell, mind.home);
  mind.is_returning = distance > 0 && monster.figures.speed > 0;
  mind.strayed =
      mind.is_returning ? std::min(std::max(mind.strayed, distance), longest_way_home) : 0;
}

void walk_home(World& world, Creature& monster) {
  Mind& mind = monster.mind;
  at_each_pace(world, monster, [&](std::int64_t stride) {
    const int before = mind.strayed;
    const bool goes_on = stride > 0 && step_home(world, monster);
    if (mind.is_returning && mind.strayed >= before) ++mind.paces_barred;
    if (mind.strayed == 0 || mind.paces_barred > longest_wait_for_home) mind.is_returning = false;
    if (!mind.is_returning) mind.paces_barred = 0;
    return goes_on;
  });
}

}  // namespace troupe::world
