#include "store/transaction.hpp"

#include <algorithm>
#include <tuple>

#include "store/nodes.hpp"
#include "store/rooms.hpp"

namespace troupe::store {
namespace {

std::int64_t begin_with_lock(Database& db) {
  db.begin();
  db.execute("UPDATE cluster SET version = version");
  return db.now_ms();
}

}  // namespace

Transaction::Transaction(Database& connection) : db(connection), now(begin_with_lock(connection)) {}

NodeId Transaction::choose_owner(const Room& room, NodeId preferred, NodeId excluded) {
  // A node that has missed several commits may be about to be marked dead.
  const auto rank = [&](const Candidate& candidate) {
    const bool is_late = candidate.node.lease_until - now < lease.count() * 2 / 3;
    return std::tuple(candidate.node.id != preferred, is_late, candidate.node.report.is_busy,
                      candidate.weight);
  };
  Candidate* best = nullptr;
  for (Candidate& candidate : candidates()) {
    const Node& node = candidate.node;
    if (node.id == excluded || !node.reads(room.kind, room.state_version)) continue;
    if (best == nullptr || rank(candidate) < rank(*best)) best = &candidate;
  }
  if (best == nullptr) return 0;
  best->weight += 1 + room.seats;
  return best->node.id;
}

bool Transaction::is_busy(NodeId node) {
  return std::ranges::any_of(candidates(), [&](const Candidate& each) {
    return each.node.id == node && each.node.report.is_busy;
  });
}

std::vector<Transaction::Candidate>& Transaction::candidates() {
  if (!candidates_) {
    candidates_.emplace();
    auto holdings = holdings_by_node(db);
    for (const Node& node : list_nodes(db)) {
      const Holdings held = holdings[node.id];
      if (node.takes_rooms()) candidates_->push_back({node, held.rooms + held.seats});
    }
  }
  return *candidates_;
}

}  // namespace troupe::store
