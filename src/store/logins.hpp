#pragma once

#include <string>

#include "room/messages.hpp"
#include "store/account.hpp"

/// One live login per account, across the cluster.
namespace troupe::store {

struct Credentials {
  enum class Kind : std::uint8_t { guest, token, resume };

  Kind kind{};
  std::string account;
  std::string secret_hash;  ///< Of the new login's resume secret, or of the one offered.
  RoomId last_left = 0;     ///< In a resume: the last room whose end the client was told.
};

/// One connection's hold on an account. A later login or resume ends it.
struct Identity {
  std::string account;
  ObjectId player{};
  std::int64_t login = 0;
  std::int64_t connection = 0;
};

struct Login {
  std::string refusal;  ///< Empty on success.
  std::string detail;
  Identity identity;
  std::int64_t muted_ms = 0;
  RoomId room = 0;
  RoomId left_unseen = 0;  ///< A room whose settlement the player has missed.
  room::Profile profile;
};

/// The account keeps its player id if it has one. Else it takes the first after `ids` that no
/// account in the cluster holds. An older connection is ordered off its node.
Login log_in(Transaction& tx, NodeId gateway, const Credentials& credentials, IdAllocator ids);

void log_out(Transaction& tx, const Identity& identity);
void log_out_gateway(Transaction& tx, NodeId gateway);

std::int64_t count_logins(Database& db, NodeId gateway);

/// Ends the account's login and its stay in any room.
void kick(Transaction& tx, Account account, const char* reason);

}  // namespace troupe::store
