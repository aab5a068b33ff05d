#pragma once

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

#include "content/bundle.hpp"
#include "store/rooms.hpp"

/// What an operator can see and do. All of it goes through the store, so any node can serve it.
namespace troupe::admin {

using Json = nlohmann::ordered_json;

/// A request that cannot be done, with the HTTP status that says how.
struct Refused : std::runtime_error {
  Refused(int http_status, const std::string& why) : std::runtime_error(why), status(http_status) {}
  int status;
};

store::Node existing_node(store::Database& db, const std::string& name);

Json describe_cluster(store::Database& db);
Json describe_rooms(store::Database& db, const store::RoomFilter& filter);
Json describe_player(store::Database& db, const std::string& account,
                     const content::Bundle& content);

/// Each of these waits until it has taken effect, or throws.
Json move_room(store::Database& db, store::RoomId room, const std::string& node);
Json close_room(store::Database& db, store::RoomId room);
Json kick_player(store::Database& db, const std::string& account);
Json drain_node(store::Database& db, const std::string& node);
Json undrain_node(store::Database& db, const std::string& node);

/// The archive must have been checked.
Json switch_content(store::Database& db, const Bytes& archive);

}  // namespace troupe::admin
