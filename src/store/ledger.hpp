#pragma once

#include "room/messages.hpp"
#include "store/account.hpp"

/// Every change of a balance is an entry here. Entries are numbered in the order of their commits.
namespace troupe::store {

struct LedgerEntry {
  std::int64_t entry = 0;
  std::string account;  ///< Empty once the account is deleted.
  Amount item;
  std::int64_t paid_at = 0;
  RoomId room = 0;        ///< 0 for a transfer by the backend.
  std::string reference;  ///< A transfer's idempotency key.
};

room::Profile read_profile(Database& db, const Account& account);

/// Stores a room's reward, unless the ledger has its key.
void pay(Transaction& tx, RoomId room, Epoch epoch, const room::Payment& payment);

enum class Transfer : std::uint8_t { done, repeated, key_reused, insufficient, too_large };

/// Adds or takes all of the items or none, once for each key. No balance goes below zero.
Transfer transfer(Transaction& tx, const Account& account, const std::string& key,
                  const Amounts& items);

/// Those after `cursor`, of one account or, if that is empty, of all.
std::vector<LedgerEntry> read_ledger(Database& db, std::int64_t cursor, std::int64_t limit,
                                     const std::string& account);

}  // namespace troupe::store
