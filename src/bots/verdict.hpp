#pragma once

#include <set>
#include <string>

#include "bots/tally.hpp"

namespace troupe::bots {

/// Says what a run was asked to send or verify and could not, in a sentence for each.
std::set<std::string> work_not_done(const Tally& tally, bool verify);

}  // namespace troupe::bots
