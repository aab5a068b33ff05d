#pragma once

#include "actors/session/requests.hpp"
#include "actors/settings.hpp"

namespace troupe::actors {

/// The limits on one client's messages, chat lines and calls.
class Limits {
 public:
  using Clock = net::RateLimit::Clock;

  explicit Limits(const Settings& settings) : settings_(settings) {}

  /// Counts the request. Returns false if the client has sent too much.
  bool allow(const request::Request& request, Clock::time_point now);

  /// Call it when a failure has delayed or undone the client's inputs. For a short time, its small
  /// inputs are then not counted, up to as many as may be unacknowledged.
  void allow_resending(Clock::time_point now);

  /// Counts the chat line. Returns the reason for refusing it, or null.
  const char* check_chat(const std::string& line, Clock::time_point now);

  /// Returns the reason for refusing the call, or null. A call that is not refused counts as open
  /// until end_call().
  const char* begin_call(const request::Call& call);
  void end_call() { --open_calls_; }

  bool is_muted(Clock::time_point now) const { return now < muted_until_; }
  void mute_until(Clock::time_point time) { muted_until_ = time; }

 private:
  const Settings& settings_;
  net::RateLimit messages_;
  net::RateLimit chats_;
  Clock::time_point muted_until_;
  int open_calls_ = 0;
  Clock::time_point resending_until_;
  std::size_t resends_left_ = 0;
};

}  // namespace troupe::actors
