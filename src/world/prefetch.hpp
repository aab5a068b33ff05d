#pragma once

#include <span>

#include "world/world.hpp"

/// The creatures of a crowded room do not stay in the processor's cache from one tick to the next,
/// and waiting for each one's memory takes longer than running its rules. These functions ask the
/// processor to load many at once, and change nothing else. They must be inlined, because GCC drops
/// a call to a function that only prefetches.
namespace troupe::world {

[[gnu::always_inline]] inline void prefetch(const CreatureImpl& creature) {
  constexpr std::size_t cache_line = 64;
  const auto* bytes = reinterpret_cast<const char*>(&creature);
  for (std::size_t offset = 0; offset < sizeof creature; offset += cache_line) {
    __builtin_prefetch(bytes + offset);
  }
}

/// Loads what a move or a cast of each of these players will read.
[[gnu::always_inline]] inline void prefetch_for_inputs(const WorldImpl& world,
                                                       std::span<const ObjectId> players) {
  for (const ObjectId id : players) prefetch(world.creatures[world.handle_of(id)]);
  for (const ObjectId id : players) {
    const CreatureImpl& player = world.creatures[world.handle_of(id)];
    __builtin_prefetch(player.buffs.active.data());
    __builtin_prefetch(player.figures.skills.data());
  }
}

/// Loads ahead of a loop over `list` that reads each creature's buffs and has reached `index`.
[[gnu::always_inline]] inline void prefetch_buffs_ahead(const WorldImpl& world,
                                                        std::span<const Handle> list,
                                                        std::size_t index) {
  constexpr std::size_t lead = 24;
  if (index + 2 * lead >= list.size()) return;
  const CreatureImpl& far = world.creatures[list[index + 2 * lead]];
  __builtin_prefetch(&far.protected_until);
  __builtin_prefetch(&far.buffs);
  if (const auto& buffs = world.creatures[list[index + lead]].buffs.active; !buffs.empty()) {
    __builtin_prefetch(static_cast<const void*>(&buffs.front().row));
    __builtin_prefetch(&buffs.front().overrun_us);
  }
}

}  // namespace troupe::world
