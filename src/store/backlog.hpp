#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <set>
#include <vector>

#include "store/record.hpp"

namespace troupe::store {

/// What a node's rooms have done since its last commit, as one record for each room.
/// Past its limit it drops the journals. Each room's consequences then wait for its next
/// checkpoint.
class Backlog {
 public:
  explicit Backlog(std::size_t limit_bytes) : limit_bytes_(limit_bytes) {}

  void add(Record&& record);

  /// For a tick with nothing to store. It may come late, after the room's last record.
  void advance(const RoomProgress& progress);

  /// Removes and returns the records that can be stored: all, or those that someone waits for.
  std::vector<Record> take_all();
  std::vector<Record> take_shared();

  /// The tick that each running room's taken records reach.
  std::vector<RoomProgress> progress() const;

  /// Calls off the handovers that are waiting, and returns their rooms.
  std::vector<RoomId> cancel_handovers();

  std::size_t bytes() const { return bytes_; }
  void clear() { *this = Backlog(limit_bytes_); }

 private:
  struct Entry {
    Record waiting;
    RoomProgress taken;
    bool has_gap = false;
  };

  void take(RoomId room, std::vector<Record>& records);
  void drop_journals();

  std::size_t limit_bytes_;
  std::size_t bytes_ = 0;
  boost::unordered_flat_map<RoomId, Entry> rooms_;
  std::set<RoomId> shared_;
};

}  // namespace troupe::store
