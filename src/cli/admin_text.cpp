#include "cli/admin_text.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "cli/text_table.hpp"

namespace troupe::cli {
namespace {

std::string time_as_text(const ApiReply& ms) {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(ms.get<std::time_t>() / 1000));
}

/// A failure is quoted, because it can contain a player's text.
ApiReply readable_service(ApiReply service) {
  if (service["next_timer"].is_number())
    service["next_timer"] = time_as_text(service["next_timer"]);
  if (service["failure"].is_string()) service["failure"] = service["failure"].dump();
  return service;
}

ApiReply readable_player(ApiReply player) {
  for (const char* key : {"ban", "mute"}) {
    ApiReply& sanction = player[key];
    if (sanction.is_null()) continue;
    const ApiReply& end = sanction["until"];
    std::string text = end.is_null() ? "for good" : "until " + time_as_text(end);
    if (!sanction["reason"].is_null()) text += ": " + cell_text(sanction["reason"]);
    sanction = text;
  }
  return player;
}

/// The warnings that an operator must not miss, one on each line.
std::string notices_as_text(const ApiReply& status) {
  std::string text;
  for (const ApiReply& warning : status["warnings"])
    text += "Warning: " + cell_text(warning) + '\n';
  for (const ApiReply& dead : status["dead_nodes"]) {
    text += fmt::format("Warning: {} died at {}. {}\n", cell_text(dead["name"]),
                        time_as_text(dead["died_at"]), cell_text(dead["text"]));
  }
  for (const ApiReply& node : status["nodes"]) {
    if (node["condition"] == "drained") text += cell_text(node["name"]) + " is safe to stop.\n";
  }
  return text;
}

}  // namespace

std::string fields_as_text(const ApiReply& reply) {
  std::string text;
  for (const auto& [key, value] : reply.items())
    text += fmt::format("{}: {}\n", key, cell_text(value));
  return text;
}

std::string status_as_text(const ApiReply& status) {
  ApiReply nodes = status["nodes"];
  for (ApiReply& node : nodes) node["state"] = node["condition"];
  std::string text = text_table(nodes, {"name", "host", "port", "pid", "role", "state", "sessions",
                                        "rooms", "players", "load_us", "console"});
  text += fmt::format("\nAnswered by {}.\n", cell_text(status["served_by"]));
  text += notices_as_text(status);
  if (status["rooms_without_node"] > 0) {
    text += fmt::format("\n{} rooms wait for a node\n", status["rooms_without_node"].dump());
  }
  if (!status["failed_rooms"].empty()) {
    text += "\nFailed rooms:\n" + text_table(status["failed_rooms"], {"id", "name", "failure"});
  }
  return text;
}

std::string rooms_as_text(const ApiReply& reply) {
  ApiReply rooms = reply["rooms"];
  for (ApiReply& room : rooms) {
    if (room["service"] == true) room["capacity"] = nullptr;
  }
  return text_table(
      rooms, {"id", "kind", "node", "epoch", "tick", "players", "capacity", "load_us", "name"});
}

std::string ended_rooms_as_text(const ApiReply& reply) {
  ApiReply rooms = reply["rooms"];
  for (ApiReply& room : rooms) room["ended_at"] = time_as_text(room["ended_at"]);
  return text_table(rooms, {"id", "tick", "ended_at", "name", "failure"});
}

std::string players_as_text(const ApiReply& page) {
  ApiReply players = ApiReply::array();
  for (const ApiReply& player : page["players"]) players.push_back(readable_player(player));
  return text_table(players, {"name", "display_name", "node", "room", "ban", "mute"}) +
         (page["more"] ? "\nFor more, give the last name as --after.\n" : "");
}

std::string player_as_text(const ApiReply& player) {
  return fields_as_text(readable_player(player));
}

std::string log_as_text(const ApiReply& page) {
  ApiReply entries = page["entries"];
  for (ApiReply& entry : entries) entry["at"] = time_as_text(entry["at"]);
  std::string text = text_table(entries, {"at", "from", "text"});
  if (page["more"])
    text += fmt::format("\nFor more, give --before {}.\n", entries.back()["id"].dump());
  return text;
}

std::string reload_as_text(const ApiReply& reply) {
  std::string text = fields_as_text({{"content", reply["content"]}, {"changed", reply["changed"]}});
  if (reply["unchanged_count"] > 0) {
    text += fmt::format("\nRooms that it could not change in full: {}\n",
                        reply["unchanged_count"].dump()) +
            text_table(reply["unchanged_rooms"], {"id", "name", "reason"});
  }
  return text;
}

std::string services_as_text(const ApiReply& page) {
  ApiReply services = ApiReply::array();
  for (const ApiReply& service : page["services"]) services.push_back(readable_service(service));
  return text_table(services,
                    {"address", "awake", "node", "bytes", "waiting", "next_timer", "failure"}) +
         fmt::format("\nServices in all: {}. Awake: {}.{}\n", page["total"].dump(),
                     page["awake"].dump(),
                     page["more"] ? " For more, give the last address as --after." : "");
}

std::string service_as_text(const ApiReply& service) {
  return fields_as_text(readable_service(service));
}

std::string mail_as_text(const ApiReply& reply) {
  return text_table(reply["inboxes"], {"items", "bytes", "oldest_ms", "address"}) +
         fmt::format("\nItems in all: {}.\n", reply["items"].dump());
}

}  // namespace troupe::cli
