#pragma once

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <utility>
#include <vector>

#include "combat/rates.hpp"
#include "core/id_allocator.hpp"
#include "troupe/world.hpp"
#include "world/budgets.hpp"
#include "world/event.hpp"
#include "world/objects.hpp"
#include "world/pool.hpp"

namespace troupe::world {

/// The whole state of a world: the part that extensions see, and the engine's own. The functions
/// of rules.hpp change it. It repeats World's lookups inline, with the engine's type of creature.
struct WorldImpl final : World {
  WorldImpl(content::SharedBundle bundle, const content::Blueprint& row, TickLength length,
            std::uint64_t seed)
      : World(std::move(bundle), row, length, seed) {}

  IdAllocator monster_ids;
  IdAllocator projectile_ids;
  std::uint64_t life_count = 0;  ///< How many times a creature has entered or respawned.
  MonsterBudget monster_budget;
  bool are_areas_waiting = false;      ///< The last tick could not land all players' area casts.
  std::vector<Extension*> extensions;  ///< The game's own rules: those in C++, then its script.

  Pool<CreatureImpl> creatures;
  std::vector<Corpse> corpses;     ///< In order of death.
  std::vector<PendingCast> casts;  ///< In the order accepted.
  Pool<Projectile> projectiles;
  std::vector<Handle> flying;  ///< The projectiles in flight, oldest first.

  // Few creatures have these, so they are kept here and not in every creature.
  std::map<Handle, Value> values;          ///< What set_values() gave.
  std::map<Handle, Figures> base_figures;  ///< What on_figures gave, if it changed anything.
  /// Kept only while the room has no script, in case a reload adds one.
  std::map<ObjectId, AccountCopy> accounts;

  // These indexes follow from the fields above, so they are not saved.
  boost::unordered_flat_map<ObjectId, Handle> handles;
  /// The sorted ids of the projectiles that were flying when the tick began. The allocator cannot
  /// wrap round within one tick, so it need not skip the newer ones.
  std::vector<ObjectId> flying_ids;

  // These last for one tick at most.
  AreaCastBudget area_budget;
  std::vector<Event> events;
  std::size_t events_dispatched = 0;  ///< How many of `events` the extensions have been told of.
  bool was_reloaded = false;  ///< If so, the events since the reload belong to the next tick.
  const combat::Skill* landing_skill = nullptr;  ///< The skill that is dealing damage, if any.
  /// The threat tables of the monsters that died. They are kept only for extensions.
  std::map<Handle, std::vector<ThreatEntry>> threat_at_death;
  std::vector<Amounts> payouts;  ///< The items of the `reward` events.
  std::vector<Healing> healings;
  std::vector<ExtraHp> extra_hp;

  // Scratch memory, kept so that a tick need not allocate it again.
  combat::BuffSet single_buff;
  std::vector<Handle> victims;
  std::vector<Handle> turn_order;
  grid::PathFinder path_finder;

  bool is_extended() const { return !extensions.empty(); }

  /// Returns 0 for an object that is not a creature of this room.
  Handle handle_of(ObjectId id) const {
    const auto found = handles.find(id);
    return found == handles.end() ? 0 : found->second;
  }

  /// Whether the handle belongs to a creature that is in the room now.
  bool is_in_use(Handle handle) const {
    return handle != 0 && creatures.has_slot(handle) && handle_of(creatures[handle].id) == handle;
  }

  bool is_alive(CreatureRef creature) const {
    return creature.life != 0 && creatures.has_slot(creature.handle) &&
           creatures[creature.handle].life == creature.life;
  }

  /// These return null if there is no such creature.
  CreatureImpl* at(Handle handle) { return handle == 0 ? nullptr : &creatures[handle]; }
  const CreatureImpl* at(Handle handle) const { return handle == 0 ? nullptr : &creatures[handle]; }
  CreatureImpl* find(ObjectId id) { return at(handle_of(id)); }
  const CreatureImpl* find(ObjectId id) const { return at(handle_of(id)); }
  CreatureImpl* standing_on(grid::Cell cell) { return at(occupancy.at(cell)); }
  CreatureImpl* find_alive(CreatureRef creature) {
    return is_alive(creature) ? &creatures[creature.handle] : nullptr;
  }

  /// Visits the creatures by rising id. `visit` must not add or remove any.
  template <class Visit>
  void for_each_creature(Visit visit) {
    for (const Handle handle : players) visit(creatures[handle]);
    for (const Handle handle : monsters) visit(creatures[handle]);
  }

  /// Adds an event to this tick's. Inlining lets the compiler build the event in place, because a
  /// copy from the stack would stall the processor.
  [[gnu::always_inline]] void emit(const Event& event) { events.emplace_back() = event; }

  double mana_per_tick(const Creature& creature) const {
    return combat::gain_in(1, tick_length, creature.figures.mana_regen);
  }

  double mana_of(const CreatureImpl& creature) const {
    const double regained = mana_per_tick(creature) * static_cast<double>(tick - creature.mana.at);
    return std::min<double>(creature.figures.mana, creature.mana.amount + regained);
  }
};

/// Only WorldImpl can construct a World, so these casts are always right.
inline WorldImpl& impl(World& world) {
  return static_cast<WorldImpl&>(world);
}

inline const WorldImpl& impl(const World& world) {
  return static_cast<const WorldImpl&>(world);
}

/// Returns the row of a content table, or null.
template <class Row>
const Row* row_of(const std::map<std::uint32_t, Row>& table, std::uint32_t id) {
  const auto found = table.find(id);
  return found == table.end() ? nullptr : &found->second;
}

inline combat::Position position_of(grid::Cell cell) {
  return {static_cast<double>(cell.x), static_cast<double>(cell.y)};
}

}  // namespace troupe::world
