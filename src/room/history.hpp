#pragma once

#include <functional>
#include <vector>

#include "room/journal.hpp"
#include "room/machine.hpp"

namespace troupe::room {

/// A room's stored past.
struct History {
  struct Mark {
    Bytes checkpoint;
    bool follows_gap = false;  ///< The journal does not lead to it.
  };

  RoomId room = 0;
  Tick last_tick = 0;
  std::vector<Mark> checkpoints;  ///< Oldest first.
  Bytes journal;
  std::vector<Bytes> contents;  ///< The archive of each content that the checkpoints name.
};

Bytes encode_history(const History& history);

/// Throws an error that says why, if the bytes are not a history that this release reads.
History decode_history(ByteSpan bytes);

/// The room at `tick`, from its last checkpoint, that one's content and the journal. Under other
/// rules than wrote them, it is the checkpoint alone. The effects of the replay go nowhere.
/// Machine::restore() explains `spare_key`.
Machine recover(ByteSpan checkpoint, ByteSpan journal, Tick tick, const Registry& kinds,
                const content::SharedBundle& content, const Random::Key& spare_key = {});

/// A stored checkpoint beside the state that the replay reached at its tick.
struct Comparison {
  Tick tick = 0;
  std::string stored_hash;
  std::string replayed_hash;
};

struct ReplayObserver {
  std::function<void(Machine&)> after_tick;
  std::function<void(const Comparison&)> compared;

  /// Gets each stored state that other rules wrote, and its hash. No tick after it is played.
  std::function<void(Machine&, const std::string& hash)> under_other_rules;

  /// Gets what went into each tick and what came out, right before `after_tick`.
  std::function<void(const Machine&, std::span<const Input>, const TickOutcome&)> stepped;
};

/// Replays from the oldest checkpoint that these rules can go on from, and returns the last state.
/// If other rules wrote the last checkpoint, that is the last state. What the room's code throws is
/// passed on.
Machine replay(const History& history, const Registry& kinds, const ReplayObserver& observer);

}  // namespace troupe::room
