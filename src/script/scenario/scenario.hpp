#pragma once

#include "room/kind.hpp"

namespace troupe::script {

/// Kind::simulate for the kinds `script` and `service`. docs/script-tools.md describes the file.
/// Throws std::invalid_argument at the first step that is wrong or does not go as it expects.
void simulate(const room::Kind& kind, const room::Scenario& scenario);

}  // namespace troupe::script
