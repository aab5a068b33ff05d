#pragma once

#include <vector>

#include "actors/runtime/context.hpp"
#include "actors/runtime/heap_trimming.hpp"

namespace troupe::actors {

/// Watches a node from outside its loops. It decides whether the node is busy, warns of a stuck
/// loop or a growing queue, and trims the heap. Call check() several times a second, from one
/// thread.
class Watchdog {
 public:
  explicit Watchdog(const Context& node) : node_(node), loops_(node.game_loops.size()) {}

  void check();

 private:
  struct LoopStats {
    Clock::duration game_time{};
    double utilization = 0;
    bool is_stuck = false;
  };

  /// Returns the share of its time that the loop has lately spent on the game, from 0 to 1.
  double measure(const Loop& loop, LoopStats& stats, Clock::time_point now) const;

  const Context& node_;
  std::vector<LoopStats> loops_;
  Clock::time_point checked_at_ = Clock::now();
  double store_queue_warned_at_ = 0;
  double link_queue_warned_at_ = 0;
  HeapTrimming trimming_;
};

}  // namespace troupe::actors
