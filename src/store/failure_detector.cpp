#include "store/failure_detector.hpp"

#include <utility>

namespace troupe::store {

std::vector<Node> FailureDetector::observe(std::span<Node> nodes, Time now) {
  const auto gap = now - std::exchange(last_observed_, now);
  if (gap > timing_.late_after()) restart();
  const auto earlier = std::exchange(watched_, {});
  std::vector<Node> dead;
  for (Node& node : nodes) {
    const auto known = earlier.find(node.id);
    const bool is_known = known != earlier.end();
    const bool stands_still = is_known && known->second.lease_counter == node.lease_counter;
    Watched& watched = watched_[node.id] =
        stands_still ? known->second : Watched{node.lease_counter, now, is_known};
    // A long gap may mean that the database stalled for both nodes, so it counts as one heartbeat.
    if (stands_still) watched.missed += std::min<Time::duration>(gap, timing_.heartbeat_interval());

    // While the setting is being changed node by node, the longer of the two leases applies.
    const auto lease = std::max(timing_.lease, Timing::Span(node.report.lease_ms));
    const auto silence = now - watched.since;
    node.is_late = silence >= timing_.late_after() || watched.was_refused;
    const bool is_gone = watched.was_refused && watched.missed >= timing_.silence_after_refusal();
    if (is_gone || silence >= lease) dead.push_back(node);
  }
  return dead;
}

void FailureDetector::note_refusal(NodeId node) {
  if (const auto found = watched_.find(node); found != watched_.end()) {
    found->second.was_refused = true;
  }
}

bool FailureDetector::has_seen_alive(NodeId node) const {
  const auto found = watched_.find(node);
  return found != watched_.end() && found->second.has_moved;
}

}  // namespace troupe::store
