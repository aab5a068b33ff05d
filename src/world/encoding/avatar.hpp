#pragma once

#include "troupe/simulation.hpp"
#include "world/world.hpp"

/// An avatar is what a player carries from one world to the next: its hp, mana, buffs and
/// cooldowns.
namespace troupe::world {

/// The skills that the game's backend has chosen for a player, if it has.
ChosenSkills chosen_skills_of(wire::Loadout::Reader loadout);

/// Adds the player in the condition that its avatar gives. Returns false if there is no place for
/// it.
bool add_entrant(WorldImpl& world, const room::Entrant& entrant);

void write_avatar(const WorldImpl& world, const CreatureImpl& player, wire::Avatar::Builder avatar);

}  // namespace troupe::world
