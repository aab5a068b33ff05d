#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "world/world.hpp"

namespace troupe::world {

using Namer = std::function<std::string(ObjectId)>;

/// Appends the last tick's events to a JSON list, but for turns, states, launches and mana.
void report_events(const World& world, const Namer& name_of, nlohmann::ordered_json& events);

}  // namespace troupe::world
