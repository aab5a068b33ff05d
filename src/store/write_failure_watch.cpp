#include "store/write_failure_watch.hpp"

#include <algorithm>
#include <utility>

namespace troupe::store {

bool WriteFailureWatch::must_give_up(NodeId self, bool is_failing, std::span<const Node> nodes,
                                     Time now) {
  // A node that has rejoined is a new generation. The old one may have been paused for a long time
  // after a failed write, and that must not count against the new one.
  if (std::exchange(self_, self) != self) restart();

  // Rooms do not go to a node that has given up too, or a fault that all share would pass them
  // round and round.
  const auto can_take_over = [&](const Node& other) {
    return other.id != self && other.takes_rooms() && other.is_healthy() &&
           !other.report.has_given_up;
  };
  if (!is_failing || std::ranges::none_of(nodes, can_take_over)) {
    restart();
    return false;
  }
  if (!failing_since_) failing_since_ = now;
  return now - *failing_since_ >= timing_.lease;
}

}  // namespace troupe::store
