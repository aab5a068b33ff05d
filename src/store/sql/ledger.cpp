#include "store/sql/ledger.hpp"

#include <numeric>

#include "store/sql/locks.hpp"
#include "store/sql/tables.hpp"

namespace troupe::store {

bool number_ledger_entries(Database& db) {
  constexpr std::size_t max_at_once = 5000;
  if (!db.first("SELECT entry FROM ledger WHERE entry < 0 ORDER BY entry LIMIT 1")) return false;

  std::int64_t last = 0;
  std::vector<std::int64_t> waiting;  // From -1 down, which is oldest first.
  db.begin();
  db.lock({lock_key::ledger_numbers}, Database::LockMode::exclusive);
  db.select("SELECT last_entry FROM ledger_numbers", {}, [&](Row& row) { last = row.number(); });
  db.select("SELECT entry FROM ledger WHERE entry < 0 ORDER BY entry DESC LIMIT $1", {max_at_once},
            [&](Row& row) { waiting.push_back(row.number()); });
  db.sync();

  // One statement numbers each run of consecutive entries.
  for (std::size_t first = 0, end = 1; first < waiting.size(); first = end++) {
    while (end < waiting.size() && waiting[end] == waiting[end - 1] - 1) ++end;
    db.execute("UPDATE ledger SET entry = $1 - entry WHERE entry BETWEEN $2 AND $3",
               {last + 1 + waiting[first], waiting[end - 1], waiting[first]});
    last += static_cast<std::int64_t>(end - first);
  }
  db.execute("UPDATE ledger_numbers SET last_entry = $1", {last});
  db.commit();
  return waiting.size() == max_at_once;
}

std::vector<LedgerEntry> read_ledger(Database& db, std::int64_t cursor, std::int64_t limit,
                                     const std::string& account) {
  constexpr int max_rounds = 20;
  for (int round = 1; number_ledger_entries(db) && round < max_rounds;) ++round;
  if (account.empty()) {
    return query_rows<LedgerEntry>(db, "entry > $1 ORDER BY entry LIMIT $2", {cursor, limit});
  }
  return query_rows<LedgerEntry>(db, "account = $3 AND entry > $1 ORDER BY entry LIMIT $2",
                                 {cursor, limit, account});
}

std::vector<LedgerEntry> find_transfer(Database& db, const std::string& key) {
  // Naming each position lets the query use the whole of the ledger's key.
  std::vector<std::int64_t> positions(room::limit::transfer_accounts);
  std::iota(positions.begin(), positions.end(), 0);
  return query_rows<LedgerEntry>(db,
                                 "room = 0 AND epoch = 0 AND counter = ANY($2) AND reference = $1",
                                 {key, list_of(positions)});
}

}  // namespace troupe::store
