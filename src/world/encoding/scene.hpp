#pragma once

#include <span>

#include "schema/world.capnp.h"
#include "world/world.hpp"

/// Writers for the parts of a world that a client is sent whole, and not as events.
namespace troupe::world {

void write_scene(const WorldImpl& world, wire::world::Scene::Builder scene);

/// `wind_ups` are the creature's pending casts that aim at a cell.
void write_creature(const WorldImpl& world, const CreatureImpl& creature,
                    std::span<const PendingCast> wind_ups, wire::world::Creature::Builder out);

void write_values(const WorldImpl& world, const std::vector<Handle>& creatures,
                  wire::world::Frame::Builder frame);
void write_projectile(const Projectile& projectile, wire::world::Projectile::Builder out);

/// Writes what only the player itself is told.
void write_own(const WorldImpl& world, const CreatureImpl& player, wire::world::Own::Builder own);

}  // namespace troupe::world
