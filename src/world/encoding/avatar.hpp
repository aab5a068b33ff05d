#pragma once

#include "troupe/simulation.hpp"
#include "world/world.hpp"

namespace troupe::world {

/// Adds the player with what its avatar carries. Returns false if there is no place for it.
bool admit(World& world, const room::Entrant& entrant);

void write_avatar(const World& world, const Creature& player, wire::Avatar::Builder avatar);

}  // namespace troupe::world
