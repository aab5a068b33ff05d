#pragma once

#include <string>

#include "core/metrics.hpp"
#include "net/rate_limit.hpp"
#include "troupe/effects.hpp"

namespace troupe::actors {

/// Passes what a room's rules print to the node's log. Each text is quoted on one line, since a
/// player may have written it. Past a rate for the room or for the node, lines are left out, and
/// the next one says how many.
class RoomLog {
 public:
  RoomLog(room::RoomId room, std::string name, Metrics& metrics)
      : room_(room), name_(std::move(name)), metrics_(metrics) {}

  void write(const room::Effects::LogLine& line);

 private:
  room::RoomId room_;
  std::string name_;
  Metrics& metrics_;
  net::RateLimit prints_;
  net::RateLimit errors_;  ///< Apart, so that prints do not hide an error.
  std::int64_t left_out_ = 0;
};

}  // namespace troupe::actors
