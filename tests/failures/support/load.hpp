#pragma once

#include "failures/support/crowd.hpp"
#include "failures/support/play.hpp"

/// For tests that put thousands of players on a cluster.
namespace troupe::harness {

/// The sum of a metric over the nodes that are running.
std::int64_t total_of(Cluster& cluster, const std::string& series);

/// The running nodes that any node's log says it has marked dead.
Words healthy_nodes_marked_dead(Cluster& cluster);

/// Times the longest that a player sees no new tick, in a room that has a frame in each.
class PauseMeter {
 public:
  explicit PauseMeter(Player& player);

  std::int64_t longest_ms() const { return ms_of(longest_); }

 private:
  std::uint64_t tick_ = 0;
  bots::Time seen_at_ = Clock::now();
  TimeSpan longest_{};
  Repeat sampler_;
};

}  // namespace troupe::harness
