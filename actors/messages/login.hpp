#pragma once

#include "actors/interfaces.hpp"

/// The messages that begin and end a client's connection.
namespace troupe::actors {

// A login, in the order of its messages.

/// Tells admission of a new connection, which counts against its address until it logs in.
struct SessionOpened {
  SessionActor session;
  std::string address;
};

/// The session gets a LoginReply, or a Disconnect if admission refuses the login.
struct LoginRequest {
  SessionActor session;
  store::Credentials credentials;  ///< In a token login, `account` holds the token.
  Clock::time_point read_at;       ///< When the session read it. An old login is refused.
};

/// Admission has accepted the login, and has replaced any token with its account.
struct AddPlayer {
  LoginRequest login;
};

struct StoreLogin {
  SessionActor session;
  store::Credentials credentials;
  Clock::time_point read_at;
};

/// The database has accepted or refused the login.
struct LoginStored {
  SessionActor session;
  store::LoginResult login;
};

struct LoginReply {
  store::LoginResult login;
  SharedClusterView view;
};

/// Tells admission that a login no longer waits for the database, so that another may follow.
struct LoginFinished {
  SessionActor session;
};

// The end of a connection, in the order of its messages.

/// Tells a session to say goodbye to its client and to close the connection.
struct Disconnect {
  std::string reason;
  bool is_resumable = false;
  std::vector<store::Address> gateways;  ///< Where the client may resume.
  std::string detail;
};

/// Each session sends this to admission once, however its connection has ended.
struct SessionClosed {
  SessionActor session;
};

/// Follows the AddPlayer of a session that has closed.
struct RemovePlayer {
  SessionActor session;
};

/// The session has closed, so its login must not be stored if it is still waiting.
struct CancelLogin {
  SessionActor session;
};

struct StoreLogout {
  store::Identity identity;
};

/// Disconnects up to `limit` of the node's clients, and tells them to resume on another node.
struct DisconnectAll {
  std::string reason;
  std::size_t limit = 0;
};

}  // namespace troupe::actors
