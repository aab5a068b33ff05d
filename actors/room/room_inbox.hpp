#pragma once

#include <deque>
#include <memory>
#include <set>

#include "core/metrics.hpp"
#include "room/machine.hpp"
#include "store/record.hpp"

namespace troupe::actors {

/// The items that a room has been handed and has not taken yet. It decides which go into each tick.
class RoomInbox {
 public:
  /// The most that one tick takes, so that mail cannot use up a script's allowance of work.
  static constexpr std::size_t items_per_tick = 200;
  static constexpr std::size_t bytes_per_tick = 1 << 20;

  /// Under suspicion, each of the first items is stored as taken before the next is taken.
  explicit RoomInbox(bool is_under_suspicion)
      : to_take_alone_(is_under_suspicion ? items_per_tick : 0) {}

  void add(std::vector<store::InboxEntry> entries);
  bool is_empty() const { return !waiting_ || waiting_->empty(); }
  bool has_items_to_take() const;

  /// Adds a tick's items to the end of its inputs, and returns how many they are.
  std::size_t offer(std::vector<room::Input>& inputs);

  /// After the tick, drops the offered items that it has handled, and notes them in its record.
  /// Those that it has postponed go on waiting.
  void take(std::span<const room::Input> handled, store::RoomRecord& record, Metrics& metrics);

  /// Call these with each record that the room sends, and with each receipt.
  void note(const store::RoomRecord& record);
  void note(const store::CommitReceipt& receipt);

  /// The first few of the items that were offered since the last checkpoint.
  const std::vector<store::InboxItemId>& unsaved() const { return unsaved_; }

 private:
  /// Most rooms get no items, and an empty deque is large.
  std::unique_ptr<std::deque<store::InboxEntry>> waiting_;
  std::vector<store::InboxItemId> unsaved_;
  std::size_t unstored_ = 0;
  std::size_t to_take_alone_;

  /// The receipt of a transfer brings the new balances, so its result must not overtake that.
  std::set<std::int64_t> transfers_without_receipt_;
  bool waits_for_receipt_ = false;
};

}  // namespace troupe::actors
