#pragma once

#include <nlohmann/json.hpp>

#include "room/machine.hpp"

namespace troupe::cli {

/// A room's state for people: its players, and for a world or a battle, what a spectator sees.
nlohmann::ordered_json summary_of(room::Machine& machine);

/// Whether all of the room's rules are in a script.
bool is_scripted(const room::Machine& machine);

}  // namespace troupe::cli
