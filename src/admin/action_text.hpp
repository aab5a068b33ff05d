#pragma once

#include <string>

#include "store/sql/database.hpp"
#include "store/sql/log.hpp"

namespace troupe::admin {

/// Turns an operator's logged request into a sentence, such as "Banned Alice for 60 min: spam". If
/// `db` is given, the sentence also has the room's name or the player's display name.
std::string describe_action(const store::LogEntry& action, store::Database* db = nullptr);

}  // namespace troupe::admin
