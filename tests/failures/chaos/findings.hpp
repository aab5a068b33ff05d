#pragma once

#include <map>
#include <string>

#include "failures/support/crowd.hpp"

namespace troupe::harness {

/// What the bots of the sample game and its audits have seen.
struct Findings {
  /// How often each part of the game was played.
  std::map<std::string, std::int64_t> played;
  Faults faults;
  /// The exp that was announced to each account. Nothing spends exp.
  std::map<std::string, std::int64_t> announced_exp;
};

}  // namespace troupe::harness
