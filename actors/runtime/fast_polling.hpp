#pragma once

#include <atomic>

#include "troupe/core.hpp"

namespace troupe::actors {

/// While one of these exists, the process's busy loops read their sockets three times a phase and
/// not once. A fast room holds one, and so does each session in such a room. A message and its
/// answer then wait less than one phase in all, even through a gateway.
class FastPolling {
 public:
  static bool is_needed_for(TickLength tick) { return tick.ms < 40; }
  static bool is_on() { return holders.load(std::memory_order_relaxed) > 0; }

  FastPolling() { ++holders; }
  FastPolling(const FastPolling&) = delete;
  ~FastPolling() { --holders; }

 private:
  static inline std::atomic<int> holders = 0;
};

}  // namespace troupe::actors
