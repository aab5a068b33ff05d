#pragma once

#include <deque>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "core/metrics.hpp"
#include "room/input.hpp"
#include "store/record.hpp"

namespace troupe::actors {

/// The inbox items that have reached a room's actor and that no tick has taken yet. It decides
/// which of them go into each tick.
class RoomInbox {
 public:
  /// These limits keep a tick short. It may take one item that passes the limit in bytes.
  static constexpr std::size_t max_items_per_tick = 200;
  static constexpr std::size_t max_bytes_per_tick = 1 << 20;

  /// A service is under suspicion after a failure. It then takes its first items one at a time, and
  /// waits for each to be stored, so that another failure shows which item caused it.
  explicit RoomInbox(bool is_under_suspicion)
      : items_to_take_singly_(is_under_suspicion ? max_items_per_tick : 0) {}

  void add(std::vector<store::InboxEntry> entries);
  bool is_empty() const { return !waiting_ || waiting_->empty(); }
  bool has_items_to_take() const;

  /// Appends the next tick's items to its inputs, and returns how many they are.
  std::size_t offer(std::vector<room::Input>& inputs);

  /// Call this after the tick, with the offered items that it did not postpone. They leave the
  /// inbox and are added to the tick's record.
  void take(std::span<const room::Input> handled, store::RoomRecord& record, Metrics& metrics);

  /// Call these with each record that the room sends, and with each receipt that it gets.
  void note_record(const store::RoomRecord& record);
  void note_receipt(const store::CommitReceipt& receipt);

  /// The first few items that were offered since the last checkpoint. If the room fails, one of
  /// these may be the cause.
  const std::vector<store::InboxItemId>& suspects() const { return suspects_; }

 private:
  /// This is a pointer because most rooms get no items, and an empty deque is large.
  std::unique_ptr<std::deque<store::InboxEntry>> waiting_;
  std::vector<store::InboxItemId> suspects_;
  std::size_t unstored_count_ = 0;  ///< Items that are taken, but not yet stored as taken.
  std::size_t items_to_take_singly_;

  /// A transfer's result must not reach the rules before the new balances, which come with the
  /// receipt of the transfer's commit.
  std::set<std::int64_t> transfers_without_receipt_;
  bool waits_for_receipt_ = false;
};

}  // namespace troupe::actors
