#include "store/account.hpp"

#include <fmt/format.h>

#include "room/encoding.hpp"

namespace troupe::store {
namespace {

constexpr std::string_view account_columns = R"(
  name, is_guest, login, connection, secret_hash, gateway, offline_since, player,
  room, stay, has_entered, other_room, deadline, way, avatar, avatar_saved_at,
  left_room, left_reason, left_unseen, settlement,
  loadout, banned_until, ban_reason, muted_until)";

std::vector<Account> select_accounts(Database& db, std::string_view condition,
                                     Arguments arguments) {
  std::vector<Account> accounts;
  const auto sql = fmt::format("SELECT {} FROM accounts WHERE {}", account_columns, condition);
  for (Row& row : db.query(sql, arguments)) {
    accounts.push_back(
        {row.text(),   row.number<bool>(), row.number(),       row.number(),
         row.text(),   row.number(),       row.number(),       row.number<ObjectId>(),
         row.number(), row.number(),       row.number<bool>(), row.number(),
         row.number(), row.bytes(),        row.bytes(),        row.number(),
         row.number(), row.text(),         row.number<bool>(), row.bytes(),
         row.bytes(),  row.number(),       row.text(),         row.number()});
  }
  return accounts;
}

}  // namespace

std::optional<Account> find_account(Database& db, const std::string& name) {
  return first_of(select_accounts(db, "name = $1", {name}));
}

std::optional<Account> find_player(Database& db, ObjectId player) {
  return first_of(select_accounts(db, "player = $1 AND player <> 0", {bits_of(player)}));
}

std::vector<Account> accounts_in_room(Database& db, RoomId room) {
  return select_accounts(db, "room = $1 AND room <> 0", {room});
}

std::vector<Account> accounts_past_deadline(Database& db, std::int64_t now) {
  return select_accounts(db, "deadline < $1 AND deadline <> 0 LIMIT 500", {now});
}

std::vector<Account> search_accounts(Database& db, const std::string& text, std::int64_t limit) {
  if (text.empty()) return select_accounts(db, "gateway <> 0 ORDER BY name LIMIT $1", {limit});
  return select_accounts(
      db, "replace(lower(name), lower($1), '') <> lower(name) ORDER BY name LIMIT $2",
      {text, limit});
}

void save_account(Transaction& tx, const Account& account) {
  static const std::string upsert = fmt::format(R"(
    INSERT INTO accounts ({}) VALUES
      ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20,
       $21, $22, $23, $24)
    ON CONFLICT (name) DO UPDATE SET
      is_guest = $2, login = $3, connection = $4, secret_hash = $5, gateway = $6,
      offline_since = $7, player = $8, room = $9, stay = $10, has_entered = $11, other_room = $12,
      deadline = $13, way = $14, avatar = $15, avatar_saved_at = $16, left_room = $17,
      left_reason = $18, left_unseen = $19, settlement = $20, loadout = $21,
      banned_until = $22, ban_reason = $23, muted_until = $24)",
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
                         account.left_unseen,   account.settlement,
                         account.loadout,       account.banned_until,
                         account.ban_reason,    account.muted_until});
}

void erase_account(Transaction& tx, const std::string& name) {
  for (const char* sql :
       {"DELETE FROM accounts WHERE name = $1", "DELETE FROM balances WHERE account = $1",
        "DELETE FROM tickets WHERE account = $1", "DELETE FROM invitations WHERE account = $1",
        "UPDATE ledger SET account = '' WHERE account = $1",
        "UPDATE rooms SET creator = '' WHERE creator = $1 AND creator <> ''"}) {
    tx.db.execute(sql, {name});
  }
}

Bytes encode_loadout(const room::Loadout& loadout) {
  room::StackBuilder<32> builder;
  room::write_loadout(loadout, builder.init<wire::Loadout>());
  return room::pack(builder.message());
}

room::Loadout decode_loadout(const Bytes& bytes) {
  if (bytes.empty()) return {};
  return room::read_loadout(room::Unpacked(bytes).root<wire::Loadout>());
}

}  // namespace troupe::store
