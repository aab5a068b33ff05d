#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "store/record.hpp"

namespace troupe::store {

/// What a node's rooms have done since it was last taken to be stored, as one record for each room.
/// Past its limit it drops the journals. Each room's consequences then wait for its next
/// checkpoint.
///
/// A record that needs a checkpoint is held back, with all that follow it. The room is asked for
/// one only when they are due, so it saves once for each commit and not for each tick.
class Backlog {
 public:
  explicit Backlog(std::size_t limit_bytes) : limit_bytes_(limit_bytes) {}

  void add(RoomRecord&& record);

  /// For a tick with nothing to store. It may come late, after the room's last record.
  void advance(const RoomProgress& progress);

  /// An urgent record is due at once. This makes all others due as well, and brings the progress of
  /// idle rooms up to `now`.
  void make_all_due(std::chrono::steady_clock::time_point now = {});
  bool has_due() const { return !urgent_.empty() || !due_.empty(); }

  /// Removes and returns due records, the urgent first, until they fill one transaction. A record
  /// is never split, so the last one can go over.
  std::vector<RoomRecord> take();

  /// The tick that each running room's taken records reach.
  std::vector<RoomProgress> progress() const;

  /// True once after take() gave a record from before the tick that its idle room was thought to be
  /// at. The progress must be stored with it, or a takeover would run ticks that the room never
  /// had.
  bool take_setback() { return std::exchange(has_setback_, false); }

  /// The rooms whose held records are due. Each is named once, until its checkpoint has come.
  std::vector<RoomId> take_rooms_to_save() { return std::exchange(to_save_, {}); }

  /// The rooms that can store nothing until they write a checkpoint.
  std::vector<RoomId> rooms_with_gaps() const;

  /// Calls off the handovers that are waiting, and returns their rooms.
  std::vector<RoomId> cancel_handovers();

  /// The room's last tick that is known here, or 0.
  Tick last_tick(RoomId room) const;

  /// For a room that has ended.
  void forget(RoomId room);

  std::size_t bytes() const { return bytes_; }

 private:
  /// Each periodic commit goes through all entries, so what it reads of a quiet one comes first.
  struct Entry {
    RoomProgress taken;
    bool is_quiet = false;  ///< It had only progress at the last such commit, and no record since.
    bool has_gap = false;
    bool is_due = false;
    bool is_service = false;
    bool is_asked_to_save = false;
    RoomRecord waiting;
    std::unique_ptr<RoomRecord> held;  ///< It follows `waiting`, and needs a checkpoint.
    std::size_t bytes = 0;             ///< Those of `waiting` that count toward the limit.
    std::size_t held_bytes = 0;
  };

  void hold(Entry& entry, RoomRecord&& record);
  void ask_to_save(Entry& entry);
  std::unique_ptr<RoomRecord> release(Entry& entry);
  void undo_unsaved(Entry& entry, RoomRecord& failure);
  void drop_journals();

  std::size_t limit_bytes_;
  std::size_t bytes_ = 0;
  bool has_setback_ = false;
  bool may_have_gaps_ = false;
  boost::unordered_flat_map<RoomId, Entry> rooms_;
  std::set<RoomId> urgent_;
  std::deque<RoomId> due_;
  std::vector<RoomId> to_save_;
};

}  // namespace troupe::store
