#pragma once

#include "store/rows.hpp"
#include "store/sql/database.hpp"

/// Reads the rows that Needs names, in one round trip however many they are.
namespace troupe::store {

/// Queues the statements that lock and read them. `rows` is filled by the next sync(). The public
/// rooms of `busy_nodes` do not count as having free seats.
void lock_rows(Database& db, const NeededRows& needs, const std::vector<NodeId>& busy_nodes,
               Rows& rows);

/// Reads them as they were at one moment, and locks nothing. It leaves out all that only mail
/// needs.
Rows read_rows(Database& db, const NeededRows& needs);

}  // namespace troupe::store
