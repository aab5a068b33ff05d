#pragma once

#include <string>

#include "store/rows.hpp"

/// Logins, resumes and logouts. An account has at most one connection in the whole cluster.
namespace troupe::store {

/// What a client has shown to log in or to resume. A token has been verified by now.
struct Credentials {
  enum class Kind : std::uint8_t { guest, token, resume };

  Kind kind{};
  std::string account;

  /// In a login, the hash of the new resume secret. In a resume, that of the secret that was shown.
  std::string secret_hash;

  RoomId last_left = 0;  ///< In a resume, the last room that the client knows it has left.
  std::string issuer;    ///< Set if a sign-in service signed the token.
  std::string display_name;
};

/// Names an account and the connection that has it. A later login or resume makes it void.
struct Identity {
  std::string account;
  ObjectId player{};
  std::int64_t login = 0;
  std::int64_t connection = 0;
  std::string display_name;
};

struct LoginResult {
  std::string refusal;  ///< Empty on success.
  std::string detail;
  Identity identity;
  std::int64_t muted_ms = 0;
  RoomId room = 0;
  RoomId left_unseen = 0;  ///< A room whose settlement the player has not seen, or 0.
  room::Profile profile;
};

/// Gives the account to a new connection on `gateway`, and commands the node of any older
/// connection to close that. It needs the account and a spare player id. An account that has an id
/// keeps it.
LoginResult log_in(Rows& rows, NodeId gateway, const Credentials& credentials);

/// Marks the account offline, unless it has a newer connection. It needs the account.
void log_out(Rows& rows, NodeId gateway, const Identity& identity);

void go_offline(const Rows& rows, Account& account);

/// Ends the account's login and its visit to any room. It needs the account with its rooms.
void kick(Rows& rows, Account& account, const char* reason);

}  // namespace troupe::store
