#pragma once

#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "room/machine.hpp"

namespace troupe::script {

/// Lists what went into a scripted room in its last tick and what came out, as the events that
/// `troupe simulate` and `troupe replay` print. `disconnected` has the players whom the events so
/// far show as disconnected. Pass the same set for each tick of a room.
nlohmann::ordered_json events_of(const room::Machine& machine, std::span<const room::Input> inputs,
                                 const room::TickOutcome& outcome,
                                 std::set<ObjectId>& disconnected);

/// Gives the amounts in the form that scripts use, such as {"gold": 5}.
nlohmann::ordered_json amounts_as_json(const Amounts& amounts);

}  // namespace troupe::script
