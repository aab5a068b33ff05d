#include "store/account.hpp"

#include <fmt/format.h>

namespace troupe::store {
namespace {

constexpr std::string_view account_columns = R"(
  name, is_guest, login, connection, secret_hash, gateway, offline_since, player,
  room, stay, has_entered, other_room, deadline, way, avatar, avatar_saved_at,
  left_room, left_reason, left_unseen, settlement)";

std::vector<Account> select_accounts(Database& db, std::string_view condition, Argument argument) {
  std::vector<Account> accounts;
  const auto sql = fmt::format("SELECT {} FROM accounts WHERE {}", account_columns, condition);
  for (Row& row : db.query(sql, {argument})) {
    accounts.push_back(
        {row.text(),   row.number<bool>(), row.number(),       row.number(),
         row.text(),   row.number(),       row.number(),       row.number<ObjectId>(),
         row.number(), row.number(),       row.number<bool>(), row.number(),
         row.number(), row.bytes(),        row.bytes(),        row.number(),
         row.number(), row.text(),         row.number<bool>(), row.bytes()});
  }
  return accounts;
}

}  // namespace

std::optional<Account> find_account(Database& db, const std::string& name) {
  auto accounts = select_accounts(db, "name = $1", name);
  return accounts.empty() ? std::nullopt : std::optional(std::move(accounts.front()));
}

std::vector<Account> accounts_in_room(Database& db, RoomId room) {
  return select_accounts(db, "room = $1 AND room <> 0", room);
}

std::vector<Account> accounts_past_deadline(Database& db, std::int64_t now) {
  return select_accounts(db, "deadline < $1 AND deadline <> 0 LIMIT 500", now);
}

void save_account(Transaction& tx, const Account& account) {
  static const std::string upsert = fmt::format(R"(
    INSERT INTO accounts ({}) VALUES
      ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20)
    ON CONFLICT (name) DO UPDATE SET
      is_guest = $2, login = $3, connection = $4, secret_hash = $5, gateway = $6,
      offline_since = $7, player = $8, room = $9, stay = $10, has_entered = $11, other_room = $12,
      deadline = $13, way = $14, avatar = $15, avatar_saved_at = $16, left_room = $17,
      left_reason = $18, left_unseen = $19, settlement = $20)",
                                                account_columns);
  const bool has_id = account.gateway != 0 || account.room != 0;
  tx.db.execute(upsert, {account.name,          account.is_guest,
                         account.login,         account.connection,
                         account.secret_hash,   account.gateway,
                         account.offline_since, has_id ? bits_of(account.player) : 0,
                         account.room,          account.stay,
                         account.has_entered,   account.other_room,
                         account.deadline,      account.way,
                         account.avatar,        account.avatar_saved_at,
                         account.left_room,     account.left_reason,
                         account.left_unseen,   account.settlement});
}

}  // namespace troupe::store
