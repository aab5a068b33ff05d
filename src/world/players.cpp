// Who may harm a player: its team, its protection and whether it is in combat.

#include <algorithm>
#include <array>

#include "content/limits.hpp"
#include "troupe/combat.hpp"
#include "troupe/grid.hpp"
#include "world/rules.hpp"

namespace troupe::world {
namespace {

// Whether the cell lies straight ahead, within the range and in sight.
bool is_ahead(const WorldImpl& world, grid::Cell from, grid::Direction facing, double range,
              grid::Cell cell) {
  return (from.x == cell.x) != (from.y == cell.y) && grid::facing_toward(from, cell) == facing &&
         combat::within(range, position_of(from), position_of(cell)) &&
         grid::has_line_of_sight(world.map(), from, cell);
}

// Whether the cast would cover the cell if it landed now. A `target` skill does not count, because
// its target is in combat already.
bool covers(const WorldImpl& world, const PendingCast& cast, grid::Cell cell) {
  const combat::Skill& skill = *cast.skill;
  if (skill.kind == combat::SkillKind::target) return false;
  if (skill.kind == combat::SkillKind::area) {
    if (!cast.cell && !world.is_alive(cast.target)) return false;
    const grid::Cell centre = cast.cell ? *cast.cell : world.creatures[cast.target.handle].cell;
    return combat::within(skill.radius, position_of(centre), position_of(cell));
  }
  const CreatureImpl& caster = world.creatures[cast.caster.handle];
  const double range = skill.kind == combat::SkillKind::melee ? 1 : skill.range;
  return is_ahead(world, caster.cell, caster.facing, range, cell);
}

// This is worked out only when a player wants to leave, so that casting costs no search.
bool is_about_to_be_hit(const WorldImpl& world, const CreatureImpl& player) {
  const auto harms = [&](ObjectId by, const combat::Skill& skill) {
    return by != player.id && does_harm(world, skill) && may_hit(world, by, skill, player);
  };
  const auto winds_up = [&](const PendingCast& cast) {
    return world.is_alive(cast.caster) && covers(world, cast, player.cell) &&
           harms(world.creatures[cast.caster.handle].id, *cast.skill);
  };
  const auto flies = [&](Handle handle) {
    const Projectile& shot = world.projectiles[handle];
    return is_ahead(world, shot.cell, shot.facing, shot.advances_left, player.cell) &&
           harms(shot.hit.by, *shot.hit.skill);
  };
  return std::ranges::any_of(world.casts, winds_up) || std::ranges::any_of(world.flying, flies);
}

}  // namespace

std::uint8_t smallest_team(const WorldImpl& world) {
  const int teams = world.layout().teams;
  if (teams == 0) return 0;
  std::array<int, content::limits::teams + 1> sizes{};
  for (const Handle handle : world.players) ++sizes.at(world.creatures[handle].team);
  return std::min_element(sizes.begin() + 1, sizes.begin() + 1 + teams) - sizes.begin();
}

void set_team(WorldImpl& world, CreatureImpl& player, std::uint8_t team) {
  if (player.team == team) return;
  player.team = team;
  world.emit({.kind = Event::Kind::figures, .who = player.handle});
}

bool are_enemies(const World& world, const Creature& player, const Creature& other) {
  return world.layout().pvp && (player.team == 0 || player.team != other.team);
}

void protect(WorldImpl& world, CreatureImpl& player) {
  const Tick ticks = world.ticks_in(world.layout().protection);
  if (ticks == 0) return;
  player.protected_until = world.tick + ticks + 1;
  world.emit({.kind = Event::Kind::protect, .who = player.handle});
}

void end_protection(WorldImpl& world, CreatureImpl& player) {
  if (!player.is_protected()) return;
  player.protected_until = 0;
  world.emit({.kind = Event::Kind::unprotect, .who = player.handle});
}

void enter_combat(const WorldImpl& world, CreatureImpl& player, Tick from) {
  const Tick ticks = world.ticks_in(world.layout().combat);
  if (ticks > 0) player.in_combat_until = std::max(player.in_combat_until, from + ticks);
}

bool is_in_combat(const WorldImpl& world, const CreatureImpl& player) {
  if (!player.is_alive()) return false;
  return world.tick < player.in_combat_until ||
         (world.layout().combat != Duration{} && is_about_to_be_hit(world, player));
}

}  // namespace troupe::world
