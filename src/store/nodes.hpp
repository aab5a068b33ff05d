#pragma once

#include <optional>
#include <span>

#include "store/transaction.hpp"

/// Membership: leases, fencing and what becomes of a dead node's rooms.
namespace troupe::store {

/// Another node, whose lease still runs, has the name.
struct NameInUse : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Those not marked dead, by name.
std::vector<Node> list_nodes(Database& db);

/// Adds a new generation of the node, and returns it with its id. An earlier one at the same
/// cluster address is marked dead at once, since it no longer has the port.
Node register_node(Transaction& tx, Node node);

/// The first statement of each of a node's transactions. It locks the node's row, so that the node
/// cannot be marked dead meanwhile. Returns the number of its last commit, or none if it is dead.
std::optional<std::int64_t> fence(Database& db, NodeId node);

void renew_lease(Database& db, NodeId node, const NodeReport& report);
void note_commit(Database& db, NodeId node, std::int64_t number);
void save_progress(Database& db, NodeId node, std::span<const RoomProgress> rooms);
std::vector<RoomProgress> read_progress(Database& db, NodeId node);

/// Marks the node dead, unless its lease runs past `lapsed_by`. Its rooms become orphans.
bool bury_node(Transaction& tx, NodeId node, std::int64_t lapsed_by);

}  // namespace troupe::store
