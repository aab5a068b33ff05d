#pragma once

#include <deque>
#include <optional>

#include "store/backlog.hpp"
#include "store/checkpoint_deltas.hpp"
#include "store/sql/connection.hpp"

namespace troupe::store {

/// Stores the records of one generation of a node, each exactly once. One transaction takes a batch
/// of them, with at most one record for each room.
class JournalWriter {
 public:
  struct Result {
    AttemptResult outcome = AttemptResult::done;
    std::vector<CommitReceipt> receipts;
    std::set<NodeId> nodes_to_notify;
    std::optional<std::vector<RoomProgress>> progress;  ///< Set if the commit has stored it.
  };

  JournalWriter(NodeId node, std::size_t backlog_bytes) : node_(node), backlog_(backlog_bytes) {}

  Backlog& backlog() { return backlog_; }

  /// Makes all records due, and with them how far each room has run.
  void store_everything_soon(std::chrono::steady_clock::time_point now = {});
  bool has_work() const { return !batches_.empty() || is_progress_due_ || backlog_.has_due(); }

  /// Makes one attempt at one transaction. After a failure, the next call tries the same batch
  /// again.
  Result write(Connection& connection, const RoomPolicy& policy);

 private:
  struct Batch {
    std::vector<RoomRecord> records;
    std::optional<std::vector<RoomProgress>> progress;

    /// The commit number of the last attempt that got as far as its commit. If the connection was
    /// lost then, only the next attempt finds out whether it was stored, by reading the number.
    std::optional<std::int64_t> uncertain_commit;
    std::vector<CommitReceipt> receipts;
    std::set<NodeId> nodes_to_notify;
  };

  Batch take_batch();
  Result finish_batch();
  void write_batch(Database& db, Batch& batch, const RoomPolicy& policy);
  void narrow_down(const std::string& failure);
  std::vector<CommitReceipt> cancel_moves();

  NodeId node_;
  Backlog backlog_;
  CheckpointDeltas deltas_;
  SpareIds spare_ids_;
  bool is_progress_due_ = false;

  /// Taken from the backlog and not stored yet. There are several only while a batch is being split
  /// to find a rejected record.
  std::deque<Batch> batches_;

  /// The first batch's record was rejected for this reason, so its room is to be closed instead.
  std::optional<std::string> rejection_;
};

}  // namespace troupe::store
