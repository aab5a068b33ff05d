#pragma once

#include <nlohmann/json.hpp>

#include "room/field.hpp"

namespace troupe::script {

/// Compares one step's events, and the room as OfflineRoom::describe() gives it afterwards, with
/// the step's `expect`. Fails the field that differs. An error or a refusal that is not expected
/// fails the step.
void check_step(const room::Field& step, const std::vector<nlohmann::json>& events,
                const std::function<nlohmann::json()>& describe_room);

}  // namespace troupe::script
