#pragma once

#include "troupe/kind.hpp"

namespace troupe::script {

/// The Kind::simulate of the kinds `script` and `service`, for scenarios that are a list of
/// `steps`. It throws std::invalid_argument at the first step that is wrong or does not go as
/// expected.
std::function<void(const room::Scenario&)> simulator_of(const room::Kind& kind);

/// For a kind that has a form of scenario of its own. The result also runs files that have `steps`.
room::Kind with_step_scenarios(room::Kind kind);

}  // namespace troupe::script
