#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "admin/client.hpp"

/// Listing a cluster's rooms, and finding the one that an operator names.
namespace troupe::cli {

nlohmann::ordered_json list_open_rooms(const admin::Client& api);

/// The rooms that have ended and still have a history.
nlohmann::ordered_json list_ended_rooms(const admin::Client& api);

/// `word` is a room's id, or a name that only one open room has.
std::string open_room_id(const admin::Client& api, const std::string& word);

/// Like open_room_id(), but if no open room has the name, it looks among the ended ones.
std::string open_or_ended_room_id(const admin::Client& api, const std::string& word);

}  // namespace troupe::cli
