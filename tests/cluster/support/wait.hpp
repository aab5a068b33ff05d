#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "bots/clock.hpp"
#include "bots/transport.hpp"

/// A test has one thread. Its players and relays run whenever it waits through this file.
namespace troupe::harness {

using namespace std::chrono_literals;
using bots::Clock;
using bots::TimeSpan;

inline constexpr TimeSpan default_timeout = 20s;

boost::asio::io_context& loop();

/// Whether the condition came to hold in time.
[[nodiscard]] bool eventually(const std::function<bool()>& condition,
                              TimeSpan timeout = default_timeout);

/// The same, but it throws "timed out waiting for `what`".
void wait_for(const std::string& what, const std::function<bool()>& condition,
              TimeSpan timeout = default_timeout);

/// For when the time is itself the subject, such as the length of a pause.
void pass_time(TimeSpan span);

}  // namespace troupe::harness
