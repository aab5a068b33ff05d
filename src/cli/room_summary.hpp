#pragma once

#include <nlohmann/json.hpp>

#include "room/machine.hpp"

namespace troupe::cli {

/// A room's state for people to read: its players, its script's tables, and what a spectator sees
/// of a world or a battle.
nlohmann::ordered_json summary_of(room::Machine& machine);

/// Whether all of the room's rules are in a script.
bool is_scripted(const room::Machine& machine);

}  // namespace troupe::cli
