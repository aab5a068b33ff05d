#include "store/ledger.hpp"

#include <map>

#include "schema/avatar.capnp.h"

namespace troupe::store {
namespace {

// JavaScript counts exactly up to here.
constexpr std::int64_t largest_balance = (std::int64_t{1} << 53) - 1;

using Totals = std::map<std::string, std::int64_t>;

Totals totals_of(const Amounts& items) {
  Totals totals;
  for (const Amount& item : items) totals[item.name] += item.amount;
  return totals;
}

/// A room's reward has a room, an epoch and a counter. A transfer has a reference.
struct LedgerKey {
  RoomId room = 0;
  Epoch epoch = 0;
  std::int64_t counter = 0;
  std::string reference;
};

std::vector<Row> entries_with(Database& db, const LedgerKey& key) {
  return db.query(R"(SELECT account, item, amount FROM ledger
                     WHERE room = $1 AND epoch = $2 AND counter = $3 AND reference = $4)",
                  {key.room, key.epoch, key.counter, key.reference});
}

void post(Transaction& tx, const LedgerKey& key, const std::string& account, const Totals& totals) {
  for (const auto& [item, amount] : totals) {
    tx.db.execute("UPDATE cluster SET last_entry = last_entry + 1");
    tx.db.execute(R"(
      INSERT INTO ledger (entry, room, epoch, counter, reference, account, item, amount, paid_at)
      SELECT last_entry, $1, $2, $3, $4, $5, $6, $7, $8 FROM cluster)",
                  {key.room, key.epoch, key.counter, key.reference, account, item, amount, tx.now});
    tx.db.execute(R"(INSERT INTO balances (account, item, amount) VALUES ($1, $2, $3)
                     ON CONFLICT (account, item) DO UPDATE SET amount = balances.amount + $3)",
                  {account, item, amount});
  }
}

}  // namespace

room::Profile read_profile(Database& db, const Account& account) {
  room::Profile profile;
  for (Row& row : db.query("SELECT item, amount FROM balances WHERE account = $1 ORDER BY item",
                           {account.name})) {
    profile.balances.push_back({row.text(), row.number()});
  }
  if (!account.avatar.empty()) {
    room::Unpacked avatar(account.avatar);
    profile.last_room = room::as_string(avatar.root<wire::Avatar>().getRoom());
  }
  profile.loadout = decode_loadout(account.loadout);
  return profile;
}

void pay(Transaction& tx, RoomId room, Epoch epoch, const room::Payment& payment) {
  const LedgerKey key{room, epoch, payment.counter};
  if (entries_with(tx.db, key).empty())
    post(tx, key, payment.who.account, totals_of(payment.items));
}

Transfer transfer(Transaction& tx, const Account& account, const std::string& key,
                  const Amounts& items) {
  const Totals totals = totals_of(items);
  if (auto earlier = entries_with(tx.db, {.reference = key}); !earlier.empty()) {
    Amounts posted;
    for (Row& row : earlier) {
      if (row.text() == account.name) posted.push_back({row.text(), row.number()});
    }
    return totals_of(posted) == totals ? Transfer::repeated : Transfer::key_reused;
  }
  Totals balances = totals_of(read_profile(tx.db, account).balances);
  for (const auto& [item, amount] : totals) {
    if (balances[item] + amount < 0) return Transfer::insufficient;
    if (balances[item] + amount > largest_balance) return Transfer::too_large;
  }
  post(tx, {.reference = key}, account.name, totals);
  return Transfer::done;
}

std::vector<LedgerEntry> read_ledger(Database& db, std::int64_t cursor, std::int64_t limit,
                                     const std::string& account) {
  const std::string select =
      "SELECT entry, account, item, amount, paid_at, room, reference FROM ledger ";
  auto rows = account.empty()
                  ? db.query(select + "WHERE entry > $1 ORDER BY entry LIMIT $2", {cursor, limit})
                  : db.query(select + "WHERE account = $3 AND entry > $1 ORDER BY entry LIMIT $2",
                             {cursor, limit, account});
  std::vector<LedgerEntry> entries;
  entries.reserve(rows.size());
  for (Row& row : rows) {
    entries.push_back({row.number(),
                       row.text(),
                       {row.text(), row.number()},
                       row.number(),
                       row.number(),
                       row.text()});
  }
  return entries;
}

}  // namespace troupe::store
