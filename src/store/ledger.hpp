#pragma once

#include "room/messages.hpp"
#include "store/account.hpp"

namespace troupe::store {

room::Profile read_profile(Database& db, const Account& account);

/// Adds the payment to the ledger and the account's balances, unless the ledger has its key.
void pay(Transaction& tx, RoomId room, Epoch epoch, const room::Payment& payment);

}  // namespace troupe::store
