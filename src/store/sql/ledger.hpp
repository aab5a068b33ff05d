#pragma once

#include "store/model.hpp"
#include "store/sql/database.hpp"

/// Reading the ledger. Entries are stored without numbers, so that transactions never wait for each
/// other to add one. An entry is numbered only after its commit, so a reader's cursor never skips
/// one.
namespace troupe::store {

/// Numbers the oldest entries that have no number yet, and commits. Returns whether any are left.
bool number_ledger_entries(Database& db);

/// Returns the entries after `cursor`, of one account or, if that is empty, of all. It first
/// numbers what is committed, so that a caller finds every entry that it has been told of.
std::vector<LedgerEntry> read_ledger(Database& db, std::int64_t cursor, std::int64_t limit,
                                     const std::string& account);

/// The entries of the backend's transfer with this idempotency key, numbered or not.
std::vector<LedgerEntry> find_transfer(Database& db, const std::string& key);

}  // namespace troupe::store
