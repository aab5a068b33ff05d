#pragma once

#include "store/model.hpp"
#include "store/sql/database.hpp"
#include "store/sql/deaths.hpp"

/// Membership: which nodes there are, and marking them dead. Each change goes into the log.
namespace troupe::store {

/// Another node, which is not marked dead, has the name.
struct NameInUse : std::runtime_error {
  explicit NameInUse(const Node& holder);
};

/// What a node reads of the cluster with each beat.
struct Membership {
  std::int64_t now = 0;
  std::vector<Node> nodes;  ///< Those not marked dead, by name.
  std::string content;      ///< The current content's hash.
};

/// Those not marked dead, by name.
std::vector<Node> list_nodes(Database& db);

/// Raises the node's lease counter, stores its report and reads the cluster, in one round trip. It
/// takes no lock that another connection holds.
Membership send_heartbeat(Database& db, NodeId node, const NodeReport& report);

/// Adds a new generation of the node, and returns it with its id. An earlier one with its name and
/// cluster address is marked dead first, since that no longer has the port. Throws NameInUse.
Node register_node(Database& db, Node node);

/// Call it in a transaction. A node that is stopping or dead stays so.
void set_node_state(Database& db, NodeId node, NodeState state);

/// Marks the node dead unless its lease counter has moved since it was read. Returns whether this
/// call marked it. Its connections are ended first, as they may hold locks that nobody will free.
bool mark_node_dead(Database& db, const Node& node, DeathCause cause = DeathCause::lease_stopped);

/// For a node that leaves in good order.
void mark_self_dead(Database& db, NodeId node);

std::vector<NodeId> list_dead_nodes(Database& db);

/// Deletes what is kept only for dead nodes: their orders, and in time their rows. Call it in a
/// transaction.
void clean_up_dead_nodes(Database& db, const std::vector<NodeId>& dead, std::int64_t now);

}  // namespace troupe::store
