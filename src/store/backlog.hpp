#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <chrono>
#include <deque>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "store/record.hpp"

namespace troupe::store {

/// What a node's rooms have done and the database does not have yet, as one record for each room.
///
/// The database acts on a room's requests, such as rewards and mail, only together with a
/// checkpoint that comes after them. A room that cannot replay its journal starts from its last
/// checkpoint, and so it never repeats a request. The backlog therefore holds back a record with
/// requests, and all that follow it. When they are due it asks the room for a checkpoint, so the
/// room saves once for each commit and not for each tick.
///
/// Past its limit the backlog drops the journals, which leaves a gap in each room's history. The
/// room's consequences are kept, and wait for its next checkpoint.
class Backlog {
 public:
  using Time = std::chrono::steady_clock::time_point;

  explicit Backlog(std::size_t limit_bytes) : limit_bytes_(limit_bytes) {}

  void add(RoomRecord&& record);

  /// Notes a tick that has nothing to store. It may arrive after a later record of the room.
  void advance(const RoomProgress& progress);

  /// An urgent record is due at once. This makes all others due as well, and brings the progress of
  /// idle rooms up to `now`.
  void make_all_due(Time now = {});
  bool has_due() const { return !urgent_.empty() || !due_.empty(); }

  /// Removes and returns due records, the urgent first, until they fill one transaction. A record
  /// is never split, so the last one can go over the size.
  std::vector<RoomRecord> take();

  /// How far each running room has come in the records that were taken.
  std::vector<RoomProgress> progress() const;

  /// Whether take() has given a record that ends before the tick that progress() had estimated for
  /// its idle room. The progress must then be stored with that record, or a takeover would run
  /// ticks that the room never had. It is true only once for each such record.
  bool take_progress_correction() { return std::exchange(has_corrected_progress_, false); }

  struct SaveRequests {
    std::vector<RoomId> rooms;  ///< To be asked for a checkpoint now.
    Time next = Time::max();    ///< When to call again for those that had to wait.
  };

  /// The rooms whose held records are due. Each is named once, until its checkpoint has come. The
  /// larger a room's state and its deltas are, the longer it waits between two requests, up to a
  /// second. That bounds what saving costs the node and the database.
  SaveRequests take_save_requests(Time now);

  /// Notes the size to which the room's last interim checkpoint was shrunk.
  void note_delta(RoomId room, std::size_t bytes);

  /// The rooms that can store nothing until they write a checkpoint.
  std::vector<RoomId> rooms_with_gaps() const;

  /// Cancels the moves that are waiting, and returns their rooms.
  std::vector<RoomId> cancel_moves();

  /// The room's last tick that is known here, or 0.
  Tick last_tick(RoomId room) const;

  /// Drops all that is known of a room that has ended.
  void forget(RoomId room);

  /// The bytes that count toward the limit.
  std::size_t bytes() const { return bytes_; }

 private:
  /// Each periodic commit goes through all entries, so the fields that it reads of a quiet room
  /// come first.
  struct Entry {
    RoomProgress taken;     ///< How far the records reach that take() has given.
    bool is_quiet = false;  ///< It had nothing to store at the last periodic commit, or since.
    bool has_gap = false;
    bool is_due = false;  ///< It is in `due_`.
    bool is_service = false;
    bool needs_save = false;           ///< Its held record is due.
    RoomRecord waiting;                ///< What take() may give.
    std::unique_ptr<RoomRecord> held;  ///< What follows `waiting`, and needs a checkpoint first.
    std::size_t bytes = 0;             ///< Of `waiting`.
    std::size_t held_bytes = 0;
    std::size_t state_bytes = 0;  ///< Of its last checkpoint.
    std::size_t delta_bytes = 0;  ///< Of its last delta.
    Time last_save_request;
  };

  void hold(Entry& entry, RoomRecord&& record);
  void request_save(Entry& entry);
  std::unique_ptr<RoomRecord> release_held(Entry& entry);
  void discard_unsaved_ticks(Entry& entry, RoomRecord& failure);
  void drop_journals();

  std::size_t limit_bytes_;
  std::size_t bytes_ = 0;
  bool has_corrected_progress_ = false;
  bool may_have_gaps_ = false;
  boost::unordered_flat_map<RoomId, Entry> rooms_;
  std::set<RoomId> urgent_;
  std::deque<RoomId> due_;
  std::set<RoomId> to_save_;  ///< Those that need a save, and have not been asked for it yet.
};

}  // namespace troupe::store
