#pragma once

#include "actors/interfaces.hpp"

/// The messages that begin and end a player's connection.
namespace troupe::actors {

struct Connected {
  SessionActor session;
  std::string address;
};

struct AddPlayer {
  SessionActor session;
  store::Credentials credentials;  ///< For a token login, the token stands in for the account.
  Clock::time_point read_at;
};

struct LogIn {
  SessionActor session;
  store::Credentials credentials;
  Clock::time_point read_at;
};

struct LoggedIn {
  SessionActor session;
  store::Login login;
};

struct Admitted {
  store::Login login;
  View view;
};

struct RemovePlayer {
  SessionActor session;
};

/// The session has ended, so its login is not to be stored if it still waits.
struct Withdraw {
  SessionActor session;
};

struct LogOut {
  store::Identity identity;
};

/// Ends a connection.
struct Dismiss {
  std::string reason;
  bool is_resumable = false;
  std::vector<store::Address> gateways;
  std::string detail;
};

/// An order that concerns this node's sessions.
struct Obey {
  store::Order order;
};

/// Framed messages to pass on to the client.
struct Notify {
  std::shared_ptr<const Bytes> messages;
};

/// The account has a seat that the session has not asked for.
struct Summoned {};

struct Mute {
  std::chrono::milliseconds length{};
};

/// Sends up to `limit` clients off to resume elsewhere.
struct DismissAll {
  std::string reason;
  std::size_t limit = 0;
};

}  // namespace troupe::actors
