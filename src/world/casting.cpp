// A cast's two stages: it is checked and paid for when it is requested, and it lands when its cast
// time has passed. The time between the two is its wind-up.

#include <algorithm>
#include <limits>

#include "troupe/combat.hpp"
#include "troupe/grid.hpp"
#include "world/monsters.hpp"

namespace troupe::world {
namespace {

using combat::Skill;
using combat::SkillKind;

// A monster's cast still lands on a target that has moved this far out of range during the wind-up.
constexpr int monster_range_leeway = 1;

// An area cast that has waited this long for the area budget is a miss.
constexpr Duration max_area_wait = Duration::of_ms(2000);

bool is_player_area_cast(const CreatureImpl& caster, const Skill& skill) {
  return caster.is_player() && skill.kind == SkillKind::area;
}

bool is_in_sight(const WorldImpl& world, const Skill& skill, grid::Cell from, grid::Cell to) {
  return !skill.line_of_sight || grid::has_line_of_sight(world.map(), from, to);
}

std::optional<combat::Aim> aim_at(const WorldImpl& world, const CreatureImpl& caster,
                                  const Skill& skill, const CreatureImpl* target) {
  if (target == nullptr || !target->is_alive()) return std::nullopt;
  return combat::Aim{.from = position_of(caster.cell),
                     .to = position_of(target->cell),
                     .may_hit = may_hit(world, caster.id, skill, *target),
                     .in_sight = is_in_sight(world, skill, caster.cell, target->cell)};
}

std::optional<combat::Aim> aim_at(const WorldImpl& world, const CreatureImpl& caster,
                                  const Skill& skill, grid::Cell cell) {
  if (skill.aim != combat::AimMode::cell || !world.map().is_floor(cell)) return std::nullopt;
  return combat::Aim{.from = position_of(caster.cell),
                     .to = position_of(cell),
                     .in_sight = is_in_sight(world, skill, caster.cell, cell)};
}

bool knows(const CreatureImpl& caster, combat::SkillId skill) {
  return std::ranges::count(caster.figures.skills, skill) > 0;
}

const char* why_refused(const WorldImpl& world, const CreatureImpl& caster, const Skill* skill,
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
  const bool would_wait = world.are_areas_waiting && is_player_area_cast(caster, *skill);
  return at_limit || would_wait ? refusal::too_many_casts : nullptr;
}

void pay_for(WorldImpl& world, CreatureImpl& caster, const Skill& skill) {
  if (!caster.is_player())
    return caster.cooldowns.start_exact(skill, world.tick, world.tick_length);
  caster.cooldowns.start(skill, world.tick, world.tick_length);
  if (caster.is_protected() && does_harm(world, skill)) end_protection(world, caster);
  if (skill.mana == 0) return;
  caster.mana = {std::max(0.0, world.mana_of(caster) - skill.mana), world.tick};
  world.emit({.kind = Event::Kind::mana, .who = caster.handle});
}

SkillHit make_hit(const CreatureImpl& caster, const Skill& skill) {
  const std::int64_t attack = caster.figures.attack + caster.buffs.attack_bonus();
  return {caster.id, &skill,
          skill.damage == 0 ? 0 : std::max<std::int64_t>(0, skill.damage + attack)};
}

void hit_area(WorldImpl& world, const SkillHit& hit, grid::Cell centre) {
  const Skill& skill = *hit.skill;
  const int cells = static_cast<int>(skill.radius + combat::tolerance);
  gather_near(world, centre, cells, world.victims);
  AreaCastBudget work{.checks = work_near(world, skill.radius) +
                                std::ssize(world.victims) * (skill.line_of_sight ? 1 + cells : 1)};
  for (const Handle handle : world.victims) {
    CreatureImpl& victim = world.creatures[handle];
    if (victim.id != hit.by &&
        combat::within(skill.radius, position_of(centre), position_of(victim.cell)) &&
        may_hit(world, hit.by, skill, victim) && is_in_sight(world, skill, centre, victim.cell)) {
      apply_hit(world, hit, victim);
      ++work.hits;
    }
  }
  // A monster is charged to the monster budget instead, when it casts.
  if (type_of(hit.by) != ObjectType::player) return;
  world.area_budget.hits += work.hits;
  world.area_budget.checks += work.checks;
}

// A monster's melee attack follows its target, so that one step aside does not make it miss. A
// player's has no target, and hits whoever is in front.
CreatureImpl* melee_victim(WorldImpl& world, CreatureImpl& caster, CreatureImpl* target) {
  if (target == nullptr || grid::manhattan(caster.cell, target->cell) > 1 + monster_range_leeway ||
      !grid::has_line_of_sight(world.map(), caster.cell, target->cell) || target == &caster) {
    return world.standing_on(grid::neighbour(caster.cell, caster.facing));
  }
  turn(world, caster, grid::facing_toward(caster.cell, target->cell));
  return target;
}

// Returns false for a miss.
bool apply_cast(WorldImpl& world, CreatureImpl& caster, const PendingCast& cast) {
  if (caster.buffs.stuns()) return false;
  const Skill& skill = *cast.skill;
  const SkillHit hit = make_hit(caster, skill);
  if (skill.kind == SkillKind::projectile) return launch(world, caster, hit);
  if (skill.kind == SkillKind::area && cast.cell) {
    hit_area(world, hit, *cast.cell);
    return true;
  }
  CreatureImpl* target = world.find_alive(cast.target);
  if (skill.kind == SkillKind::melee) {
    target = melee_victim(world, caster, target);
    if (target == nullptr || !may_hit(world, caster.id, skill, *target)) return false;
  } else {
    auto aim = aim_at(world, caster, skill, target);
    if (aim && !caster.is_player()) aim->leeway = monster_range_leeway;
    if (combat::check_aim(skill, aim) != nullptr) return false;
  }
  skill.kind == SkillKind::area ? hit_area(world, hit, target->cell)
                                : apply_hit(world, hit, *target);
  return true;
}

bool is_over_area_budget(const WorldImpl& world, const CreatureImpl& caster,
                         const PendingCast& cast) {
  return world.area_budget.is_used_up() && is_player_area_cast(caster, *cast.skill);
}

void land(WorldImpl& world, CreatureImpl& caster, const PendingCast& cast) {
  --caster.casts_pending;
  if (!is_over_area_budget(world, caster, cast) && apply_cast(world, caster, cast)) return;
  world.emit({.kind = Event::Kind::miss, .who = caster.handle, .row = cast.skill->id});
  // A miss that a stun caused costs a monster no steps once it has landed a hit in this fight.
  if (!caster.buffs.stuns() || !caster.ai.fight.has_hit) record_miss(world, caster.id);
}

void emit_cast(WorldImpl& world, const PendingCast& cast, const CreatureImpl* target) {
  const bool names_target = target != nullptr && combat::needs_target(*cast.skill) && !cast.cell;
  world.emit({.kind = Event::Kind::cast,
              .who = cast.caster.handle,
              .other = names_target ? target->id : ObjectId::none,
              .row = cast.skill->id,
              .amount = cast.lands_at});
  if (!cast.cell) return;
  world.emit({.kind = Event::Kind::aim_cell,
              .who = cast.caster.handle,
              .row = cast.skill->id,
              .cell = *cast.cell});
}

// The target of a harmful cast is in combat during the wind-up, so it cannot escape by leaving.
void put_target_in_combat(WorldImpl& world, const CreatureImpl& caster, const PendingCast& cast,
                          CreatureImpl* target) {
  if (cast.lands_at > world.tick && target != nullptr && target != &caster && target->is_player() &&
      does_harm(world, *cast.skill) && may_hit(world, caster.id, *cast.skill, *target)) {
    enter_combat(world, *target, cast.lands_at);
  }
}

}  // namespace

const char* try_cast(WorldImpl& world, CreatureImpl& caster, CastRequest request) {
  const bool is_known = knows(caster, request.skill);
  const Skill* skill =
      is_known || request.is_granted ? row_of(world.content->skills, request.skill) : nullptr;
  CreatureImpl* target = nullptr;
  std::optional<combat::Aim> aim;
  if (skill != nullptr && combat::needs_target(*skill)) {
    target = request.cell ? nullptr : world.find(request.target);
    aim = request.cell ? aim_at(world, caster, *skill, *request.cell)
                       : aim_at(world, caster, *skill, target);
  } else if (!caster.is_player()) {
    target = world.find(request.target);
  }
  if (const char* reason = why_refused(world, caster, skill, aim)) return reason;
  PendingCast cast{.caster = caster.ref(),
                   .target = target != nullptr ? target->ref() : CreatureRef{},
                   .skill = skill,
                   .lands_at = world.tick + world.ticks_in(skill->cast)};
  if (skill->aim == combat::AimMode::cell) {
    cast.cell = target != nullptr ? target->cell : request.cell;
  }
  pay_for(world, caster, *skill);
  ++caster.casts_pending;
  emit_cast(world, cast, target);
  // A client that sees its player cast a skill starts a cooldown, and so takes the skill for known.
  // The mana event sends it the true list of skills again.
  if (!is_known && caster.is_player()) add_mana(world, caster, 0);
  put_target_in_combat(world, caster, cast, target);
  // Monsters act after land_due_casts() has run for this tick, so their instant casts land here.
  if (!caster.is_player() && cast.lands_at == world.tick) {
    land(world, caster, cast);
  } else {
    world.casts.push_back(cast);
  }
  return nullptr;
}

bool request_cast(WorldImpl& world, CreatureImpl& caster, CastRequest request) {
  const char* reason = try_cast(world, caster, request);
  if (reason != nullptr) refuse(world, caster, request.input, reason);
  return reason == nullptr;
}

void land_due_casts(WorldImpl& world) {
  world.area_budget = {};
  const Tick too_old = world.tick - world.ticks_in(max_area_wait);
  for (PendingCast& cast : world.casts) {
    CreatureImpl* caster = cast.lands_at <= world.tick ? world.find_alive(cast.caster) : nullptr;
    if (caster == nullptr || (cast.lands_at > too_old && is_over_area_budget(world, *caster, cast)))
      continue;
    land(world, *caster, cast);
    cast.caster = {};  // This marks the cast for removal below.
  }
  std::erase_if(world.casts, [&](const PendingCast& cast) { return !world.is_alive(cast.caster); });
  world.are_areas_waiting = std::ranges::any_of(
      world.casts, [&](const PendingCast& cast) { return cast.lands_at <= world.tick; });
}

}  // namespace troupe::world
