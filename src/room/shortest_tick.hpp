#pragma once

#include "troupe/core.hpp"

namespace troupe::room {

/// The tick of a room that works only when something happens, such as a service or a script
/// without a `tick` handler. Such a room can follow any tick rate that new content gives it.
inline constexpr TickLength shortest_tick{10};

}  // namespace troupe::room
