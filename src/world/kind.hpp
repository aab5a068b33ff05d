#pragma once

#include "troupe/kind.hpp"

namespace troupe::world {

/// A map on which players and monsters walk and fight.
room::Kind kind();

}  // namespace troupe::world
