#pragma once

#include "schema/world_state.capnp.h"
#include "world/world.hpp"

namespace troupe::world {

void save(const World& world, stored::world::World::Builder out);

/// Fills an empty world that has the content and the tick of the saved one.
void restore(World& world, stored::world::World::Reader in);

}  // namespace troupe::world
