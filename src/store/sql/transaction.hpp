#pragma once

#include <optional>

#include "store/rows.hpp"
#include "store/sql/database.hpp"

namespace troupe::store {

/// The names of a node's writers. Each has a commit number, which every one of its transactions
/// raises. After a lost connection, that number shows whether the last commit was stored.
namespace writer {
inline constexpr const char* journal = "journal";
inline constexpr const char* logins = "logins";
inline constexpr const char* joins = "joins";
inline constexpr const char* calls = "calls";
inline constexpr const char* janitor = "janitor";
}  // namespace writer

/// The node and the writer that a transaction belongs to. It stores nothing once that node is
/// marked dead.
struct Fence {
  NodeId node = 0;
  const char* writer = "";
};

/// A change to accounts and rooms, in two round trips whatever its size. The first locks and reads
/// what it needs. The caller then changes `rows`, and the second writes the difference and commits.
/// Use it within Connection::use, which rolls back what is not committed.
class Transaction {
 public:
  struct Options {
    std::optional<Fence> fence;  ///< A request of the HTTP APIs has none.
    std::vector<NodeId> busy_nodes;

    /// Ids left from earlier transactions. After a commit, those still unused are put back.
    SpareIds* spare_ids = nullptr;
  };

  /// Throws Fenced if the node is marked dead.
  Transaction(Database& db, const NeededRows& needs, Options options);
  Transaction(Database& db, const NeededRows& needs) : Transaction(db, needs, {}) {}

  /// The number that this writer's commit will have. If an earlier attempt had the same number,
  /// that attempt was not stored.
  std::int64_t commit_number() const { return last_commit_ + 1; }

  /// Also commits the statements that the caller has queued on the connection.
  void commit();

  /// Commits, or only releases the locks if `rows` is as it was read.
  void commit_if_changed();

  Rows rows;

 private:
  void lock_fence(bool& is_alive);
  void write_balances() const;
  void write_data() const;
  void write_services() const;
  void write_inboxes() const;
  void write_rooms() const;
  void write_tickets() const;
  void write_new_rows();

  Database& db_;
  Options options_;
  Rows before_;
  std::int64_t last_commit_ = 0;
  std::vector<std::int64_t> ledger_order_;  ///< Numbers for the new ledger entries.
};

}  // namespace troupe::store
