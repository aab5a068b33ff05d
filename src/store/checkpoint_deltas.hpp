#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <unordered_map>

#include "store/record.hpp"

struct ZSTD_CCtx_s;

namespace troupe::store {

/// Shrinks the interim checkpoints of one node's rooms. A busy room writes several a second, and
/// most of its state is the same in all of them. So a large one is stored as a delta: the
/// difference from its base, which is the room's last checkpoint that is not interim.
class CheckpointDeltas {
 public:
  /// A checkpoint below this size is stored whole, and no base is kept for it.
  static constexpr std::size_t min_state_bytes = 2048;

  CheckpointDeltas();

  /// Call it once for each record, in the order in which the records are stored. It turns large
  /// interim checkpoints into deltas. One for which no base is known here becomes the base, and so
  /// is no longer interim.
  void encode(RoomRecord& record);

  /// Drops the base of a room that has left this node.
  void forget(RoomId room) { bases_.erase(room); }

 private:
  struct Base {
    Tick tick = 0;
    Bytes state;
  };

  void encode(RoomId room, Checkpoint& checkpoint);
  std::optional<Bytes> make_delta(const Bytes& base, const Bytes& state);

  std::shared_ptr<ZSTD_CCtx_s> compressor_;
  std::unordered_map<RoomId, Base> bases_;  ///< Only of rooms that have needed one.
};

/// The state that a delta stands for. None if the delta is damaged or was made from another base.
std::optional<Bytes> apply_delta(const Bytes& base, const Bytes& delta);

}  // namespace troupe::store
