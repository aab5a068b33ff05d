#include "store/backlog.hpp"

#include <spdlog/spdlog.h>

#include <utility>

namespace troupe::store {
namespace {

// The size of one transaction.
constexpr std::size_t most_rows = 2000;
constexpr std::size_t most_bytes = 4 << 20;

std::size_t bytes_in(const RoomRecord& record) {
  std::size_t bytes = record.journal.size();
  for (const Checkpoint& checkpoint : record.checkpoints) bytes += checkpoint.state.size();
  return bytes;
}

template <class Item>
void move_onto(std::vector<Item>& to, std::vector<Item>& from) {
  to.insert(to.end(), std::move_iterator(from.begin()), std::move_iterator(from.end()));
}

void merge_checkpoints(std::vector<Checkpoint>& earlier, std::vector<Checkpoint>& later) {
  if (!earlier.empty() && !later.empty()) {
    // A tick has one checkpoint.
    if (earlier.back().tick == later.front().tick) {
      later.front().follows_gap |= earlier.back().follows_gap;
      later.front().is_interim &= earlier.back().is_interim;
      later.front().keep_from = std::max(later.front().keep_from, earlier.back().keep_from);
      earlier.pop_back();
    } else if (earlier.back().is_interim) {
      earlier.pop_back();
    }
  }
  move_onto(earlier, later);
}

// Both are stored together, so a player's later data can take the place of its earlier data.
void merge_consequences(std::vector<room::Consequence>& earlier,
                        std::vector<room::Consequence>& later) {
  const auto is_data = [](const room::Consequence& each) {
    return std::holds_alternative<room::DataChange>(each);
  };
  if (std::ranges::none_of(later, is_data)) return move_onto(earlier, later);

  std::map<std::pair<std::string, std::int64_t>, std::size_t> places;
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    if (const auto* change = std::get_if<room::DataChange>(&earlier[i])) {
      places[{change->who.account, change->who.visit}] = i;
    }
  }
  for (room::Consequence& consequence : later) {
    std::size_t place = earlier.size();
    if (const auto* change = std::get_if<room::DataChange>(&consequence)) {
      place = places.try_emplace({change->who.account, change->who.visit}, place).first->second;
    }
    (place == earlier.size() ? earlier.emplace_back() : earlier[place]) = std::move(consequence);
  }
}

void merge(RoomRecord& earlier, RoomRecord&& later) {
  earlier.progress = later.progress;
  earlier.epoch = later.epoch;
  if (!later.address.empty()) earlier.address = std::move(later.address);
  move_onto(earlier.journal, later.journal);
  merge_checkpoints(earlier.checkpoints, later.checkpoints);
  merge_consequences(earlier.consequences, later.consequences);
  move_onto(earlier.commands, later.commands);
  move_onto(earlier.taken, later.taken);
  move_onto(earlier.unread_mail, later.unread_mail);
  earlier.accounts_to_refresh.merge(later.accounts_to_refresh);
  earlier.accounts_with_replaced_data.merge(later.accounts_with_replaced_data);
  earlier.has_requested_checkpoint |= later.has_requested_checkpoint;
  earlier.opened_with_state_version =
      std::max(earlier.opened_with_state_version, later.opened_with_state_version);
  earlier.is_rewound |= later.is_rewound;
  earlier.has_run_stably |= later.has_run_stably;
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

void Backlog::add(RoomRecord&& record) {
  const RoomId room = record.progress.room;
  Entry& entry = rooms_[room];
  entry.is_quiet = false;
  entry.is_service |= !record.address.empty();
  if (entry.is_service && record.has_failed()) undo_unsaved(entry, record);
  const bool is_complete = !record.checkpoints.empty() || record.ending;
  if (!is_complete && !entry.has_gap && (record.has_requests() || entry.held)) {
    return hold(entry, std::move(record));
  }
  if (const auto held = release(entry)) {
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
    entry.bytes += bytes_in(record);
    bytes_ += bytes_in(record);
  }
  if (!entry.has_gap && (had_gap || record.is_urgent())) urgent_.insert(room);
  merge(entry.waiting, std::move(record));
  if (bytes_ > limit_bytes_) drop_journals();
}

void Backlog::hold(Entry& entry, RoomRecord&& record) {
  const bool is_urgent = record.is_urgent();
  entry.held_bytes += bytes_in(record);
  bytes_ += bytes_in(record);
  if (!entry.held) entry.held = std::make_unique<RoomRecord>();
  merge(*entry.held, std::move(record));
  if (is_urgent) ask_to_save(entry);
  if (bytes_ > limit_bytes_) drop_journals();
}

void Backlog::ask_to_save(Entry& entry) {
  if (!std::exchange(entry.is_asked_to_save, true)) to_save_.push_back(entry.held->progress.room);
}

std::unique_ptr<RoomRecord> Backlog::release(Entry& entry) {
  bytes_ -= std::exchange(entry.held_bytes, 0);
  entry.is_asked_to_save = false;
  return std::move(entry.held);
}

// A service goes on from its last checkpoint, so nothing that it did after that may be stored.
void Backlog::undo_unsaved(Entry& entry, RoomRecord& failure) {
  release(entry);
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

void Backlog::make_all_due(std::chrono::steady_clock::time_point now) {
  may_have_gaps_ = false;
  for (auto& [room, entry] : rooms_) {
    may_have_gaps_ |= entry.has_gap;
    if (entry.has_gap) continue;
    if (!entry.is_quiet && entry.held) ask_to_save(entry);
    if (entry.is_quiet || entry.waiting.is_only_progress()) {
      entry.is_quiet = entry.is_quiet || !entry.held;
      entry.taken = entry.waiting.progress;
      entry.taken.tick = tick_at(entry.taken, now);
    } else if (!std::exchange(entry.is_due, true)) {
      due_.push_back(room);
    }
  }
}

std::vector<RoomRecord> Backlog::take() {
  std::vector<RoomRecord> records;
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
    const RoomRecord& record = records.emplace_back(std::exchange(entry.waiting, {entry.taken}));
    rows += 1 + record.weight();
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
  if (!may_have_gaps_) return rooms;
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
  bytes_ -= found->second.bytes + found->second.held_bytes;
  rooms_.erase(found);
  urgent_.erase(room);
}

// A room that is ending adds nothing more, and keeps its record whole.
void Backlog::drop_journals() {
  spdlog::warn("{} bytes wait for the database; dropping the journals, keeping the rewards",
               bytes_);
  for (auto& [room, entry] : rooms_) {
    const bool has_nothing_to_drop = std::exchange(entry.bytes, 0) + entry.held_bytes == 0;
    if (has_nothing_to_drop || entry.waiting.ending) continue;
    if (const auto held = release(entry)) merge(entry.waiting, std::move(*held));
    entry.waiting.journal = Bytes();
    entry.waiting.checkpoints.clear();
    entry.has_gap = may_have_gaps_ = true;
  }
  bytes_ = 0;
}

}  // namespace troupe::store
