#include "cli/limit_options.hpp"

#include <variant>

#include "core/overloaded.hpp"

namespace troupe::cli {
namespace {

struct Kibibytes {
  std::size_t* bytes;
};

/// An option, and the field of the node's settings that it sets.
struct Limit {
  const char* name;
  const char* value_name;
  std::variant<int*, std::size_t*, std::chrono::seconds*, Kibibytes> value;
  const char* help;
  int min = 1;
  int max = 1'000'000;
};

std::vector<Limit> limits_of(actors::Settings& node) {
  return {
      {"login-seconds", "SECONDS", &node.login_time,
       "How long a new connection may take to log in."},
      {"heartbeat-seconds", "SECONDS", &node.heartbeat,
       "How long a client may be silent before it is disconnected."},
      {"grace-seconds", "SECONDS", &node.grace,
       "How long an avatar stays in its room while its player may resume.", 0},
      {"empty-room-seconds", "SECONDS", &node.empty_room,
       "How long an empty public room stays open."},
      {"checkpoint-seconds", "SECONDS", &node.checkpoint,
       "The time between two checkpoints of a room."},
      {"history-seconds", "SECONDS", &node.history, "How far back a room can be replayed.", 0},
      {"max-players", "COUNT", &node.max_players, "How many players may be connected to the node."},
      {"busy-percent", "PERCENT", &node.busy_percent,
       "How much of a game loop's time the game may take before the node refuses new players.", 1,
       100},
      {"waiting-per-address", "COUNT", &node.waiting_per_address,
       "How many connections one address may have that have not begun to log in."},
      {"rooms-per-account", "COUNT", &node.rooms_per_account,
       "How many open rooms one player may have created.", 0},
      {"message-bytes", "BYTES", &node.max_message_bytes,
       "The largest message that a client may send.", 256},
      {"messages-per-second", "COUNT", &node.messages.per_second,
       "How many messages a client may send each second."},
      {"message-burst", "COUNT", &node.messages.burst,
       "How many messages a client may send at once.", 10},
      {"unacknowledged-inputs", "COUNT", &node.max_unacknowledged_inputs,
       "How many inputs of one client may wait for its room."},
      {"chat-bytes", "BYTES", &node.max_chat_bytes, "The longest chat line."},
      {"chats-per-second", "COUNT", &node.chats.per_second,
       "How many chat lines a player may send each second."},
      {"chat-burst", "COUNT", &node.chats.burst, "How many chat lines a player may send at once."},
      {"client-backlog-kib", "KIB", Kibibytes{&node.client_backlog_bytes},
       "How much may wait to be sent to a client before its frames are skipped."},
      {"behind-seconds", "SECONDS", &node.max_time_behind,
       "How long a client's frames may be skipped before it is disconnected."},
      {"peer-backlog-kib", "KIB", Kibibytes{&node.peer_backlog_bytes},
       "How much may wait to be sent to another node before the link is opened anew.", 2048},
      {"store-backlog-kib", "KIB", Kibibytes{&node.store_backlog_bytes},
       "How much of the rooms' journals is kept while the database is unavailable."}};
}

}  // namespace

OptionGroup limit_options() {
  const Overloaded as_number{
      [](auto* number) { return static_cast<int>(*number); },
      [](std::chrono::seconds* time) { return static_cast<int>(time->count()); },
      [](Kibibytes size) { return static_cast<int>(*size.bytes >> 10); }};
  actors::Settings defaults;
  OptionGroup group{"Limits"};
  for (const Limit& limit : limits_of(defaults)) {
    group.options.push_back(option_with_default(limit.name, limit.value_name, limit.help,
                                                std::visit(as_number, limit.value)));
  }
  return group;
}

void read_limits(const Arguments& args, actors::Settings& settings) {
  for (const Limit& limit : limits_of(settings)) {
    const int given = args.number(limit.name, limit.min, limit.max);
    std::visit(
        Overloaded{[&](auto* value) { *value = std::remove_pointer_t<decltype(value)>(given); },
                   [&](Kibibytes size) { *size.bytes = std::size_t{1024} * given; }},
        limit.value);
  }
}

}  // namespace troupe::cli
