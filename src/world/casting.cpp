#include <algorithm>
#include <limits>

#include "troupe/combat.hpp"
#include "troupe/grid.hpp"
#include "world/monsters.hpp"

namespace troupe::world {
namespace {

using combat::Skill;
using combat::SkillKind;

// A monster's wind-up still lands on a target that has moved this far out of its range.
constexpr int monsters_leeway = 1;

// An area cast that has waited this long for its turn is a miss.
constexpr Duration longest_area_wait = Duration::of_ms(2000);

bool is_players_area(const Creature& caster, const Skill& skill) {
  return caster.is_player() && skill.kind == SkillKind::area;
}

bool is_in_sight(const World& world, const Skill& skill, grid::Cell from, grid::Cell to) {
  return !skill.line_of_sight || grid::has_line_of_sight(world.map(), from, to);
}

std::optional<combat::Aim> aim_at(const World& world, const Creature& caster, const Skill& skill,
                                  const Creature* target) {
  if (target == nullptr || !target->is_alive()) return std::nullopt;
  return combat::Aim{.from = position_of(caster.cell),
                     .to = position_of(target->cell),
                     .may_hit = may_hit(world, caster.id, skill, *target),
                     .in_sight = is_in_sight(world, skill, caster.cell, target->cell)};
}

std::optional<combat::Aim> aim_at(const World& world, const Creature& caster, const Skill& skill,
                                  grid::Cell cell) {
  if (skill.aim != combat::AimMode::cell || !world.map().is_floor(cell)) return std::nullopt;
  return combat::Aim{.from = position_of(caster.cell),
                     .to = position_of(cell),
                     .in_sight = is_in_sight(world, skill, caster.cell, cell)};
}

bool knows(const Creature& caster, combat::SkillId skill) {
  return std::ranges::count(caster.figures.skills, skill) > 0;
}

const char* why_refused(const World& world, const Creature& caster, const Skill* skill,
                        const std::optional<combat::Aim>& aim) {
  const combat::CastAttempt attempt{
      .tick = world.tick,
      .alive = caster.is_alive(),
      .stunned = caster.buffs.stuns(),
      .skill = skill,
      .aim = aim,
      .mana = caster.is_player() ? world.mana_of(caster) : std::numeric_limits<double>::max()};
  if (const char* reason = combat::check_cast(attempt, caster.cooldowns)) return reason;
  const bool at_limit = caster.casts_pending + caster.projectiles_flying >= max_casts_in_flight;
  const bool would_wait = world.are_areas_waiting && is_players_area(caster, *skill);
  return at_limit || would_wait ? refusal::too_many_casts : nullptr;
}

void pay_for(World& world, Creature& caster, const Skill& skill) {
  if (!caster.is_player())
    return caster.cooldowns.start_exact(skill, world.tick, world.tick_length);
  caster.cooldowns.start(skill, world.tick, world.tick_length);
  if (caster.is_protected() && does_harm(world, skill)) end_protection(world, caster);
  if (skill.mana == 0) return;
  caster.mana = {std::max(0.0, world.mana_of(caster) - skill.mana), world.tick};
  world.announce({.kind = Event::Kind::mana, .who = caster.handle});
}

Blow blow_of(const Creature& caster, const Skill& skill) {
  const std::int64_t attack = caster.figures.attack + caster.buffs.attack_bonus();
  return {caster.id, &skill,
          skill.damage == 0 ? 0 : std::max<std::int64_t>(0, skill.damage + attack)};
}

void blast(World& world, const Blow& blow, grid::Cell centre) {
  const Skill& skill = *blow.skill;
  const int cells = static_cast<int>(skill.radius + combat::tolerance);
  gather_near(world, centre, cells, world.victims);
  AreaEffort effort{.looks = work_near(world, skill.radius) +
                             std::ssize(world.victims) * (skill.line_of_sight ? 1 + cells : 1)};
  for (const Handle handle : world.victims) {
    Creature& victim = world.creatures[handle];
    if (victim.id != blow.by &&
        combat::within(skill.radius, position_of(centre), position_of(victim.cell)) &&
        may_hit(world, blow.by, skill, victim) && is_in_sight(world, skill, centre, victim.cell)) {
      strike(world, blow, victim);
      ++effort.hits;
    }
  }
  // Monsters have paid from their own budget when they cast.
  if (type_of(blow.by) != ObjectType::player) return;
  world.area_effort.hits += effort.hits;
  world.area_effort.looks += effort.looks;
}

// A monster's swing follows its target, so that a step aside does not make it miss.
Creature* victim_of_swing(World& world, Creature& caster, Creature* target) {
  if (target == nullptr || grid::manhattan(caster.cell, target->cell) > 1 + monsters_leeway ||
      !grid::has_line_of_sight(world.map(), caster.cell, target->cell) || target == &caster) {
    return world.standing_on(grid::neighbour(caster.cell, caster.facing));
  }
  turn(world, caster, grid::facing_toward(caster.cell, target->cell));
  return target;
}

// Returns false for a miss.
bool deliver(World& world, Creature& caster, const PendingCast& cast) {
  if (caster.buffs.stuns()) return false;
  const Skill& skill = *cast.skill;
  const Blow blow = blow_of(caster, skill);
  if (skill.kind == SkillKind::projectile) return launch(world, caster, blow);
  if (skill.kind == SkillKind::area && cast.cell) {
    blast(world, blow, *cast.cell);
    return true;
  }
  Creature* target = world.living(cast.target);
  if (skill.kind == SkillKind::melee) {
    target = victim_of_swing(world, caster, target);
    if (target == nullptr || !may_hit(world, caster.id, skill, *target)) return false;
  } else {
    auto aim = aim_at(world, caster, skill, target);
    if (aim && !caster.is_player()) aim->leeway = monsters_leeway;
    if (combat::check_aim(skill, aim) != nullptr) return false;
  }
  skill.kind == SkillKind::area ? blast(world, blow, target->cell) : strike(world, blow, *target);
  return true;
}

bool has_no_turn(const World& world, const Creature& caster, const PendingCast& cast) {
  return world.area_effort.is_used_up() && is_players_area(caster, *cast.skill);
}

void land(World& world, Creature& caster, const PendingCast& cast) {
  --caster.casts_pending;
  if (!has_no_turn(world, caster, cast) && deliver(world, caster, cast)) return;
  world.announce({.kind = Event::Kind::miss, .who = caster.handle, .row = cast.skill->id});
  // Interrupting a monster is fair once it has had a blow.
  if (!caster.buffs.stuns() || !caster.mind.fight.has_struck) note_miss(world, caster.id);
}

void announce_cast(World& world, const PendingCast& cast, const Creature* target) {
  const bool names_target = target != nullptr && combat::needs_target(*cast.skill) && !cast.cell;
  world.announce({.kind = Event::Kind::cast,
                  .who = cast.caster.handle,
                  .other = names_target ? target->id : ObjectId::none,
                  .row = cast.skill->id,
                  .amount = cast.lands_at});
  if (!cast.cell) return;
  world.announce({.kind = Event::Kind::aim_cell,
                  .who = cast.caster.handle,
                  .row = cast.skill->id,
                  .cell = *cast.cell});
}

// Nobody escapes a wind-up by leaving.
void threaten(World& world, const Creature& caster, const PendingCast& cast, Creature* target) {
  if (cast.lands_at > world.tick && target != nullptr && target != &caster && target->is_player() &&
      does_harm(world, *cast.skill) && may_hit(world, caster.id, *cast.skill, *target)) {
    enter_combat(world, *target, cast.lands_at);
  }
}

}  // namespace

const char* try_cast(World& world, Creature& caster, CastRequest request) {
  const bool is_known = knows(caster, request.skill);
  const Skill* skill =
      is_known || request.is_granted ? row_of(world.content->skills, request.skill) : nullptr;
  Creature* target = nullptr;
  std::optional<combat::Aim> aim;
  if (skill != nullptr && combat::needs_target(*skill)) {
    target = request.cell ? nullptr : world.find(request.target);
    aim = request.cell ? aim_at(world, caster, *skill, *request.cell)
                       : aim_at(world, caster, *skill, target);
  } else if (!caster.is_player()) {
    target = world.find(request.target);
  }
  if (const char* reason = why_refused(world, caster, skill, aim)) return reason;
  PendingCast cast{.caster = caster.this_life(),
                   .target = target != nullptr ? target->this_life() : Life{},
                   .skill = skill,
                   .lands_at = world.tick + world.ticks_in(skill->cast)};
  if (skill->aim == combat::AimMode::cell) {
    cast.cell = target != nullptr ? target->cell : request.cell;
  }
  pay_for(world, caster, *skill);
  ++caster.casts_pending;
  announce_cast(world, cast, target);
  // A client starts a cooldown for each of its casts, so it is told again which skills it has.
  if (!is_known && caster.is_player()) add_mana(world, caster, 0);
  threaten(world, caster, cast, target);
  // Monsters act after this tick's casts have landed.
  if (!caster.is_player() && cast.lands_at == world.tick) {
    land(world, caster, cast);
  } else {
    world.casts.push_back(cast);
  }
  return nullptr;
}

bool request_cast(World& world, Creature& caster, CastRequest request) {
  const char* reason = try_cast(world, caster, request);
  if (reason != nullptr) refuse(world, caster, request.input, reason);
  return reason == nullptr;
}

void land_due_casts(World& world) {
  world.area_effort = {};
  const Tick too_old = world.tick - world.ticks_in(longest_area_wait);
  for (PendingCast& cast : world.casts) {
    Creature* caster = cast.lands_at <= world.tick ? world.living(cast.caster) : nullptr;
    if (caster == nullptr || (cast.lands_at > too_old && has_no_turn(world, *caster, cast)))
      continue;
    land(world, *caster, cast);
    cast.caster = {};
  }
  std::erase_if(world.casts, [&](const PendingCast& cast) { return !world.lasts(cast.caster); });
  world.are_areas_waiting = std::ranges::any_of(
      world.casts, [&](const PendingCast& cast) { return cast.lands_at <= world.tick; });
}

}  // namespace troupe::world
