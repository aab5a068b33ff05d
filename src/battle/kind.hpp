#pragma once

#include "troupe/kind.hpp"

namespace troupe::battle {

/// A tower-defense level.
room::Kind kind();

}  // namespace troupe::battle
