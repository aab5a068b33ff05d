#pragma once

#include <optional>

#include "store/transaction.hpp"

namespace troupe::store {

/// An account's row. It names the one room where the avatar is, or to which it is on its way.
struct Account {
  std::string name;
  bool is_guest = false;

  std::int64_t login = 0;
  std::int64_t connection = 0;
  std::string secret_hash;
  NodeId gateway = 0;  ///< 0 while it is offline.
  std::int64_t offline_since = 0;
  ObjectId player{};  ///< Held while it is online or has a room.

  RoomId room = 0;
  std::int64_t stay = 0;
  bool has_entered = false;
  RoomId other_room = 0;      ///< A second seat: where it is going, or once gone, where it was.
  std::int64_t deadline = 0;  ///< When a seat that it has not entered is given up.
  Bytes way;
  Bytes avatar;
  std::int64_t avatar_saved_at = 0;

  RoomId left_room = 0;  ///< How its last stay ended.
  std::string left_reason;
  bool left_unseen = false;  ///< It was offline then.
  Bytes settlement;

  Bytes loadout;
  std::int64_t banned_until = 0;
  std::string ban_reason;
  std::int64_t muted_until = 0;
};

std::optional<Account> find_account(Database& db, const std::string& name);
std::optional<Account> find_player(Database& db, ObjectId player);

/// Those in the room or on their way to it.
std::vector<Account> accounts_in_room(Database& db, RoomId room);
std::vector<Account> accounts_past_deadline(Database& db, std::int64_t now);

/// Those with the text in their names, by name. With no text, those who are online.
std::vector<Account> search_accounts(Database& db, const std::string& text, std::int64_t limit);

/// Adds or replaces the row. An account that is offline and has no room gives up its player id.
void save_account(Transaction& tx, const Account& account);

/// For an account that is offline and in no room. Its ledger entries stay, without its name.
void erase_account(Transaction& tx, const std::string& name);

Bytes encode_loadout(const room::Loadout& loadout);
room::Loadout decode_loadout(const Bytes& bytes);

}  // namespace troupe::store
