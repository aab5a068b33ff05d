#pragma once

#include <nlohmann/json.hpp>

#include "room/field.hpp"

namespace troupe::script {

/// Compares a step's `expect` with the step's events, and with the room after it as
/// OfflineRoom::describe() gives it. It throws at the first field that differs, and at an error or
/// a refusal that the step does not expect.
void check_step(const room::Field& step, const std::vector<nlohmann::json>& events,
                const std::function<nlohmann::json()>& describe_room);

}  // namespace troupe::script
