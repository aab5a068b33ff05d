#pragma once

#include "store/rows.hpp"
#include "store/sql/database.hpp"

namespace troupe::store {

/// Takes blocks of ids from the database until `spare` has as many as `needs` can use. No other
/// writer gets the same ones. Call it outside a transaction; most calls make no round trip.
void refill_spare_ids(Database& db, const NeededRows& needs, SpareIds& spare);

}  // namespace troupe::store
