#include "cli/room_names.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <vector>

namespace troupe::cli {
namespace {

nlohmann::ordered_json rooms_of_all_pages(const admin::Client& api, const char* collection) {
  auto rooms = nlohmann::ordered_json::array();
  for (bool has_more = true; has_more;) {
    const std::string after = rooms.empty() ? "0" : rooms.back()["id"].dump();
    auto page = api.get({collection}, {{"after", after}, {"limit", "10000"}});
    rooms.insert(rooms.end(), page["rooms"].begin(), page["rooms"].end());
    has_more = page["more"];
  }
  return rooms;
}

bool is_room_id(const std::string& word) {
  return word.find_first_not_of("0123456789") == std::string::npos;
}

std::vector<std::string> ids_with_name(const nlohmann::ordered_json& rooms,
                                       const std::string& name) {
  std::vector<std::string> ids;
  for (const auto& room : rooms) {
    if (room["name"] == name) ids.push_back(room["id"].dump());
  }
  return ids;
}

/// Throws unless there is exactly one. `listed_by` tells the operator where to find the ids.
std::string only_room_id(const std::vector<std::string>& ids, const std::string& name,
                         const char* listed_by) {
  if (ids.size() == 1) return ids.front();
  throw std::runtime_error(
      fmt::format("{} rooms are called '{}'; {}", ids.size(), name, listed_by));
}

}  // namespace

nlohmann::ordered_json list_open_rooms(const admin::Client& api) {
  return rooms_of_all_pages(api, "rooms");
}

nlohmann::ordered_json list_ended_rooms(const admin::Client& api) {
  return rooms_of_all_pages(api, "ended-rooms");
}

std::string open_room_id(const admin::Client& api, const std::string& word) {
  if (is_room_id(word)) return word;
  return only_room_id(ids_with_name(list_open_rooms(api), word), word,
                      "`troupe admin rooms` lists the ids");
}

std::string open_or_ended_room_id(const admin::Client& api, const std::string& word) {
  if (is_room_id(word)) return word;
  std::vector<std::string> ids = ids_with_name(list_open_rooms(api), word);
  if (ids.empty()) ids = ids_with_name(list_ended_rooms(api), word);
  return only_room_id(ids, word,
                      "`troupe admin rooms` and `troupe admin ended-rooms` list the ids");
}

}  // namespace troupe::cli
