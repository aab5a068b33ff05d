#include "store/ledger.hpp"

#include <map>

#include "schema/avatar.capnp.h"

namespace troupe::store {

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
  return profile;
}

void pay(Transaction& tx, RoomId room, Epoch epoch, const room::Payment& payment) {
  if (tx.db.first("SELECT 1 FROM ledger WHERE room = $1 AND epoch = $2 AND counter = $3",
                  {room, epoch, payment.counter})) {
    return;
  }
  std::map<std::string, std::int64_t> totals;
  for (const Amount& item : payment.items) totals[item.name] += item.amount;

  for (const auto& [item, amount] : totals) {
    tx.db.execute("UPDATE cluster SET last_entry = last_entry + 1");
    tx.db.execute(R"(
      INSERT INTO ledger (entry, room, epoch, counter, account, item, amount, paid_at)
      SELECT last_entry, $1, $2, $3, $4, $5, $6, $7 FROM cluster)",
                  {room, epoch, payment.counter, payment.who.account, item, amount, tx.now});
    tx.db.execute(R"(INSERT INTO balances (account, item, amount) VALUES ($1, $2, $3)
                     ON CONFLICT (account, item) DO UPDATE SET amount = balances.amount + $3)",
                  {payment.who.account, item, amount});
  }
}

}  // namespace troupe::store
