#pragma once

#include <string>

#include "core/metrics.hpp"
#include "net/rate_limit.hpp"
#include "troupe/effects.hpp"

namespace troupe::actors {

/// Writes the lines of a room's rules to the node's log. Each text is quoted on one line, because a
/// player may have written it. Both the room and the node have a rate limit. Lines past it are left
/// out, and the next line says how many.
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
  net::RateLimit errors_;  ///< A limit of their own, so that prints cannot hide an error.
  std::int64_t left_out_ = 0;
};

}  // namespace troupe::actors
