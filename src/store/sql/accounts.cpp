#include "store/sql/accounts.hpp"

#include "store/sql/tables.hpp"

namespace troupe::store {

std::optional<Account> find_account(Database& db, const std::string& name) {
  return first_of(query_rows<Account>(db, "name = $1", {name}));
}

room::Profile read_profile(Database& db, const Account& account) {
  Balances balances;
  for (const BalanceRow& row : query_rows<BalanceRow>(db, "account = $1", {account.name})) {
    balances[row.item] = row.amount;
  }
  return account.profile(balances);
}

Value read_player_data(Database& db, const std::string& account) {
  auto row = db.first("SELECT data FROM player_data WHERE account = $1", {account});
  return {row ? row->bytes() : Bytes()};
}

std::map<std::string, std::string> read_secret_hashes(Database& db,
                                                      const std::set<std::string>& accounts) {
  std::map<std::string, std::string> hashes;
  for (Row& row : db.query("SELECT name, secret_hash FROM accounts WHERE name = ANY($1)",
                           {list_of(accounts)})) {
    const std::string name = row.text();
    hashes[name] = row.text();
  }
  return hashes;
}

std::int64_t count_logins(Database& db, NodeId gateway) {
  return db.number("SELECT count(*) FROM accounts WHERE gateway = $1 AND gateway <> 0", {gateway});
}

std::set<std::string> list_accounts_on(Database& db, const std::vector<NodeId>& gateways,
                                       std::int64_t limit) {
  std::set<std::string> names;
  for (Row& row :
       db.query("SELECT name FROM accounts WHERE gateway = ANY($1) AND gateway <> 0 LIMIT $2",
                {list_of(gateways), limit})) {
    names.insert(row.text());
  }
  return names;
}

std::vector<OpenReservation> list_reservations(Database& db,
                                               const std::set<NodeId>& healthy_nodes) {
  std::vector<OpenReservation> reservations;
  for (Row& row : db.query(R"(
         SELECT name, visit, reserved_at, has_long_reservation,
                coalesce((SELECT owner FROM rooms WHERE id = accounts.room), -1),
                coalesce((SELECT crashes FROM rooms WHERE id = accounts.room), 0)
         FROM accounts WHERE reserved_at <> 0 ORDER BY reserved_at LIMIT 50000)")) {
    OpenReservation& reservation = reservations.emplace_back(
        OpenReservation{row.text(), row.number(), row.number(), row.number<bool>()});
    const NodeId owner = row.number();
    reservation.has_room_ended = owner == -1;
    reservation.needs_long_reservation |= row.number() > 0 || !healthy_nodes.contains(owner);
  }
  return reservations;
}

void erase_account(Database& db, const std::string& name) {
  for (const char* sql :
       {"DELETE FROM accounts WHERE name = $1", "DELETE FROM account_names WHERE account = $1",
        "DELETE FROM balances WHERE account = $1", "DELETE FROM player_data WHERE account = $1",
        "DELETE FROM tickets WHERE account = $1", "DELETE FROM invitations WHERE account = $1",
        "UPDATE ledger SET account = '' WHERE account = $1",
        "UPDATE rooms SET creator = '' WHERE creator = $1 AND creator <> ''"}) {
    db.execute(sql, {name});
  }
}

}  // namespace troupe::store
