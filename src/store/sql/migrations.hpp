#pragma once

#include "store/sql/database.hpp"

namespace troupe::store {

/// The version of the tables, or 0 if there are none yet. Throws if they belong to a release that
/// this one is too old to work beside.
std::int64_t table_version(Database& db);

/// Nodes of release 0.1.0 cannot run beside newer ones. For their tables, this returns a number
/// that changes whenever one of them renews its lease. It is 0 if all of them have stopped.
std::int64_t version_1_leases(Database& db);

/// Brings the tables up to this release's version, in one transaction. It throws Conflict if
/// version_1_leases() is no longer `expected_leases`.
void migrate(Database& db, std::int64_t expected_leases = 0);

}  // namespace troupe::store
