#pragma once

#include "world/rules.hpp"

/// What the rules for monsters share with each other and with those for blows.
namespace troupe::world {

inline bool is_fighting(const Creature& monster) {
  return monster.state == State::moving || monster.state == State::skill;
}

/// Whether it has lost so much ground since its last blow that it evades until its next.
/// Excused steps count once it is down to half its hp without any blow of its own.
inline bool is_held_off(const Creature& monster) {
  const Fight& fight = monster.mind.fight;
  std::int64_t lost = fight.steps_lost;
  if (!fight.has_struck && monster.hp <= monster.figures.hp / 2) {
    lost += std::int64_t{fight.steps_round} + fight.steps_hindered;
  }
  return lost > monster.mind.row->patience;
}

/// Whether it matters how much each player hurts it. An extension may pay for any kill.
inline bool counts_damage(const World& world, const Creature& monster) {
  return !monster.mind.row->rewards.empty() || world.is_extended();
}

/// Whether it matters who hurts it, for its threat or for its rewards.
inline bool keeps_foes(const World& world, const Creature& monster) {
  return monster.mind.row->retaliates || counts_damage(world, monster);
}

inline int plain_leash(const content::Monster& row) {
  return row.leash.value_or(row.chase);
}

// monsters.cpp

void set_state(World& world, Creature& monster, State state);

// threat.cpp

/// Starts a fight with a player whom it has seen.
void notice(World& world, Creature& monster, const Creature& player);

/// Its target, or else the foe with the most threat, which becomes the target. Null if none is
/// left.
Creature* current_target(World& world, Creature& monster);
void give_up_target(World& world, Creature& monster);

/// The living player that the entry is about, if the monster may still attack it.
Creature* living_foe(World& world, const Foe& foe);

/// Whether a player's blows and buffs do nothing to the monster now, whoever that player is.
inline bool is_evading(const Creature& monster) {
  return monster.mind.is_returning || is_held_off(monster);
}

/// Whether this blow does nothing, also because the monster could not answer it.
bool evades(World& world, const Creature& monster, ObjectId by);

/// Books hp that the monster has lost. `by` may be anyone or nobody.
void note_damage(World& world, Creature& monster, ObjectId by, std::int64_t hp_lost);

/// Books the threat and the taunt of a harmful skill that has hit it.
void note_skill(World& world, Creature& monster, const Blow& blow);

/// Turns the tick's healings into threat.
void note_healings(World& world);

// pursuit.cpp

/// Whether walls leave it a way to the player, or it can attack from where it is.
bool can_reach(World& world, const Creature& monster, const Creature& player, bool is_provoked);

/// Both take the steps that are due in this tick. A chase attacks as soon as it can.
void chase(World& world, Creature& monster, Creature& target);
void walk_home(World& world, Creature& monster);

/// Books a move of so many cells that was not its own doing, so that it still finds its way home.
void note_displacement(Creature& monster, int cells);
void start_for_home(Creature& monster);
void lose_steps(Creature& monster, int steps);

/// Books the way that a stunned monster could have walked in this tick.
void lose_tick_to_stun(const World& world, Creature& monster);

// monster_skills.cpp

/// Whether the player is where the skill that it mainly fights with can hit.
bool is_in_reach(const World& world, const Creature& monster, const Creature& player);

/// Casts each of its skills that is ready, allowed and in reach. Either creature may die.
void use_skills(World& world, Creature& monster, Creature& target);

/// These do nothing unless `by` is a living monster.
void note_hit(World& world, ObjectId by);
void note_miss(World& world, ObjectId by);

// rewards.cpp

/// Announces what each player gets for a monster that is about to be laid to rest.
void share_rewards(World& world, const Creature& monster, ObjectId killer);

}  // namespace troupe::world
