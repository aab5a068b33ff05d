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

/// What a node reads of the cluster with each heartbeat.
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

/// Adds a new generation of the node, and returns it with its id. An earlier generation with the
/// same name and cluster address is marked dead first: this process holds the port, so that one is
/// gone. Throws NameInUse.
Node register_node(Database& db, Node node);

/// Call it in a transaction. A node that is stopping or dead stays so.
void set_node_state(Database& db, NodeId node, NodeState state);

/// Marks the node dead, unless its lease counter has moved since it was read. Returns whether this
/// call marked it. From then on each of the node's transactions throws Fenced. The node's
/// connections are ended first, because they may hold locks that nobody will free.
bool mark_node_dead(Database& db, const Node& node, DeathCause cause = DeathCause::lease_stopped);

/// Marks a node dead that has drained and is stopping. Operators are not shown that as a death.
void mark_self_dead(Database& db, NodeId node);

std::vector<NodeId> list_dead_nodes(Database& db);

/// Deletes the commands of dead nodes, and their rows after a day. Call it in a transaction.
void clean_up_dead_nodes(Database& db, const std::vector<NodeId>& dead, std::int64_t now);

}  // namespace troupe::store
