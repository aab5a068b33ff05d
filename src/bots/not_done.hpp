#pragma once

#include <set>
#include <string>

#include "bots/stats.hpp"

namespace troupe::bots {

/// Returns a sentence for each thing that a run was asked to send or verify, and could not.
std::set<std::string> work_not_done(const RunStats& stats, bool verify);

}  // namespace troupe::bots
