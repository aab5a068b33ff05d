#pragma once

#include <functional>

#include "bots/report.hpp"

namespace troupe::bots {

/// Finds the largest number of sessions, up to `max_sessions` and to within 5%, whose run has no
/// error and a p99 latency within the bound. Returns the report of that run, or of the last run if
/// none met the bound. `run` plays a number of sessions, and returns nothing if it was interrupted.
Report search_capacity(int max_sessions, double max_p99_ms,
                       const std::function<std::optional<Report>(int sessions)>& run);

}  // namespace troupe::bots
