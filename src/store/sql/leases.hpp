#pragma once

#include <span>

#include "store/model.hpp"
#include "store/sql/database.hpp"

/// The rows that a node changes many times a second: its lease, and how far its rooms have run.
///
/// PostgreSQL keeps every old version of a row while a snapshot is held, as during a backup. So
/// these rows have their counters in their keys and are read newest first, which stays quick.
namespace troupe::store {

/// These three queue their statements in the caller's transaction.
void raise_lease_counter(Database& db, NodeId node);
void write_heartbeat(Database& db, NodeId node, const NodeReport& report);
void write_progress(Database& db, NodeId node, std::span<const RoomProgress> rooms);

std::vector<RoomProgress> read_progress(Database& db, NodeId node);

std::string encode_report(const NodeReport& report);

/// Fields that another release did not write keep their defaults.
NodeReport decode_report(const std::string& json);

}  // namespace troupe::store
