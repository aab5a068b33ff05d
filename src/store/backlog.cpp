#include "store/backlog.hpp"

#include <spdlog/spdlog.h>

#include <utility>

namespace troupe::store {
namespace {

// The size of one transaction.
constexpr std::size_t most_rows = 2000;
constexpr std::size_t most_bytes = 4 << 20;

std::size_t bytes_in(const Record& record) {
  std::size_t bytes = record.journal.size();
  for (const Checkpoint& checkpoint : record.checkpoints) bytes += checkpoint.state.size();
  return bytes;
}

template <class Item>
void move_onto(std::vector<Item>& to, std::vector<Item>& from) {
  to.insert(to.end(), std::move_iterator(from.begin()), std::move_iterator(from.end()));
}

void merge(Record& earlier, Record&& later) {
  earlier.progress = later.progress;
  earlier.epoch = later.epoch;
  // A tick has one checkpoint.
  if (!earlier.checkpoints.empty() && !later.checkpoints.empty() &&
      earlier.checkpoints.back().tick == later.checkpoints.front().tick) {
    later.checkpoints.front().follows_gap |= earlier.checkpoints.back().follows_gap;
    earlier.checkpoints.pop_back();
  }
  move_onto(earlier.journal, later.journal);
  move_onto(earlier.checkpoints, later.checkpoints);
  move_onto(earlier.consequences, later.consequences);
  move_onto(earlier.orders, later.orders);
  earlier.opened_with_state_version =
      std::max(earlier.opened_with_state_version, later.opened_with_state_version);
  earlier.is_rewound |= later.is_rewound;
  earlier.is_proven |= later.is_proven;
  if (later.locked) earlier.locked = later.locked;
  if (later.settings) earlier.settings = std::move(later.settings);
  if (!later.declined_content.empty()) {
    earlier.declined_content = std::move(later.declined_content);
    earlier.content_refusal = std::move(later.content_refusal);
  }
  earlier.ending = std::move(later.ending);
}

Tick tick_at(const RoomProgress& progress, std::chrono::steady_clock::time_point now) {
  const auto& [since, length, due] = progress.idle;
  if (due == 0 || now <= since) return progress.tick;
  const Tick passed = (now - since) / std::chrono::microseconds(length.microseconds());
  return std::min(progress.tick + passed, due - 1);
}

}  // namespace

void Backlog::add(Record&& record) {
  const RoomId room = record.progress.room;
  Entry& entry = rooms_[room];
  const bool had_gap = entry.has_gap;
  if (had_gap) {
    record.journal.clear();
    entry.has_gap = record.checkpoints.empty() && !record.ends_in<Closing>();
    if (!record.checkpoints.empty()) record.checkpoints.front().follows_gap = true;
  } else {
    // The checkpoint that closes a gap is not counted, or a large one would open the next gap.
    entry.bytes += bytes_in(record);
    bytes_ += bytes_in(record);
  }
  if (!entry.has_gap && (had_gap || record.is_urgent())) urgent_.insert(room);
  merge(entry.waiting, std::move(record));
  if (bytes_ > limit_bytes_) drop_journals();
}

void Backlog::advance(const RoomProgress& progress) {
  const auto found = rooms_.find(progress.room);
  if (found == rooms_.end()) return;
  RoomProgress& known = found->second.waiting.progress;
  if (progress.tick > known.tick) known = progress;
}

void Backlog::make_all_due(std::chrono::steady_clock::time_point now) {
  for (auto& [room, entry] : rooms_) {
    if (entry.has_gap) continue;
    if (entry.waiting.is_only_progress()) {
      entry.taken = entry.waiting.progress;
      entry.taken.tick = tick_at(entry.taken, now);
    } else if (!std::exchange(entry.is_due, true)) {
      due_.push_back(room);
    }
  }
}

std::vector<Record> Backlog::take() {
  std::vector<Record> records;
  for (std::size_t rows = 0, bytes = 0; has_due() && rows < most_rows && bytes < most_bytes;) {
    const bool is_urgent = !urgent_.empty();
    const RoomId room = is_urgent ? urgent_.extract(urgent_.begin()).value() : due_.front();
    if (!is_urgent) due_.pop_front();
    const auto found = rooms_.find(room);
    if (found == rooms_.end()) continue;
    Entry& entry = found->second;
    if (!is_urgent) entry.is_due = false;
    if (entry.has_gap || entry.waiting.is_only_progress()) continue;

    has_setback_ |= entry.waiting.progress.tick < entry.taken.tick;
    entry.taken = entry.waiting.progress;
    bytes_ -= std::exchange(entry.bytes, 0);
    const Record& record = records.emplace_back(std::exchange(entry.waiting, {entry.taken}));
    rows += 1 + record.consequences.size();
    bytes += bytes_in(record);
    if (record.ending) rooms_.erase(found);
  }
  return records;
}

std::vector<RoomProgress> Backlog::progress() const {
  std::vector<RoomProgress> progress;
  progress.reserve(rooms_.size());
  for (const auto& [room, entry] : rooms_) {
    if (entry.taken.room != 0) progress.push_back(entry.taken);
  }
  return progress;
}

std::vector<RoomId> Backlog::rooms_with_gaps() const {
  std::vector<RoomId> rooms;
  for (const auto& [room, entry] : rooms_) {
    if (entry.has_gap) rooms.push_back(room);
  }
  return rooms;
}

std::vector<RoomId> Backlog::cancel_handovers() {
  std::vector<RoomId> cancelled;
  for (const RoomId room : urgent_) {
    if (rooms_.at(room).waiting.cancel_handover()) cancelled.push_back(room);
  }
  return cancelled;
}

Tick Backlog::last_tick(RoomId room) const {
  const auto found = rooms_.find(room);
  return found == rooms_.end() ? 0 : found->second.waiting.progress.tick;
}

void Backlog::forget(RoomId room) {
  const auto found = rooms_.find(room);
  if (found == rooms_.end()) return;
  bytes_ -= found->second.bytes;
  rooms_.erase(found);
  urgent_.erase(room);
}

// A room that is ending adds nothing more, and keeps its record whole.
void Backlog::drop_journals() {
  spdlog::warn("{} bytes wait for the database; dropping the journals, keeping the rewards",
               bytes_);
  for (auto& [room, entry] : rooms_) {
    const bool has_nothing_to_drop = std::exchange(entry.bytes, 0) == 0;
    if (has_nothing_to_drop || entry.waiting.ending) continue;
    entry.waiting.journal = Bytes();
    entry.waiting.checkpoints.clear();
    entry.has_gap = true;
  }
  bytes_ = 0;
}

}  // namespace troupe::store
