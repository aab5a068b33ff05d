#include "store/backlog.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "store/record_merging.hpp"
#include "store/timing.hpp"

namespace troupe::store {
namespace {

constexpr std::size_t max_rows_in_batch = 2000;
constexpr std::size_t max_bytes_in_batch = 4 << 20;

/// A room has at most one interim checkpoint waiting, so those do not count toward the limit.
std::size_t counted_bytes(const RoomRecord& record) {
  std::size_t bytes = record.journal.size();
  for (const Checkpoint& checkpoint : record.checkpoints) {
    if (!checkpoint.is_interim) bytes += checkpoint.state.size();
  }
  return bytes;
}

/// How long a room waits after one request for a checkpoint before it gets the next.
std::chrono::microseconds pause_between_saves(std::size_t state_bytes, std::size_t delta_bytes) {
  using Pause = std::chrono::microseconds;
  // Saving and compressing 25 MB a second takes about a tenth of a core.
  const Pause for_processor(state_bytes / 25);
  // Small deltas are free. Beyond that, a room writes 200 KB a second.
  constexpr std::size_t free_bytes = 16'000;
  const Pause for_database(5 * (std::max(delta_bytes, free_bytes) - free_bytes));
  return std::min<Pause>(std::max(for_processor, for_database), max_pause_between_saves);
}

std::size_t bytes_in(const RoomRecord& record) {
  std::size_t bytes = record.journal.size();
  for (const Checkpoint& checkpoint : record.checkpoints) bytes += checkpoint.state.size();
  return bytes;
}

/// An idle room reports no ticks, but its time goes on until its next work.
Tick estimate_tick(const RoomProgress& progress, Backlog::Time now) {
  const auto& [since, length, due] = progress.idle;
  if (due == 0 || now <= since) return progress.tick;
  const Tick passed = (now - since) / std::chrono::microseconds(length.microseconds());
  return std::min(progress.tick + passed, due - 1);
}

}  // namespace

void Backlog::add(RoomRecord&& record) {
  const RoomId room = record.progress.room;
  Entry& entry = rooms_[room];
  entry.is_quiet = false;
  entry.is_service |= !record.address.empty();
  if (entry.is_service && record.has_failed()) discard_unsaved_ticks(entry, record);
  if (!record.checkpoints.empty()) entry.state_bytes = record.checkpoints.back().state.size();

  // A room that ends without a checkpoint is never restored, so its last record needs none.
  const bool can_stand_alone = !record.checkpoints.empty() || record.ending;
  if (!can_stand_alone && !entry.has_gap && (record.has_requests() || entry.held)) {
    return hold(entry, std::move(record));
  }
  if (const auto held = release_held(entry)) {
    merge(*held, std::move(record));
    record = std::move(*held);
  }

  const bool had_gap = entry.has_gap;
  if (had_gap) {
    record.journal.clear();
    entry.has_gap = record.checkpoints.empty() && !record.ends_in<CloseRequest>();
    if (!record.checkpoints.empty()) {
      record.checkpoints.front().follows_gap = true;
      record.checkpoints.front().is_interim = false;
    }
  } else {
    // The checkpoint that closes a gap is not counted, or a large one would open the next gap.
    entry.bytes += counted_bytes(record);
    bytes_ += counted_bytes(record);
  }
  if (!entry.has_gap && (had_gap || record.is_urgent())) urgent_.insert(room);
  merge(entry.waiting, std::move(record));
  if (bytes_ > limit_bytes_) drop_journals();
}

void Backlog::hold(Entry& entry, RoomRecord&& record) {
  const bool is_urgent = record.is_urgent();
  entry.held_bytes += counted_bytes(record);
  bytes_ += counted_bytes(record);
  if (!entry.held) entry.held = std::make_unique<RoomRecord>();
  merge(*entry.held, std::move(record));
  if (is_urgent) request_save(entry);
  if (bytes_ > limit_bytes_) drop_journals();
}

void Backlog::request_save(Entry& entry) {
  if (!std::exchange(entry.needs_save, true)) to_save_.insert(entry.held->progress.room);
}

Backlog::SaveRequests Backlog::take_save_requests(Time now) {
  SaveRequests requests;
  for (const RoomId room : to_save_) {
    Entry& entry = rooms_.at(room);
    // Callers wait for each of a service's commits, so it may write as much as that takes.
    const std::size_t delta_bytes = entry.is_service ? 0 : entry.delta_bytes;
    const Time allowed =
        entry.last_save_request + pause_between_saves(entry.state_bytes, delta_bytes);
    if (now < allowed) {
      requests.next = std::min(requests.next, allowed);
    } else {
      entry.last_save_request = now;
      requests.rooms.push_back(room);
    }
  }
  for (const RoomId room : requests.rooms) to_save_.erase(room);
  return requests;
}

void Backlog::note_delta(RoomId room, std::size_t bytes) {
  if (const auto found = rooms_.find(room); found != rooms_.end())
    found->second.delta_bytes = bytes;
}

std::unique_ptr<RoomRecord> Backlog::release_held(Entry& entry) {
  bytes_ -= std::exchange(entry.held_bytes, 0);
  if (std::exchange(entry.needs_save, false)) to_save_.erase(entry.held->progress.room);
  return std::move(entry.held);
}

// A service that has failed goes on from its last checkpoint, so nothing that it did after that may
// be stored.
void Backlog::discard_unsaved_ticks(Entry& entry, RoomRecord& failure) {
  release_held(entry);
  const RoomId room = failure.progress.room;
  if (entry.has_gap) entry.waiting = {entry.taken};
  RoomRecord ending{.progress = entry.waiting.progress, .epoch = failure.epoch};
  ending.progress.room = room;
  ending.ending = std::move(failure.ending);
  failure = std::move(ending);
}

void Backlog::advance(const RoomProgress& progress) {
  const auto found = rooms_.find(progress.room);
  if (found == rooms_.end()) return;
  Entry& entry = found->second;
  RoomProgress& known = entry.held ? entry.held->progress : entry.waiting.progress;
  if (progress.tick > known.tick) known = progress;
}

void Backlog::make_all_due(Time now) {
  may_have_gaps_ = false;
  for (auto& [room, entry] : rooms_) {
    may_have_gaps_ |= entry.has_gap;
    if (entry.has_gap) continue;
    if (!entry.is_quiet && entry.held) request_save(entry);
    if (entry.is_quiet || entry.waiting.is_only_progress()) {
      entry.is_quiet = entry.is_quiet || !entry.held;
      entry.taken = entry.waiting.progress;
      entry.taken.tick = estimate_tick(entry.taken, now);
    } else if (!std::exchange(entry.is_due, true)) {
      due_.push_back(room);
    }
  }
}

std::vector<RoomRecord> Backlog::take() {
  std::vector<RoomRecord> records;
  for (std::size_t rows = 0, bytes = 0;
       has_due() && rows < max_rows_in_batch && bytes < max_bytes_in_batch;) {
    const bool is_urgent = !urgent_.empty();
    const RoomId room = is_urgent ? urgent_.extract(urgent_.begin()).value() : due_.front();
    if (!is_urgent) due_.pop_front();
    const auto found = rooms_.find(room);
    if (found == rooms_.end()) continue;
    Entry& entry = found->second;
    if (!is_urgent) entry.is_due = false;
    if (entry.has_gap || entry.waiting.is_only_progress()) continue;

    has_corrected_progress_ |= entry.waiting.progress.tick < entry.taken.tick;
    entry.taken = entry.waiting.progress;
    bytes_ -= std::exchange(entry.bytes, 0);
    const RoomRecord& record = records.emplace_back(std::exchange(entry.waiting, {entry.taken}));
    rows += 1 + record.weight();
    bytes += bytes_in(record);
    if (record.ending) forget(room);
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
  if (!may_have_gaps_) return rooms;
  for (const auto& [room, entry] : rooms_) {
    if (entry.has_gap) rooms.push_back(room);
  }
  return rooms;
}

std::vector<RoomId> Backlog::cancel_moves() {
  std::vector<RoomId> cancelled;
  for (const RoomId room : urgent_) {
    if (rooms_.at(room).waiting.cancel_move()) cancelled.push_back(room);
  }
  return cancelled;
}

Tick Backlog::last_tick(RoomId room) const {
  const auto found = rooms_.find(room);
  if (found == rooms_.end()) return 0;
  const Entry& entry = found->second;
  return (entry.held ? *entry.held : entry.waiting).progress.tick;
}

void Backlog::forget(RoomId room) {
  const auto found = rooms_.find(room);
  if (found == rooms_.end()) return;
  bytes_ -= found->second.bytes + found->second.held_bytes;
  rooms_.erase(found);
  urgent_.erase(room);
  to_save_.erase(room);
}

// A room that is ending will write no further checkpoint, so its record is kept whole.
void Backlog::drop_journals() {
  spdlog::warn("{} bytes wait for the database; dropping the journals, keeping the rewards",
               bytes_);
  for (auto& [room, entry] : rooms_) {
    const bool has_nothing_to_drop = std::exchange(entry.bytes, 0) + entry.held_bytes == 0;
    if (has_nothing_to_drop || entry.waiting.ending) continue;
    if (const auto held = release_held(entry)) merge(entry.waiting, std::move(*held));
    entry.waiting.journal = Bytes();
    entry.waiting.checkpoints.clear();
    entry.has_gap = may_have_gaps_ = true;
  }
  bytes_ = 0;
}

}  // namespace troupe::store
