#pragma once

#include <algorithm>
#include <chrono>

namespace troupe::store {

/// The lease, and every timeout that follows from it. All are measured on a node's own monotonic
/// clock. The times in brackets are those of the default lease.
struct Timing {
  using Span = std::chrono::milliseconds;

  /// A node whose lease counter stands still for this long is dead.
  Span lease{3000};

  /// How often a node raises its lease counter and reads the others' (100 ms). A long lease does
  /// not slow this, because a killed process is found by its missed heartbeats.
  Span heartbeat_interval() const { return std::min(lease / 30, Span(100)); }

  /// A node whose port refuses connections is dead once its counter has stood still for this long
  /// (250 ms).
  Span silence_after_refusal() const { return heartbeat_interval() * 5 / 2; }

  /// A node without a heartbeat for this long is late, and gets no new rooms (1 s). A node whose
  /// own heartbeats were this far apart starts its watch of the others anew.
  Span late_after() const { return lease / 3; }

  /// The longest wait for another transaction's lock (1 s). The transaction is then tried again.
  Span lock_wait() const { return lease / 3; }

  /// A database that does not answer for this long counts as unavailable (2.5 s).
  Span database_silence() const { return lease * 5 / 6; }

  /// A link that carries nothing for this long is closed (5 s).
  Span link_silence() const { return lease + Span(2000); }

  /// How long a seat is held for a player who has not entered (5 s). It outlasts a takeover.
  Span reservation() const { return lease + Span(2000); }

  /// How long a seat is held if its room has lost its node (30 s). The room's players may have lost
  /// their gateways too.
  Span long_reservation() const { return lease + Span(27'000); }

  /// How long a session looks for its room before it sends its client to another node (7 s).
  Span room_search() const { return lease + Span(4000); }

  /// A node ends itself when one room's code has run for this long without returning (6 s).
  Span stuck_room() const { return lease * 2; }
};

/// How often a node commits what its rooms have done, unless something is urgent.
inline constexpr std::chrono::milliseconds commit_interval{200};

/// The longest time that a large room waits between two of the checkpoints that its requests need.
/// Its ticks are not stored meanwhile, so a crash undoes them. See Backlog.
inline constexpr std::chrono::milliseconds max_pause_between_saves{1000};

}  // namespace troupe::store
