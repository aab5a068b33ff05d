#pragma once

#include "schema/world.capnp.h"
#include "world/world.hpp"

/// The parts of a world that a client is sent whole.
namespace troupe::world {

void write_scene(const World& world, wire::world::Scene::Builder scene);
void write_creature(const World& world, const Creature& creature,
                    wire::world::Creature::Builder out);
void write_values(const World& world, const std::vector<Handle>& creatures,
                  wire::world::Frame::Builder frame);
void write_projectile(const Projectile& projectile, wire::world::Projectile::Builder out);
void write_own(const World& world, const Creature& player, wire::world::Own::Builder own);

}  // namespace troupe::world
