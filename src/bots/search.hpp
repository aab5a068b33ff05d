#pragma once

#include <functional>

#include "bots/report.hpp"

namespace troupe::bots {

/// Finds, to within 5%, the most sessions up to `most` whose run has no error and a p99 latency
/// within the bound. Returns the report of that run, or of the last if none met the bound.
/// `run` plays a number of sessions, and returns nothing once it has been interrupted.
Report search_capacity(int most, double max_p99_ms,
                       const std::function<std::optional<Report>(int sessions)>& run);

}  // namespace troupe::bots
