#include "store/backlog.hpp"

#include <spdlog/spdlog.h>

#include <utility>

namespace troupe::store {
namespace {

std::size_t bytes_in(const Record& record) {
  std::size_t bytes = record.journal.size();
  for (const Checkpoint& checkpoint : record.checkpoints) bytes += checkpoint.state.size();
  return bytes;
}

template <class Item>
void move_onto(std::vector<Item>& to, std::vector<Item>& from) {
  to.insert(to.end(), std::move_iterator(from.begin()), std::move_iterator(from.end()));
}

}  // namespace

void Backlog::add(Record&& record) {
  const RoomId room = record.progress.room;
  Entry& entry = rooms_[room];
  if (entry.has_gap) {
    record.journal.clear();
    entry.has_gap = record.checkpoints.empty() && !std::holds_alternative<Closing>(record.ending);
    if (!record.checkpoints.empty()) record.checkpoints.front().follows_gap = true;
  }
  bytes_ += bytes_in(record);
  if (record.is_shared()) shared_.insert(room);

  Record& waiting = entry.waiting;
  waiting.progress = record.progress;
  waiting.epoch = record.epoch;
  move_onto(waiting.journal, record.journal);
  move_onto(waiting.checkpoints, record.checkpoints);
  move_onto(waiting.consequences, record.consequences);
  waiting.opened_with_state_version =
      std::max(waiting.opened_with_state_version, record.opened_with_state_version);
  waiting.is_proven |= record.is_proven;
  waiting.ending = std::move(record.ending);
  if (bytes_ > limit_bytes_) drop_journals();
}

void Backlog::advance(const RoomProgress& progress) {
  const auto found = rooms_.find(progress.room);
  if (found == rooms_.end()) return;
  RoomProgress& known = found->second.waiting.progress;
  if (progress.tick > known.tick) known = progress;
}

std::vector<Record> Backlog::take_all() {
  std::vector<RoomId> rooms;
  rooms.reserve(rooms_.size());
  for (const auto& [room, entry] : rooms_) rooms.push_back(room);
  std::vector<Record> records;
  for (const RoomId room : rooms) take(room, records);
  return records;
}

std::vector<Record> Backlog::take_shared() {
  std::vector<Record> records;
  for (const RoomId room : std::set(shared_)) take(room, records);
  return records;
}

void Backlog::take(RoomId room, std::vector<Record>& records) {
  Entry& entry = rooms_.at(room);
  if (entry.has_gap) return;
  entry.taken = entry.waiting.progress;
  const std::size_t bytes = bytes_in(entry.waiting);
  if (shared_.erase(room) == 0 && bytes == 0) return;

  bytes_ -= bytes;
  records.push_back(std::exchange(entry.waiting, {entry.taken}));
  if (records.back().ending.index() != 0) rooms_.erase(room);
}

std::vector<RoomProgress> Backlog::progress() const {
  std::vector<RoomProgress> progress;
  progress.reserve(rooms_.size());
  for (const auto& [room, entry] : rooms_) {
    if (entry.taken.room != 0) progress.push_back(entry.taken);
  }
  return progress;
}

std::vector<RoomId> Backlog::cancel_handovers() {
  std::vector<RoomId> cancelled;
  for (const RoomId room : shared_) {
    if (rooms_.at(room).waiting.cancel_handover()) cancelled.push_back(room);
  }
  return cancelled;
}

void Backlog::drop_journals() {
  spdlog::warn("{} bytes wait for the store; dropping the journals, keeping the rewards", bytes_);
  for (auto& [room, entry] : rooms_) {
    if (entry.waiting.ending.index() != 0) continue;
    bytes_ -= bytes_in(entry.waiting);
    entry.waiting.journal = Bytes();
    entry.waiting.checkpoints.clear();
    entry.has_gap = true;
  }
}

}  // namespace troupe::store
