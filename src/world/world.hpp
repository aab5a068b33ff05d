#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <utility>
#include <vector>

#include "combat/rates.hpp"
#include "troupe/combat.hpp"
#include "troupe/core.hpp"
#include "troupe/grid.hpp"
#include "world/effort.hpp"
#include "world/event.hpp"

namespace troupe::world {

class Extension;

/// The whole state of a world. The functions of rules.hpp change it.
struct World {
  World(content::SharedBundle bundle, const content::Blueprint& plan, TickLength length,
        std::uint64_t seed)
      : content(std::move(bundle)),
        blueprint(&plan),
        tick_length(length),
        tick_ms(length.ms),
        random{seed},
        occupancy(*plan.map) {}

  content::SharedBundle content;
  const content::Blueprint* blueprint;
  TickLength tick_length;
  int tick_ms;  ///< Rounded, at a rate such as 60 Hz.
  Tick tick = 0;
  Random random;
  IdAllocator monster_ids;
  IdAllocator projectile_ids;
  std::uint64_t lives = 0;
  Effort effort;
  bool are_areas_waiting = false;      ///< The last tick could not land all of the players' areas.
  std::vector<Extension*> extensions;  ///< The game's own rules: those in C++, then its script.

  Pool<Creature> creatures;
  std::vector<Handle> players;     ///< By rising id.
  std::vector<Handle> monsters;    ///< By rising id.
  std::vector<Corpse> corpses;     ///< In order of death.
  std::vector<PendingCast> casts;  ///< In the order accepted.
  Pool<Projectile> projectiles;
  std::vector<Handle> flying;  ///< Oldest first.

  // Only the creatures that have any are listed here, so that the others pay nothing.
  std::map<Handle, Value> values;          ///< The game's own, which clients see.
  std::map<Handle, Figures> base_figures;  ///< What on_figures gave in place of the content's.
  std::map<ObjectId, Account> accounts;  ///< While there is no script, for one that a reload adds.

  // These follow from the above.
  grid::Occupancy occupancy;
  boost::unordered_flat_map<ObjectId, Handle> handles;
  std::vector<ObjectId> flying_ids;  ///< Sorted. Those of this tick cannot come round again yet.

  // These last a tick at most.
  AreaEffort area_effort;
  std::vector<Event> events;
  std::size_t events_heard = 0;  ///< By the extensions.
  bool was_reloaded = false;     ///< The events since then belong to the tick that follows.
  const combat::Skill* landing = nullptr;        ///< The skill whose damage is being dealt, if any.
  std::map<Handle, std::vector<Foe>> last_foes;  ///< Of the monsters that died, if it is extended.
  std::vector<Amounts> payouts;
  std::vector<Healing> healings;
  std::vector<ExtraHp> extra_hp;
  combat::BuffSet single_buff;
  std::vector<Handle> victims;
  std::vector<Handle> turns;
  grid::PathFinder path_finder;

  const grid::Map& map() const { return *blueprint->map; }
  const content::WorldLayout& layout() const { return blueprint->world; }
  bool is_extended() const { return !extensions.empty(); }
  Tick ticks_in(Duration duration) const { return duration.in_ticks(tick_length); }

  /// 0 for an object that is not a creature of this room.
  Handle handle_of(ObjectId id) const {
    const auto found = handles.find(id);
    return found == handles.end() ? 0 : found->second;
  }

  /// These give null for nobody.
  Creature* find(ObjectId id) { return at(handle_of(id)); }
  Creature* standing_on(grid::Cell cell) { return at(occupancy.at(cell)); }
  Creature* at(Handle handle) { return handle == 0 ? nullptr : &creatures[handle]; }
  Creature* living(Life life) { return lasts(life) ? &creatures[life.handle] : nullptr; }

  bool lasts(Life life) const {
    return life.number != 0 && creatures.has_slot(life.handle) &&
           creatures[life.handle].life == life.number;
  }

  /// By rising id. `visit` neither adds nor removes creatures.
  template <class Visit>
  void for_each_creature(Visit visit) {
    for (const Handle handle : players) visit(creatures[handle]);
    for (const Handle handle : monsters) visit(creatures[handle]);
  }

  /// Inlined, this builds the event in its place. A copy from the stack would stall the processor.
  [[gnu::always_inline]] void announce(const Event& event) { events.emplace_back() = event; }

  double mana_per_tick(const Creature& creature) const {
    return combat::gain_in(1, tick_length, creature.figures.mana_regen);
  }

  double mana_of(const Creature& creature) const {
    const double regained = mana_per_tick(creature) * static_cast<double>(tick - creature.mana.at);
    return std::min<double>(creature.figures.mana, creature.mana.amount + regained);
  }
};

/// The row of a content table, or null.
template <class Row>
const Row* row_of(const std::map<std::uint32_t, Row>& table, std::uint32_t id) {
  const auto found = table.find(id);
  return found == table.end() ? nullptr : &found->second;
}

inline combat::Position position_of(grid::Cell cell) {
  return {static_cast<double>(cell.x), static_cast<double>(cell.y)};
}

}  // namespace troupe::world
