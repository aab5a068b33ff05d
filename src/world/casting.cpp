#include <algorithm>
#include <limits>

#include "combat/cast_check.hpp"
#include "grid/line_of_sight.hpp"
#include "world/rules.hpp"

namespace troupe::world {
namespace {

using combat::Skill;
using combat::SkillKind;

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

const Skill* own_skill(const World& world, const Creature& caster, combat::SkillId id) {
  const bool known = std::ranges::count(caster.figures.skills, id) > 0;
  return known ? row_of(world.content->skills, id) : nullptr;
}

const char* why_refused(const World& world, const Creature& caster, const Skill* skill,
                        const Creature* target) {
  const combat::CastAttempt attempt{
      .tick = world.tick,
      .alive = caster.is_alive(),
      .stunned = caster.buffs.stuns(),
      .skill = skill,
      .aim = skill != nullptr ? aim_at(world, caster, *skill, target) : std::nullopt,
      .mana = caster.is_player() ? world.mana_of(caster) : std::numeric_limits<double>::max()};
  if (const char* reason = combat::check_cast(attempt, caster.cooldowns)) return reason;
  const bool at_limit = caster.casts_pending + caster.projectiles_flying >= max_casts_in_flight;
  return at_limit ? refusal::too_many_casts : nullptr;
}

void pay_for(World& world, Creature& caster, const Skill& skill) {
  caster.cooldowns.start(skill, world.tick, world.tick_ms);
  if (skill.mana == 0 || !caster.is_player()) return;
  caster.mana = {std::max(0.0, world.mana_of(caster) - skill.mana), world.tick};
  world.announce({.kind = Event::Kind::mana, .who = caster.handle});
}

Blow blow_of(const Creature& caster, const Skill& skill) {
  const std::int64_t attack = caster.figures.attack + caster.buffs.attack_bonus();
  return {caster.id, &skill,
          skill.damage == 0 ? 0 : std::max<std::int64_t>(0, skill.damage + attack)};
}

// Lists, by rising id, the living creatures near `centre`, and maybe others.
void gather_near(World& world, grid::Cell centre, int cells) {
  world.victims.clear();
  if (std::size_t{4} * cells * cells > world.handles.size()) {
    return world.for_each_creature([&](const Creature& creature) {
      if (creature.is_alive()) world.victims.push_back(creature.handle);
    });
  }
  for (int y = centre.y - cells; y <= centre.y + cells; ++y) {
    for (int x = centre.x - cells; x <= centre.x + cells; ++x) {
      if (const Handle handle = world.occupancy.at({x, y})) world.victims.push_back(handle);
    }
  }
  std::ranges::sort(world.victims, {}, [&](Handle handle) { return world.creatures[handle].id; });
}

void blast(World& world, const Blow& blow, grid::Cell centre) {
  const Skill& skill = *blow.skill;
  gather_near(world, centre, static_cast<int>(skill.radius + combat::tolerance));
  for (const Handle handle : world.victims) {
    Creature& victim = world.creatures[handle];
    if (victim.id != blow.by &&
        combat::within(skill.radius, position_of(centre), position_of(victim.cell)) &&
        may_hit(world, blow.by, skill, victim) && is_in_sight(world, skill, centre, victim.cell)) {
      strike(world, blow, victim);
    }
  }
}

// Returns false for a miss.
bool deliver(World& world, Creature& caster, const Skill& skill, Creature* target) {
  if (caster.buffs.stuns()) return false;
  if (combat::check_aim(skill, aim_at(world, caster, skill, target)) != nullptr) return false;
  const Blow blow = blow_of(caster, skill);
  if (skill.kind == SkillKind::projectile) return launch(world, caster, blow);
  if (skill.kind == SkillKind::area) {
    blast(world, blow, target->cell);
    return true;
  }
  if (skill.kind == SkillKind::melee) {
    target = world.standing_on(grid::neighbour(caster.cell, caster.facing));
    if (target == nullptr || !may_hit(world, caster.id, skill, *target)) return false;
  }
  strike(world, blow, *target);
  return true;
}

void land(World& world, Creature& caster, const PendingCast& cast) {
  --caster.casts_pending;
  if (deliver(world, caster, *cast.skill, world.living(cast.target))) return;
  world.announce({.kind = Event::Kind::miss, .who = caster.handle, .row = cast.skill->id});
}

}  // namespace

void request_cast(World& world, Creature& caster, CastRequest request) {
  const Skill* skill = own_skill(world, caster, request.skill);
  const Creature* target =
      skill != nullptr && combat::needs_target(*skill) ? world.find(request.target) : nullptr;
  if (const char* reason = why_refused(world, caster, skill, target)) {
    return refuse(world, caster, request.input, reason);
  }
  const PendingCast cast{.caster = caster.this_life(),
                         .target = target != nullptr ? target->this_life() : Life{},
                         .skill = skill,
                         .lands_at = world.tick + world.ticks_in(skill->cast)};
  pay_for(world, caster, *skill);
  ++caster.casts_pending;
  world.announce({.kind = Event::Kind::cast,
                  .who = caster.handle,
                  .other = target != nullptr ? target->id : ObjectId::none,
                  .row = skill->id,
                  .amount = cast.lands_at});
  // Monsters act after this tick's casts have landed.
  if (!caster.is_player() && cast.lands_at == world.tick) return land(world, caster, cast);
  world.casts.push_back(cast);
}

void land_due_casts(World& world) {
  for (const PendingCast& cast : world.casts) {
    if (cast.lands_at > world.tick) continue;
    if (Creature* caster = world.living(cast.caster)) land(world, *caster, cast);
  }
  std::erase_if(world.casts, [&](const PendingCast& cast) {
    return cast.lands_at <= world.tick || world.living(cast.caster) == nullptr;
  });
}

}  // namespace troupe::world
