#include "cli/limit_options.hpp"

#include "core/overloaded.hpp"

namespace troupe::cli {
namespace {

struct Kibibytes {
  std::size_t* bytes;
};

struct Limit {
  const char* name;
  std::variant<int*, std::size_t*, std::chrono::seconds*, Kibibytes> value;
  const char* help;
  int least = 1;
  int most = 1'000'000;
};

std::vector<Limit> limits_of(actors::Settings& node) {
  return {
      {"login-seconds", &node.login_time, "time for a new connection to log in"},
      {"heartbeat-seconds", &node.heartbeat, "silence that ends a connection"},
      {"grace-seconds", &node.grace, "how long an avatar waits for a resume", 0},
      {"empty-room-seconds", &node.empty_room, "how long an empty public room stays open"},
      {"checkpoint-seconds", &node.checkpoint, "time between a room's checkpoints"},
      {"history-seconds", &node.history, "how far back rooms can be replayed", 0},
      {"max-players", &node.max_players, "players connected to this node"},
      {"busy-percent", &node.busy_percent, "how full a loop may be before new work is refused", 1,
       100},
      {"waiting-per-address", &node.waiting_per_address,
       "connections from one address that have not begun to log in"},
      {"rooms-per-account", &node.rooms_per_account, "open rooms that one player has created", 0},
      {"message-bytes", &node.max_message_bytes, "the size of a client's message", 256},
      {"messages-per-second", &node.messages.per_second, "from one client"},
      {"message-burst", &node.messages.burst, "from one client at once", 10},
      {"unacknowledged-inputs", &node.max_unacknowledged_inputs, "of one client"},
      {"chat-bytes", &node.max_chat_bytes, "the length of a chat line"},
      {"chats-per-second", &node.chats.per_second, "from one player"},
      {"chat-burst", &node.chats.burst, "from one player at once"},
      {"client-backlog-kib", Kibibytes{&node.client_backlog_bytes},
       "unsent to a client before it skips frames"},
      {"behind-seconds", &node.max_time_behind, "how long a client may stay that far behind"},
      {"peer-backlog-kib", Kibibytes{&node.peer_backlog_bytes},
       "unsent to another node before the link starts over", 2048},
      {"store-backlog-kib", Kibibytes{&node.store_backlog_bytes},
       "journal kept while the store is away"}};
}

}  // namespace

void describe_limit_options(po::options_description_easy_init add) {
  const Overloaded as_number{
      [](auto* number) { return static_cast<int>(*number); },
      [](std::chrono::seconds* time) { return static_cast<int>(time->count()); },
      [](Kibibytes size) { return static_cast<int>(*size.bytes >> 10); }};
  actors::Settings defaults;
  for (const Limit& limit : limits_of(defaults)) {
    add(limit.name, po::value<int>()->default_value(std::visit(as_number, limit.value)),
        limit.help);
  }
}

void read_limits(const Call& call, actors::Settings& settings) {
  for (const Limit& limit : limits_of(settings)) {
    const int given = call.number(limit.name, limit.least, limit.most);
    std::visit(
        Overloaded{[&](auto* value) { *value = std::remove_pointer_t<decltype(value)>(given); },
                   [&](Kibibytes size) { *size.bytes = std::size_t{1024} * given; }},
        limit.value);
  }
}

}  // namespace troupe::cli
