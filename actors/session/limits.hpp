#pragma once

#include "actors/session/requests.hpp"
#include "actors/settings.hpp"

namespace troupe::actors {

/// How much one client may ask and say.
class Limits {
 public:
  using Clock = net::RateLimit::Clock;

  explicit Limits(const Settings& settings) : settings_(settings) {}

  /// Counts the request. False if the client floods.
  bool allow(const request::Request& request, Clock::time_point now);

  /// A failure has held up or undone the client's inputs. For a moment, as many small ones as may
  /// be unacknowledged are not counted.
  void allow_resending(Clock::time_point now);

  /// Counts the line. Returns why it is refused, or null.
  const char* refusal_of(const std::string& line, Clock::time_point now);

  /// Returns why the call is refused, or null. In that case it counts until end_call().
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
