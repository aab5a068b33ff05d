#pragma once

#include <cstdint>

#include "troupe/core.hpp"

namespace troupe::world {

/// Bounds the work that monsters do in a tick, counted in cells or creatures looked at, so that no
/// content can hang a room. When it runs out, the remaining monsters go first in the next tick.
/// Ten thousand monsters with the default figures stay well within it.
struct Effort {
  static constexpr std::int64_t per_tick = 16'000'000;
  /// Hitting a creature is as much work as looking at this many cells.
  static constexpr std::int64_t per_victim = 64;

  std::int64_t spent = 0;
  ObjectId resume_at{};  ///< The first monster that had to wait in the last tick.

  bool is_used_up() const { return spent >= per_tick; }
  /// Work that players' blows cause stops at half, so that the monsters still get their turns.
  bool has_spare() const { return spent < per_tick / 2; }
};

/// Bounds the work of players' area casts in a tick, and with it the size of that tick's frames.
struct AreaEffort {
  static constexpr std::int64_t most_hits = 4096;
  static constexpr std::int64_t most_looks = 250'000;

  std::int64_t hits = 0;
  std::int64_t looks = 0;  ///< At cells and at creatures.

  bool is_used_up() const { return hits >= most_hits || looks >= most_looks; }
};

}  // namespace troupe::world
