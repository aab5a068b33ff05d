#pragma once

#include <functional>
#include <vector>

#include "room/journal.hpp"
#include "room/machine.hpp"

namespace troupe::room {

/// A room's recent past, with all that is needed to replay it. `troupe replay` reads it from a
/// file.
struct History {
  struct Entry {
    Bytes checkpoint;
    bool follows_gap = false;  ///< Some of the ticks before it are missing from the journal.
  };

  RoomId room = 0;
  Tick last_tick = 0;
  std::vector<Entry> checkpoints;  ///< Oldest first.
  Bytes journal;
  std::vector<Bytes> contents;  ///< The archive of each content that the checkpoints name.
};

Bytes encode_history(const History& history);

/// Throws an error that says why, if the bytes are not a history that this release reads.
History decode_history(ByteSpan bytes);

/// Rebuilds the room at `tick` from a checkpoint, that checkpoint's content and the journal after
/// it. The effects of the replayed ticks are discarded. If another version of the rules wrote the
/// checkpoint, the journal is not replayed. Machine::restore() explains `fallback_key`.
Machine recover(ByteSpan checkpoint, ByteSpan journal, Tick tick, const Registry& kinds,
                const content::SharedBundle& content, const Random::Key& fallback_key = {});

/// The hash of a stored checkpoint, and the hash of the state that the replay reached at its tick.
struct Comparison {
  Tick tick = 0;
  std::string stored_hash;
  std::string replayed_hash;
};

/// What replay() calls as it goes. Each function may be empty.
struct ReplayObserver {
  std::function<void(Machine&)> after_tick;
  std::function<void(const Comparison&)> compared;

  /// Called with each checkpoint that another version of the rules wrote, and its hash. The ticks
  /// after such a checkpoint are not replayed.
  std::function<void(Machine&, const std::string& hash)> under_other_rules;

  /// Called with each tick's inputs and outcome, right before `after_tick`.
  std::function<void(const Machine&, std::span<const Input>, const TickOutcome&)> stepped;
};

/// Replays the history from its oldest checkpoint that these rules can continue from, and returns
/// the last state. If other rules wrote the last checkpoint, that checkpoint is the last state. An
/// exception from the room's code is passed on.
Machine replay(const History& history, const Registry& kinds, const ReplayObserver& observer);

}  // namespace troupe::room
