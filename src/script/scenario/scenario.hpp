#pragma once

#include "troupe/kind.hpp"

namespace troupe::script {

/// Kind::simulate for the kinds `script` and `service`. docs/game/script-tools.md describes the
/// file. It throws std::invalid_argument at the first step that is wrong or does not go as it
/// expects.
std::function<void(const room::Scenario&)> simulator_of(const room::Kind& kind);

/// For a kind that has scenarios of its own and may have a script: a file with `steps` is of this
/// form.
room::Kind with_step_scenarios(room::Kind kind);

}  // namespace troupe::script
