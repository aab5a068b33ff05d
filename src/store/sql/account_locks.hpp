#pragma once

#include <string>
#include <vector>

#include "store/sql/database.hpp"

namespace troupe::store {

/// A lock that a client of PostgreSQL holds on a table that logins write.
struct AccountLock {
  std::string table;
  bool is_whole_table = false;  ///< Otherwise it has held some of the rows for over 2 s.
};

/// Finds the locks that hold up logins, for operators. A node's own report misses them, because the
/// commits of its rooms need not touch these tables.
std::vector<AccountLock> find_account_locks(Database& db);

}  // namespace troupe::store
