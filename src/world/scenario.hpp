#pragma once

#include "troupe/world.hpp"

namespace troupe::world {

/// Runs a scenario file of a world. Throws an error that names the key if the file is wrong.
void simulate(const room::Scenario& scenario, const ExtensionFactory& factory);

}  // namespace troupe::world
