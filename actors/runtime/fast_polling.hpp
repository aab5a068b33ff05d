#pragma once

#include <atomic>

#include "troupe/core.hpp"

namespace troupe::actors {

/// While any object of this class exists, the process's busy loops read their sockets three times a
/// phase instead of once. Each room with a short tick holds one, and so does each session in such a
/// room. An input and its answer then wait less than one phase in all, even across a link.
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
