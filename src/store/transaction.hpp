#pragma once

#include <optional>
#include <vector>

#include "store/database.hpp"
#include "store/model.hpp"

namespace troupe::store {

/// A transaction that changes what nodes share: accounts, rooms, orders and content. Such
/// transactions run one at a time across the cluster, so they need no other locks. Journals and
/// leases are written without one. Dropping the connection rolls it back.
class Transaction {
 public:
  explicit Transaction(Database& connection);

  /// Picks the node with the fewest players and rooms among those that can run `room`, or
  /// `preferred` if that can. Returns 0 if there is none.
  NodeId choose_owner(const Room& room, NodeId preferred = 0, NodeId excluded = 0);

  bool is_busy(NodeId node);

  Database& db;
  const std::int64_t now;

 private:
  struct Candidate {
    Node node;
    std::int64_t weight = 0;
  };

  std::vector<Candidate>& candidates();

  std::optional<std::vector<Candidate>> candidates_;
};

}  // namespace troupe::store
