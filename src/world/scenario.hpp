#pragma once

#include "world/extension.hpp"

namespace troupe::world {

/// Runs a scenario file of a world. Throws an error that names the key if the file is wrong.
void simulate(const room::Scenario& scenario, const ExtensionPlan& plan);

}  // namespace troupe::world
