#pragma once

#include "actors/interfaces.hpp"

/// The messages that begin and end a player's connection.
namespace troupe::actors {

struct Connected {
  SessionActor session;
  std::string address;
};

struct LoginRequest {
  SessionActor session;
  store::Credentials credentials;  ///< For a token login, the token stands in for the account.
  Clock::time_point read_at;
};

struct StoreLogin {
  SessionActor session;
  store::Credentials credentials;
  Clock::time_point read_at;
};

struct LoginStored {
  SessionActor session;
  store::LoginResult login;
};

struct LoginReply {
  store::LoginResult login;
  SharedClusterView view;
};

struct RemovePlayer {
  SessionActor session;
};

/// The session has ended, so its login is not to be stored if it still waits.
struct CancelLogin {
  SessionActor session;
};

struct StoreLogout {
  store::Identity identity;
};

/// Ends a connection.
struct Disconnect {
  std::string reason;
  bool is_resumable = false;
  std::vector<store::Address> gateways;
  std::string detail;
};

/// An order that concerns this node's sessions.
struct RunCommand {
  store::Command command;
};

/// Framed messages to pass on to the client.
struct SendToClient {
  std::shared_ptr<const Bytes> messages;
};

/// The account has a seat that the session has not asked for.
struct SeatAssigned {};

struct Mute {
  std::chrono::milliseconds length{};
};

/// Sends up to `limit` clients off to resume elsewhere.
struct DisconnectAll {
  std::string reason;
  std::size_t limit = 0;
};

}  // namespace troupe::actors
