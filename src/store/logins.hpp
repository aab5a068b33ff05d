#pragma once

#include <string>

#include "store/rows.hpp"

/// One live login per account, across the cluster.
namespace troupe::store {

struct Credentials {
  enum class Kind : std::uint8_t { guest, token, resume };

  Kind kind{};
  std::string account;
  std::string secret_hash;  ///< Of the new login's resume secret, or of the one offered.
  RoomId last_left = 0;     ///< In a resume: the last room whose end the client was told.
  std::string issuer;       ///< Of a token that a sign-in service signed.
  std::string display_name;
};

/// One connection's hold on an account. A later login or resume ends it.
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
  RoomId left_unseen = 0;  ///< A room whose settlement the player has missed.
  room::Profile profile;
};

/// Needs the account, and a spare player id. An account keeps the id that it has. An older
/// connection is ordered off its node.
LoginResult log_in(Rows& rows, NodeId gateway, const Credentials& credentials);

/// Needs the account. It does nothing if the account has a newer connection.
void log_out(Rows& rows, NodeId gateway, const Identity& identity);

void go_offline(const Rows& rows, Account& account);

/// Ends the account's login and its stay in any room. It must be among Needs::travellers.
void kick(Rows& rows, Account& account, const char* reason);

}  // namespace troupe::store
