#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "world/world.hpp"

namespace troupe::world {

using NameLookup = std::function<std::string(ObjectId)>;

/// Appends the last tick's events to a JSON list. It leaves out those that docs/reference/rules.md
/// does not list, such as turns.
void report_events(const WorldImpl& world, const NameLookup& name_of,
                   nlohmann::ordered_json& events);

}  // namespace troupe::world
