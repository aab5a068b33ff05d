// Which skills a monster casts, and on whom.

#include <algorithm>

#include "content/limits.hpp"
#include "troupe/combat.hpp"
#include "troupe/grid.hpp"
#include "world/monsters.hpp"

namespace troupe::world {
namespace {

using content::CastOn;
using content::MonsterSkill;

constexpr Duration max_rest = Duration::of_ms(1000);
constexpr int steps_lost_by_a_miss = 2;
// A skill of monster_skills.csv is limited only by its own range.
constexpr int any_reach = 2 * content::limits::distance;

bool reaches(const WorldImpl& world, const combat::Skill& skill, int reach, grid::Cell from,
             grid::Cell to) {
  const int distance = grid::manhattan(from, to);
  if (distance > reach) return false;
  if (skill.kind == combat::SkillKind::melee) return distance == 1;
  const bool flies = skill.kind == combat::SkillKind::projectile;
  if (flies && from.x != to.x && from.y != to.y) return false;
  return combat::within(skill.range, position_of(from), position_of(to)) &&
         (!(flies || skill.line_of_sight) || grid::has_line_of_sight(world.map(), from, to));
}

bool is_allowed(const WorldImpl& world, const CreatureImpl& monster, std::size_t index) {
  const MonsterSkill& use = monster.row->skills[index];
  const Fight& fight = monster.ai.fight;
  const std::int64_t hp = std::int64_t{monster.hp} * 100;
  const std::int64_t max_hp = monster.figures.hp;
  const Tick lasted = is_fighting(monster) ? world.tick - fight.since : 0;
  return hp <= use.hp_below * max_hp && hp > use.hp_above * max_hp &&
         lasted >= world.ticks_in(use.after) && (fight.skills_cast >> index & 1) == 0;
}

// The monster's own `skill` has no conditions, unless monster_skills.csv has a row for it.
bool has_unconditional_skill(const content::Monster& row) {
  return std::ranges::count(row.skills, row.skill, &MonsterSkill::skill) == 0;
}

int reach_with(const content::Monster& row, combat::SkillId skill) {
  return skill == row.skill ? row.reach : any_reach;
}

bool is_ready(const WorldImpl& world, const CreatureImpl& monster, const combat::Skill& skill) {
  return !monster.cooldowns.is_cooling(skill, world.tick) &&
         !monster.cooldowns.waits_for_gcd(skill, world.tick);
}

// Picks one of the foes in range with equal chances, in one pass.
CreatureImpl* random_foe(WorldImpl& world, const CreatureImpl& monster, const combat::Skill& skill,
                         int reach) {
  CreatureImpl* drawn = nullptr;
  std::uint32_t seen = 0;
  world.monster_budget.spent += std::ssize(monster.ai.threat_table);
  for (const ThreatEntry& foe : monster.ai.threat_table) {
    CreatureImpl* player = living_foe(world, foe);
    if (player != nullptr && reaches(world, skill, reach, monster.cell, player->cell) &&
        world.random.below(++seen) == 0) {
      drawn = player;
    }
  }
  return drawn;
}

bool cast_on(WorldImpl& world, CreatureImpl& monster, const combat::Skill& skill,
             const CreatureImpl& victim) {
  const auto side = static_cast<std::int64_t>(2 * skill.radius + 1);
  world.monster_budget.spent +=
      MonsterBudget::per_victim * std::min(side * side, std::ssize(world.handles));
  if (&victim != &monster) {
    turn(world, monster, grid::facing_toward(monster.cell, victim.cell));
    set_state(world, monster, State::skill);
  }
  if (!request_cast(world, monster, {.skill = skill.id, .target = victim.id})) return false;
  // Players are meant to dodge a cast at a cell, so starting one counts as landing a hit.
  if (skill.aim == combat::AimMode::cell && &victim != &monster) record_hit(world, monster.id);
  return true;
}

// Casts the skill as often as its cooldown allows in this tick. Returns whether it cast at all.
bool use_skill(WorldImpl& world, CreatureImpl& monster, const MonsterSkill& use,
               CreatureImpl& target) {
  const combat::Skill* skill = row_of(world.content->skills, use.skill);
  if (skill == nullptr) return false;
  const int reach = reach_with(*monster.row, use.skill);
  const bool repeats = !use.once && (skill->cooldown != Duration{} || skill->gcd != Duration{});
  bool has_cast = false;
  while (monster.is_alive() && !monster.buffs.stuns() && is_ready(world, monster, *skill)) {
    const CreatureImpl* victim = &monster;
    if (use.on == CastOn::random) {
      victim = random_foe(world, monster, *skill, reach);
    } else if (use.on == CastOn::target) {
      const bool can =
          target.is_alive() && reaches(world, *skill, reach, monster.cell, target.cell);
      victim = can ? &target : nullptr;
    }
    if (victim == nullptr || !cast_on(world, monster, *skill, *victim)) break;
    has_cast = true;
    if (!repeats || world.monster_budget.is_used_up()) break;
  }
  return has_cast;
}

CreatureImpl* fighting_monster(WorldImpl& world, ObjectId id) {
  CreatureImpl* monster = type_of(id) == ObjectType::monster ? world.find(id) : nullptr;
  return monster != nullptr && is_fighting(*monster) ? monster : nullptr;
}

}  // namespace

bool is_in_reach(const WorldImpl& world, const CreatureImpl& monster, const CreatureImpl& player) {
  const content::Monster& row = *monster.row;
  const auto reaches_with = [&](combat::SkillId id) {
    const int reach = reach_with(row, id);
    if (grid::manhattan(monster.cell, player.cell) > reach) return false;
    const combat::Skill* skill = row_of(world.content->skills, id);
    return skill != nullptr && reaches(world, *skill, reach, monster.cell, player.cell);
  };
  if (has_unconditional_skill(row)) return reaches_with(row.skill);
  // Otherwise the main skill is that of the last row whose conditions hold.
  for (std::size_t index = row.skills.size(); index-- > 0;) {
    const MonsterSkill& use = row.skills[index];
    if (use.on != CastOn::self && is_allowed(world, monster, index)) return reaches_with(use.skill);
  }
  return false;
}

void use_skills(WorldImpl& world, CreatureImpl& monster, CreatureImpl& target) {
  const content::Monster& row = *monster.row;
  world.monster_budget.spent += std::ssize(row.skills);
  for (std::size_t index = 0; index < row.skills.size(); ++index) {
    const MonsterSkill& use = row.skills[index];
    if (is_allowed(world, monster, index) && use_skill(world, monster, use, target) && use.once &&
        monster.is_alive()) {
      monster.ai.fight.skills_cast |= 1U << index;
    }
  }
  if (grid::manhattan(monster.cell, target.cell) <= row.reach && has_unconditional_skill(row)) {
    use_skill(world, monster, {.skill = row.skill}, target);
  }
}

void record_hit(WorldImpl& world, ObjectId by) {
  CreatureImpl* monster = fighting_monster(world, by);
  if (monster == nullptr) return;
  Fight& fight = monster->ai.fight;
  fight.has_hit = true;
  fight.steps_lost = 0;
  fight.steps_taken = 0;
  fight.excused_detour_steps = 0;
  fight.excused_slow_steps = 0;
  fight.excused_until = 0;
  fight.distance_lost = 0;
  fight.distance = 0;
  fight.rests_until = std::min(monster->cooldowns.ready_at(monster->row->skill),
                               world.tick + world.ticks_in(max_rest));
}

void record_miss(WorldImpl& world, ObjectId by) {
  if (CreatureImpl* monster = fighting_monster(world, by))
    lose_steps(*monster, steps_lost_by_a_miss);
}

}  // namespace troupe::world
