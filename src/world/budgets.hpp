#pragma once

#include <cstdint>

#include "troupe/core.hpp"

namespace troupe::world {

/// Limits the work that monsters do in one tick, so that no content can hang a room. The unit is
/// one cell or creature checked. When the budget runs out, the remaining monsters act in the next
/// tick. Ten thousand monsters with the default stats stay well within it.
struct MonsterBudget {
  static constexpr std::int64_t per_tick = 16'000'000;
  /// Hitting a creature is as much work as checking this many cells.
  static constexpr std::int64_t per_victim = 64;

  std::int64_t spent = 0;
  ObjectId resume_at{};  ///< The first monster that had to wait in the last tick.

  bool is_used_up() const { return spent >= per_tick; }

  /// Work that players' hits cause may use only the first half, so that monsters still get turns.
  bool has_spare() const { return spent < per_tick / 2; }
};

/// Limits the work of players' area casts in one tick, and with it the size of that tick's frames.
struct AreaCastBudget {
  static constexpr std::int64_t max_hits = 4096;
  static constexpr std::int64_t max_checks = 250'000;

  std::int64_t hits = 0;
  std::int64_t checks = 0;  ///< Of cells and of creatures.

  bool is_used_up() const { return hits >= max_hits || checks >= max_checks; }
};

}  // namespace troupe::world
