#pragma once

#include "schema/world_state.capnp.h"
#include "world/world.hpp"

namespace troupe::world {

/// Writes everything that a later tick reads.
void save(const WorldImpl& world, stored::world::World::Builder out);

/// Fills an empty world, which must already have the content and the tick of the saved one.
void restore(WorldImpl& world, stored::world::World::Reader in);

}  // namespace troupe::world
