#pragma once

#include "store/record.hpp"

namespace troupe::store {

/// Appends the ticks of `later` to `earlier`, so that one record stands for both. What `later`
/// makes needless is dropped: an interim checkpoint, and the older data of a player.
void merge(RoomRecord& earlier, RoomRecord&& later);

}  // namespace troupe::store
