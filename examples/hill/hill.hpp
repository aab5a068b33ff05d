#pragma once

#include <troupe/kind.hpp>

namespace hill {

/// King of the hill. Whoever stands in the middle of the map scores a point each tick.
troupe::room::Kind kind();

}  // namespace hill
