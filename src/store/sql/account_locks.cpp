#include "store/sql/account_locks.hpp"

namespace troupe::store {

// PostgreSQL does not list locked rows, but whoever locks one also takes a `Row` lock on its table.
// Nodes do that all the time, so it counts only in an old transaction. The age is hidden if the
// transaction is another user's. Autovacuum has no user, and gives way by itself.
std::vector<AccountLock> find_account_locks(Database& db) {
  if (db.has_one_writer()) return {};
  std::vector<AccountLock> locks;
  for (Row& row : db.query(R"(
    SELECT relation::regclass::text, max(CASE WHEN mode LIKE 'Row%' THEN 0 ELSE 1 END)::bigint
    FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE granted AND usesysid IS NOT NULL AND datname = current_database()
      AND relation IN (to_regclass('accounts'), to_regclass('account_names'))
      AND (mode IN ('ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock')
           OR mode IN ('RowShareLock', 'RowExclusiveLock')
              AND coalesce(xact_start < clock_timestamp() - interval '2 seconds',
                           application_name NOT LIKE 'troupe %'))
    GROUP BY 1 ORDER BY 1)")) {
    locks.push_back({row.text(), row.number<bool>()});
  }
  return locks;
}

}  // namespace troupe::store
