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

constexpr Duration longest_rest = Duration::of_ms(1000);
constexpr int steps_lost_by_a_miss = 2;
// A skill of monster_skills.csv is limited only by its own range.
constexpr int any_reach = 2 * content::limits::distance;

bool reaches(const World& world, const combat::Skill& skill, int reach, grid::Cell from,
             grid::Cell to) {
  const int distance = grid::manhattan(from, to);
  if (distance > reach) return false;
  if (skill.kind == combat::SkillKind::melee) return distance == 1;
  const bool flies = skill.kind == combat::SkillKind::projectile;
  if (flies && from.x != to.x && from.y != to.y) return false;
  return combat::within(skill.range, position_of(from), position_of(to)) &&
         (!(flies || skill.line_of_sight) || grid::has_line_of_sight(world.map(), from, to));
}

bool is_allowed(const World& world, const Creature& monster, std::size_t index) {
  const MonsterSkill& use = monster.mind.row->skills[index];
  const Fight& fight = monster.mind.fight;
  const std::int64_t hp = std::int64_t{monster.hp} * 100;
  const std::int64_t max_hp = monster.figures.hp;
  const Tick lasted = is_fighting(monster) ? world.tick - fight.since : 0;
  return hp <= use.hp_below * max_hp && hp > use.hp_above * max_hp &&
         lasted >= world.ticks_in(use.after) && (fight.skills_cast >> index & 1) == 0;
}

// Rows for the monster's own `skill` put it under their conditions.
bool has_plain_skill(const content::Monster& row) {
  return std::ranges::count(row.skills, row.skill, &MonsterSkill::skill) == 0;
}

int reach_with(const content::Monster& row, combat::SkillId skill) {
  return skill == row.skill ? row.reach : any_reach;
}

bool is_ready(const World& world, const Creature& monster, const combat::Skill& skill) {
  return !monster.cooldowns.is_cooling(skill, world.tick) &&
         !monster.cooldowns.waits_for_gcd(skill, world.tick);
}

Creature* random_foe(World& world, const Creature& monster, const combat::Skill& skill, int reach) {
  Creature* drawn = nullptr;
  std::uint32_t seen = 0;
  world.effort.spent += std::ssize(monster.mind.foes);
  for (const Foe& foe : monster.mind.foes) {
    Creature* player = living_foe(world, foe);
    if (player != nullptr && reaches(world, skill, reach, monster.cell, player->cell) &&
        world.random.below(++seen) == 0) {
      drawn = player;
    }
  }
  return drawn;
}

bool cast_on(World& world, Creature& monster, const combat::Skill& skill, const Creature& victim) {
  const auto side = static_cast<std::int64_t>(2 * skill.radius + 1);
  world.effort.spent += Effort::per_victim * std::min(side * side, std::ssize(world.handles));
  if (&victim != &monster) {
    turn(world, monster, grid::facing_toward(monster.cell, victim.cell));
    set_state(world, monster, State::skill);
  }
  if (!request_cast(world, monster, {.skill = skill.id, .target = victim.id})) return false;
  // A blow at a cell is meant to be dodged, so casting it is the monster's chance.
  if (skill.aim == combat::AimMode::cell && &victim != &monster) note_hit(world, monster.id);
  return true;
}

// Casts it as often as its cooldown allows in this tick. Returns whether it cast at all.
bool use_skill(World& world, Creature& monster, const MonsterSkill& use, Creature& target) {
  const combat::Skill* skill = row_of(world.content->skills, use.skill);
  if (skill == nullptr) return false;
  const int reach = reach_with(*monster.mind.row, use.skill);
  const bool repeats = !use.once && (skill->cooldown != Duration{} || skill->gcd != Duration{});
  bool has_cast = false;
  while (monster.is_alive() && !monster.buffs.stuns() && is_ready(world, monster, *skill)) {
    const Creature* victim = &monster;
    if (use.on == CastOn::random) {
      victim = random_foe(world, monster, *skill, reach);
    } else if (use.on == CastOn::target) {
      const bool can =
          target.is_alive() && reaches(world, *skill, reach, monster.cell, target.cell);
      victim = can ? &target : nullptr;
    }
    if (victim == nullptr || !cast_on(world, monster, *skill, *victim)) break;
    has_cast = true;
    if (!repeats || world.effort.is_used_up()) break;
  }
  return has_cast;
}

Creature* living_monster(World& world, ObjectId id) {
  Creature* monster = type_of(id) == ObjectType::monster ? world.find(id) : nullptr;
  return monster != nullptr && is_fighting(*monster) ? monster : nullptr;
}

}  // namespace

bool is_in_reach(const World& world, const Creature& monster, const Creature& player) {
  const content::Monster& row = *monster.mind.row;
  const auto reaches_with = [&](combat::SkillId id) {
    const int reach = reach_with(row, id);
    if (grid::manhattan(monster.cell, player.cell) > reach) return false;
    const combat::Skill* skill = row_of(world.content->skills, id);
    return skill != nullptr && reaches(world, *skill, reach, monster.cell, player.cell);
  };
  if (has_plain_skill(row)) return reaches_with(row.skill);
  // The last row is the one that it falls back on.
  for (std::size_t index = row.skills.size(); index-- > 0;) {
    const MonsterSkill& use = row.skills[index];
    if (use.on != CastOn::self && is_allowed(world, monster, index)) return reaches_with(use.skill);
  }
  return false;
}

void use_skills(World& world, Creature& monster, Creature& target) {
  const content::Monster& row = *monster.mind.row;
  world.effort.spent += std::ssize(row.skills);
  for (std::size_t index = 0; index < row.skills.size(); ++index) {
    const MonsterSkill& use = row.skills[index];
    if (is_allowed(world, monster, index) && use_skill(world, monster, use, target) && use.once &&
        monster.is_alive()) {
      monster.mind.fight.skills_cast |= 1U << index;
    }
  }
  if (grid::manhattan(monster.cell, target.cell) <= row.reach && has_plain_skill(row)) {
    use_skill(world, monster, {.skill = row.skill}, target);
  }
}

void note_hit(World& world, ObjectId by) {
  Creature* monster = living_monster(world, by);
  if (monster == nullptr) return;
  Fight& fight = monster->mind.fight;
  fight.has_struck = true;
  fight.steps_lost = 0;
  fight.steps_taken = 0;
  fight.steps_round = 0;
  fight.steps_hindered = 0;
  fight.excused_until = 0;
  fight.way_lost = 0;
  fight.distance = 0;
  fight.rests_until = std::min(monster->cooldowns.ready_at(monster->mind.row->skill),
                               world.tick + world.ticks_in(longest_rest));
}

void note_miss(World& world, ObjectId by) {
  if (Creature* monster = living_monster(world, by)) lose_steps(*monster, steps_lost_by_a_miss);
}

}  // namespace troupe::world
