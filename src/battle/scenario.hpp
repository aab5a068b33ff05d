#pragma once

#include "troupe/battle.hpp"

namespace troupe::battle {

/// Runs a scenario file of a battle. Throws an error that names the key if the file is wrong.
void simulate(const room::Scenario& scenario, const ExtensionFactory& factory);

}  // namespace troupe::battle
