#include "actors/room/room_inbox.hpp"

#include <algorithm>

#include "core/invariant.hpp"
#include "core/overloaded.hpp"
#include "store/inbox.hpp"

namespace troupe::actors {
namespace {

// A failure is blamed on an item only if it is the only suspect, so two are enough to keep.
constexpr std::size_t max_suspects = 2;

void count_item(const room::InboxItem& item, Metrics& metrics) {
  const Overloaded count{[&](const room::ReceivedMail&) { metrics.mail.Increment(); },
                         [&](const room::Undelivered&) { metrics.undelivered_mail.Increment(); },
                         [&](const room::Call&) { metrics.calls.Increment(); },
                         [&](const room::TransferResult&) { metrics.transfers.Increment(); },
                         [](const auto&) {}};
  std::visit(count, item);
}

}  // namespace

void RoomInbox::add(std::vector<store::InboxEntry> entries) {
  if (!waiting_) waiting_ = std::make_unique<std::deque<store::InboxEntry>>();
  std::ranges::move(entries, std::back_inserter(*waiting_));
}

bool RoomInbox::has_items_to_take() const {
  return !is_empty() && !waits_for_receipt_ && (items_to_take_singly_ == 0 || unstored_count_ == 0);
}

std::size_t RoomInbox::offer(std::vector<room::Input>& inputs) {
  if (!has_items_to_take()) return 0;
  const std::size_t max_count =
      std::min(waiting_->size(), items_to_take_singly_ > 0 ? 1 : max_items_per_tick);
  std::size_t count = 0;
  for (std::size_t bytes = 0; count < max_count && bytes < max_bytes_per_tick; ++count) {
    const store::InboxEntry& entry = (*waiting_)[count];
    room::InboxItem item = store::item_of(entry);
    const auto* result = std::get_if<room::TransferResult>(&item);
    waits_for_receipt_ = result != nullptr && transfers_without_receipt_.contains(result->id);
    if (waits_for_receipt_) break;

    inputs.push_back({{}, std::move(item)});
    if (suspects_.size() < max_suspects && std::ranges::count(suspects_, entry.id) == 0) {
      suspects_.push_back(entry.id);
    }
    bytes += entry.item.size();
  }
  return count;
}

void RoomInbox::take(std::span<const room::Input> handled, store::RoomRecord& record,
                     Metrics& metrics) {
  for (const room::Input& input : handled) {
    check_invariant(!is_empty(), "a tick handles only items that were offered to it");
    count_item(std::get<room::InboxItem>(input.what), metrics);
    record.taken.push_back({waiting_->front().id, waiting_->front().caller});
    waiting_->pop_front();
    ++unstored_count_;
    if (items_to_take_singly_ > 0) --items_to_take_singly_;
  }
}

void RoomInbox::note_record(const store::RoomRecord& record) {
  if (!record.checkpoints.empty()) suspects_.clear();
  for (const room::Consequence& consequence : record.consequences) {
    if (const auto* transfer = std::get_if<room::Transfer>(&consequence)) {
      transfers_without_receipt_.insert(transfer->id);
    }
  }
}

void RoomInbox::note_receipt(const store::CommitReceipt& receipt) {
  unstored_count_ -= receipt.taken;
  transfers_without_receipt_.erase(transfers_without_receipt_.begin(),
                                   transfers_without_receipt_.upper_bound(receipt.last_transfer));
  waits_for_receipt_ = false;
}

}  // namespace troupe::actors
