#pragma once

#include <atomic>
#include <cstdint>

namespace troupe {

/// A number that any thread may change or read. It orders nothing else.
class Counter {
 public:
  void add(std::int64_t amount = 1) { value_.fetch_add(amount, std::memory_order_relaxed); }
  void set(std::int64_t value) { value_.store(value, std::memory_order_relaxed); }
  std::int64_t value() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::int64_t> value_ = 0;
};

/// What a node measures of itself.
struct Counters {
  Counter sessions;  ///< Open now.
  Counter links;     ///< Peers that it can talk to now.
  Counter ticks;
  Counter frames;  ///< Writes that carried a room's tick to a client.
  Counter bytes_sent;
};

}  // namespace troupe
