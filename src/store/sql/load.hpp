#pragma once

#include "store/rows.hpp"
#include "store/sql/database.hpp"

/// Reads the rows that a NeededRows names, in one round trip however many they are.
namespace troupe::store {

/// Queues the statements that lock and read them. `rows` is filled by the next sync(). The public
/// rooms of `busy_nodes` do not count as having free seats.
void lock_rows(Database& db, const NeededRows& needs, const std::vector<NodeId>& busy_nodes,
               Rows& rows);

/// Reads what locate() needs of them, as it was at one moment, and locks nothing.
Rows read_rows(Database& db, const NeededRows& needs);

}  // namespace troupe::store
