#pragma once

#include <optional>

#include "store/failure_detector.hpp"
#include "store/sql/connection.hpp"

namespace troupe::store {

/// Takes a starting node into its cluster: it upgrades the tables, settles which content is
/// current, and registers the node. It waits for a database that is unavailable. Where it matters
/// whether other nodes are alive, it watches their leases, which takes one lease if they are dead.
class ClusterJoin {
 public:
  struct Joined {
    Node self;
    Bytes content;  ///< The archive of the cluster's current content.
  };

  /// If no other node is alive, `content` becomes the current content. The archive must outlive
  /// this object.
  ClusterJoin(DatabaseLocation location, Node self, const Bytes& content);

  /// Call it about once in each heartbeat interval, until it has a result. Throws if the node
  /// cannot join, however long it waits.
  std::optional<Joined> step();

 private:
  using Clock = std::chrono::steady_clock;

  bool upgrade_tables(Database& db);
  std::optional<bool> find_out_if_alone(Database& db);

  DatabaseLocation location_;
  Connection connection_;
  Node self_;
  const Bytes& content_;
  FailureDetector detector_;
  bool has_checked_pooler_ = false;
  std::string last_warning_;

  std::optional<std::int64_t> old_leases_;
  Clock::time_point old_leases_since_;
};

}  // namespace troupe::store
