#pragma once

#include <troupe/world.hpp>

namespace loot {

/// The built-in world, where monsters drop gems and players pick them up.
troupe::room::Kind world();

}  // namespace loot
