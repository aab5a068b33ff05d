#include "store/sql/migrations.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <array>

#include "store/sql/schema_versions.hpp"

namespace troupe::store {
namespace {

struct Migration {
  void (*apply)(Database&);
  std::int64_t oldest_reader;  ///< The oldest version whose code may use the tables after it.
};

/// Migration n makes version n. From version 2 on they only add, so that a node of the release
/// before can run beside a new one.
constexpr std::array migrations{Migration{make_version_1, 1}, Migration{make_version_2, 2}};
constexpr auto own_version = std::ssize(migrations);

}  // namespace

std::int64_t table_version(Database& db) {
  if (!db.has_table("cluster")) return 0;
  Row row = db.query("SELECT version, oldest_reader FROM cluster").at(0);
  const std::int64_t version = row.number();
  if (row.number() > own_version) {
    throw std::runtime_error(fmt::format(
        "a newer release wrote the database: its tables have version {}, and this release reads {}",
        version, own_version));
  }
  return version;
}

std::int64_t version_1_leases(Database& db) {
  return db.number(
      "SELECT CAST(coalesce(sum(lease_until), 0) AS BIGINT) FROM nodes WHERE state <> 'dead'");
}

void migrate(Database& db, std::int64_t expected_leases) {
  // This throws if the tables are too new. It comes before the lock, since taking that may already
  // write to a SQLite file. Tables that are up to date go on all the same: a SQLite file that was
  // restored from a backup gets its write-ahead log only from begin_migration().
  if (table_version(db) > own_version) return;

  db.begin_migration();
  auto version = table_version(db);
  if (version == 1) {
    // A node of version 1 locks this row to register, so none can start from here on.
    db.execute("UPDATE cluster SET version = version");
    if (version_1_leases(db) != expected_leases) throw Conflict("a node of 0.1.0 has started");
  }
  if (version > 0 && version < own_version) {
    spdlog::info("upgrading the database's tables, which takes longer the more accounts it has");
  }
  for (; version < own_version; ++version) {
    migrations.at(version).apply(db);
    db.execute("UPDATE cluster SET version = $1, oldest_reader = $2",
               {version + 1, migrations.at(version).oldest_reader});
  }
  db.commit();
}

}  // namespace troupe::store
