#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "net/rate_limit.hpp"
#include "net/sign_in_settings.hpp"
#include "store/model.hpp"
#include "store/timing.hpp"

namespace troupe::actors {

/// How one node is set up. The options of `troupe serve` fill it in, and take their defaults from
/// it.
struct Settings {
  std::string name;
  std::string release;
  bool is_gateway = true;
  bool hosts_rooms = true;
  int loops = 1;  ///< The number of game loops.

  std::filesystem::path data;  ///< The data folder.
  std::string store;           ///< A SQLite file or a PostgreSQL URL.
  store::Timing timing;

  // An advertised address is the one that others are told to connect to.
  store::Address listen{"127.0.0.1", 7700};
  store::Address advertised;
  bool offers_udp = true;
  store::Address udp_advertised;  ///< Without a host, clients use the one that they dialled.
  store::Address cluster_listen;
  store::Address cluster_advertised;
  std::string console_url;

  // What the ports for clients serve, and how.
  std::filesystem::path pages;
  std::filesystem::path sdk_pages;
  std::vector<std::string> origins;
  std::filesystem::path tls_chain;
  std::filesystem::path tls_key;
  bool is_behind_proxy = false;

  bool allows_guests = false;
  net::SignInSettings sign_in;

  // Limits. docs/operate/security.md explains them.
  std::chrono::seconds login_time{10};  ///< How long a new connection has to log in.
  std::chrono::seconds heartbeat{15};   ///< How long a client may be silent.
  std::chrono::seconds grace{30};       ///< How long an avatar waits for its client to resume.
  net::Rate messages{100, 300};
  net::Rate chats{2, 10};
  std::size_t max_message_bytes = 4096;
  std::size_t max_chat_bytes = troupe::max_chat_bytes;
  std::size_t max_players = 50'000;
  std::size_t waiting_per_address = 2000;  ///< Connections that have not logged in.
  int rooms_per_account = 8;
  std::size_t max_unacknowledged_inputs = 1024;
  std::size_t client_backlog_bytes = 256 << 10;
  std::chrono::seconds max_time_behind{10};  ///< How long a client may take to read its backlog.
  std::size_t peer_backlog_bytes = 64 << 20;
  std::size_t store_backlog_bytes = 64 << 20;

  std::chrono::seconds empty_room{30};  ///< How long a room runs without players.
  std::chrono::seconds checkpoint{10};  ///< The time between two checkpoints of a room.
  std::chrono::seconds history{60};     ///< How far back a room can be replayed.
  bool rebalances = true;
  int busy_percent = 80;  ///< A node whose busiest loop is above this refuses new players.

  std::uint32_t grace_ms() const { return std::chrono::milliseconds(grace).count(); }

  /// A sign-in service's token can be longer than any message of the game.
  std::size_t max_login_bytes() const { return std::max<std::size_t>(max_message_bytes, 16 << 10); }
};

}  // namespace troupe::actors
