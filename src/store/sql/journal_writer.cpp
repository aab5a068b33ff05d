#include "store/sql/journal_writer.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "core/invariant.hpp"
#include "store/sql/histories.hpp"
#include "store/sql/leases.hpp"
#include "store/sql/transaction.hpp"

namespace troupe::store {

void JournalWriter::store_everything_soon(std::chrono::steady_clock::time_point now) {
  backlog_.make_all_due(now);
  is_progress_due_ = true;
}

JournalWriter::Result JournalWriter::write(Connection& connection, const RoomPolicy& policy) {
  if (batches_.empty()) batches_.push_back(take_batch());
  Batch& batch = batches_.front();
  Result result{connection.attempt([&](Database& db) { write_batch(db, batch, policy); })};
  if (result.outcome == AttemptResult::done) return finish_batch();
  if (result.outcome == AttemptResult::rejected) {
    // If not even a room's closing or an empty batch can be stored, the fault is the database's.
    if (rejection_ || batch.records.empty()) result.outcome = AttemptResult::unavailable;
    narrow_down(connection.failure());
  }
  if (result.outcome == AttemptResult::unavailable) result.receipts = cancel_moves();
  return result;
}

JournalWriter::Batch JournalWriter::take_batch() {
  Batch batch{backlog_.take()};
  for (RoomRecord& record : batch.records) {
    deltas_.encode(record);
    if (!record.checkpoints.empty() && record.checkpoints.back().is_delta) {
      backlog_.note_delta(record.progress.room, record.checkpoints.back().state.size());
    }
  }
  is_progress_due_ |= backlog_.take_progress_correction();
  if (std::exchange(is_progress_due_, false)) batch.progress = backlog_.progress();
  return batch;
}

/// Removes the first batch, which has been stored.
JournalWriter::Result JournalWriter::finish_batch() {
  Batch batch = std::move(batches_.front());
  batches_.pop_front();
  // The backlog has forgotten the rooms that asked to end. One whose request is refused runs on.
  for (const RoomRecord& record : batch.records) {
    if (record.ending) backlog_.add({record.progress, record.epoch});
  }
  for (const CommitReceipt& receipt : batch.receipts) {
    if (receipt.ending != CommitReceipt::Ending::done) continue;
    backlog_.forget(receipt.room);
    deltas_.forget(receipt.room);
  }
  if (rejection_) {
    spdlog::error("room {} has failed: {}", batch.records.front().progress.room, *rejection_);
    rejection_.reset();
  }
  return {AttemptResult::done, std::move(batch.receipts), std::move(batch.nodes_to_notify),
          std::move(batch.progress)};
}

void JournalWriter::write_batch(Database& db, Batch& batch, const RoomPolicy& policy) {
  std::vector<RoomRecord> closing;
  if (rejection_) {
    check_invariant(batch.records.size() == 1, "a rejected record is alone in its batch");
    const RoomRecord& rejected = batch.records.front();
    closing.push_back({rejected.progress, rejected.epoch});
    closing.front().ending = CloseRequest{*rejection_};
  }
  const std::vector<RoomRecord>& records = rejection_ ? closing : batch.records;
  NeededRows needs;
  for (const RoomRecord& record : records) need_record(needs, record);

  Transaction tx(db, needs, {Fence{node_, writer::journal}, {}, &spare_ids_});
  // If the commit number has moved on, the last attempt was stored after all.
  if (batch.uncertain_commit && *batch.uncertain_commit < tx.commit_number()) return;
  batch.uncertain_commit.reset();
  batch.receipts.clear();
  for (const RoomRecord& record : records) {
    CommitReceipt receipt = apply_record(tx.rows, node_, record, policy);
    if (record.needs_receipt()) batch.receipts.push_back(std::move(receipt));
  }
  batch.nodes_to_notify = tx.rows.nodes_to_notify();
  write_histories(db, records);
  if (records.empty()) probe_journal_write(db, node_, tx.commit_number());
  if (batch.progress) write_progress(db, node_, *batch.progress);
  batch.uncertain_commit = tx.commit_number();
  tx.commit();
}

// Halves the batch until the record that the database rejects stands alone.
void JournalWriter::narrow_down(const std::string& failure) {
  std::vector<RoomRecord>& records = batches_.front().records;
  if (rejection_ || records.empty()) return rejection_.reset();
  // A room's progress must not be stored before its record, and the next commit brings it again.
  batches_.front().progress.reset();
  if (records.size() == 1) {
    rejection_ = "the database rejects its record: " + failure;
    return;
  }
  const auto middle = records.begin() + std::ssize(records) / 2;
  Batch half{{std::move_iterator(middle), std::move_iterator(records.end())}};
  records.erase(middle, records.end());
  batches_.front().uncertain_commit.reset();
  batches_.push_front(std::move(half));
}

// A room stands still while its move waits, and must not do so for as long as the database is
// unavailable. So moves are cancelled, except for those that may have been stored.
std::vector<CommitReceipt> JournalWriter::cancel_moves() {
  std::vector<RoomId> rooms = backlog_.cancel_moves();
  for (Batch& batch : batches_) {
    for (RoomRecord& record : batch.records) {
      if (!batch.uncertain_commit && record.cancel_move()) rooms.push_back(record.progress.room);
    }
  }
  std::vector<CommitReceipt> receipts;
  receipts.reserve(rooms.size());
  for (const RoomId room : rooms)
    receipts.push_back({.room = room, .ending = CommitReceipt::Ending::refused});
  return receipts;
}

}  // namespace troupe::store
