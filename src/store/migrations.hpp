#pragma once

#include "store/database.hpp"

namespace troupe::store {

/// Brings the tables up to this release's version. Throws, and changes nothing, if they belong to
/// something else or to a release that this one is too old to work beside.
void migrate(Database& database);

}  // namespace troupe::store
