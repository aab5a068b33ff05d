#pragma once

#include "world/rules.hpp"

/// The rules for monsters that more than one file needs. The comment on Fight explains lost steps.
namespace troupe::world {

inline bool is_fighting(const CreatureImpl& monster) {
  return monster.state == State::moving || monster.state == State::skill;
}

/// Whether the monster has lost more steps than its patience allows, and so evades until it lands a
/// hit. Excused steps count too once it is down to half its hp without having landed any hit.
inline bool is_held_off(const CreatureImpl& monster) {
  const Fight& fight = monster.ai.fight;
  std::int64_t lost = fight.steps_lost;
  if (!fight.has_hit && monster.hp <= monster.figures.hp / 2) {
    lost += std::int64_t{fight.excused_detour_steps} + fight.excused_slow_steps;
  }
  return lost > monster.row->patience;
}

/// Whether the monster ignores the hits and buffs of every player now.
inline bool is_evading(const CreatureImpl& monster) {
  return monster.ai.is_returning || is_held_off(monster);
}

/// Whether each player's damage must be added up, to share out rewards. An extension may pay for
/// any kill, so it always needs this.
inline bool counts_damage(const WorldImpl& world, const CreatureImpl& monster) {
  return !monster.row->rewards.empty() || world.is_extended();
}

/// Whether it matters who hurts the monster, for its threat or for its rewards.
inline bool has_threat_table(const WorldImpl& world, const CreatureImpl& monster) {
  return monster.row->retaliates || counts_damage(world, monster);
}

/// How far from home a monster fights, unless an attacker has extended that.
inline int base_leash(const content::Monster& row) {
  return row.leash.value_or(row.chase);
}

// monsters.cpp

void set_state(WorldImpl& world, CreatureImpl& monster, State state);

// threat.cpp

void start_fight_on_sight(WorldImpl& world, CreatureImpl& monster, const CreatureImpl& player);

/// Returns the monster's target. If that is gone, the foe with the most threat becomes the target.
/// Returns null if no foe is left.
CreatureImpl* current_target(WorldImpl& world, CreatureImpl& monster);

/// Drops a target that the monster cannot reach. The monster resets if it has no other foe.
void give_up_target(WorldImpl& world, CreatureImpl& monster);

/// Returns the entry's player if the monster may still attack it, or else null.
CreatureImpl* living_foe(WorldImpl& world, const ThreatEntry& foe);

/// Whether the monster ignores a hit by `by`. Besides the cases of is_evading(), it ignores a
/// player whom it could not reach.
bool evades(WorldImpl& world, const CreatureImpl& monster, ObjectId by);

/// Adds hp that the monster has lost to its threat table. Does nothing unless `by` is a player.
void record_damage(WorldImpl& world, CreatureImpl& monster, ObjectId by, std::int64_t hp_lost);

/// Applies the threat and the taunt of a harmful skill that has hit the monster.
void record_skill(WorldImpl& world, CreatureImpl& monster, const SkillHit& hit);

/// Turns the tick's healings into threat.
void record_healings(WorldImpl& world);

// pursuit.cpp

/// Whether the walls leave the monster a path to the player, or it can attack from where it is.
bool can_reach(WorldImpl& world, const CreatureImpl& monster, const CreatureImpl& player,
               bool is_provoked);

/// Both take the steps that are due in this tick. A chase attacks as soon as it can.
void chase(WorldImpl& world, CreatureImpl& monster, CreatureImpl& target);
void walk_home(WorldImpl& world, CreatureImpl& monster);

/// Call this when something else has moved the monster, so that it still finds its path home.
void record_displacement(CreatureImpl& monster, int cells);

/// Makes the monster return home, and evade until it is there.
void start_for_home(CreatureImpl& monster);

/// Adds to the lost steps of a hurt monster. A negative number wins steps back.
void lose_steps(CreatureImpl& monster, int steps);

/// Counts the distance that a stunned monster could have walked in this tick as lost.
void lose_tick_to_stun(const WorldImpl& world, CreatureImpl& monster);

// monster_skills.cpp

/// Whether the monster's main skill can hit the player from where both stand.
bool is_in_reach(const WorldImpl& world, const CreatureImpl& monster, const CreatureImpl& player);

/// Casts each of the monster's skills that is ready, allowed and in reach. Either creature may die.
void use_skills(WorldImpl& world, CreatureImpl& monster, CreatureImpl& target);

/// These update the lost steps of the attacker `by`, if it is a monster in a fight.
void record_hit(WorldImpl& world, ObjectId by);
void record_miss(WorldImpl& world, ObjectId by);

// rewards.cpp

/// Emits what each player gets for a monster that has just died. Call it before mark_dead().
void share_rewards(WorldImpl& world, const CreatureImpl& monster, ObjectId killer);

}  // namespace troupe::world
