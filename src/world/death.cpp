// How a creature dies and respawns.

#include <algorithm>
#include <utility>

#include "core/invariant.hpp"
#include "world/monsters.hpp"

namespace troupe::world {
namespace {

// A summoned monster stays this long after its death, so that clients can show it dying.
constexpr Duration summoned_corpse_time = Duration::of_ms(1000);

std::optional<grid::Cell> respawn_cell(WorldImpl& world, CreatureImpl& creature) {
  if (creature.is_player()) return free_cell_for(world, world.layout().spawn);
  MonsterAi& ai = creature.ai;
  const auto& groups = world.layout().monsters;
  if (ai.group >= groups.size() || !groups[ai.group].respawn_anew) {
    return world.occupancy.nearest_free(ai.home);
  }
  const auto cell = free_cell_for(world, groups[ai.group].spawn);
  ai.home = cell.value_or(ai.home);
  return cell;
}

// Returns false if the map is full.
bool respawn(WorldImpl& world, CreatureImpl& creature) {
  const auto cell = respawn_cell(world, creature);
  if (!cell) return false;
  bring_to_life(world, creature, *cell);
  world.emit(
      {.kind = Event::Kind::respawn, .who = creature.handle, .cell = *cell, .hp = creature.hp});
  if (creature.is_player()) protect(world, creature);
  return true;
}

}  // namespace

void die(WorldImpl& world, CreatureImpl& creature, ObjectId killer) {
  check_invariant(creature.is_alive(), "only a living creature dies");
  world.occupancy.vacate(creature.cell);
  world.emit({.kind = Event::Kind::die, .who = creature.handle, .other = killer});
  if (!creature.is_player()) {
    share_rewards(world, creature, killer);
    if (world.is_extended()) world.threat_at_death[creature.handle] = creature.ai.threat_table;
  }
  mark_dead(world, creature);
}

void bring_to_life(WorldImpl& world, CreatureImpl& creature, grid::Cell cell) {
  check_invariant(world.occupancy.at(cell) == 0, "a life begins on a cell where nobody stands");
  world.occupancy.occupy(cell, creature.handle);
  creature.life = ++world.life_count;
  creature.cell = cell;
  creature.facing = grid::Direction::down;
  creature.state = State::idle;
  creature.hp = creature.figures.hp;
  if (creature.mana.amount < creature.figures.mana) {
    creature.mana = {static_cast<double>(creature.figures.mana), world.tick};
    world.emit({.kind = Event::Kind::mana, .who = creature.handle});
  }
  creature.step_timer = {};
}

void mark_dead(WorldImpl& world, CreatureImpl& creature) {
  creature.life = 0;
  creature.hp = 0;
  creature.state = State::dead;
  creature.buffs.active.clear();
  creature.waiting_moves.clear();
  creature.casts_pending = 0;
  creature.protected_until = 0;
  creature.in_combat_until = 0;
  MonsterAi& ai = creature.ai;
  ai.threat_table.clear();  // Its allocation is used again in the next life.
  ai = {.group = ai.group, .home = ai.home, .threat_table = std::move(ai.threat_table)};
  Duration wait = creature.is_player() ? world.layout().respawn : creature.row->respawn;
  if (creature.is_summoned) wait = summoned_corpse_time;
  world.corpses.push_back({creature.handle, world.tick + world.ticks_in(wait)});
}

bool revive(WorldImpl& world, const CreatureImpl& creature) {
  const auto corpse = std::ranges::find(world.corpses, creature.handle, &Corpse::handle);
  if (corpse == world.corpses.end() || creature.is_summoned) return false;
  corpse->respawn_at = world.tick;
  return true;
}

void respawn_due(WorldImpl& world) {
  std::vector<Handle> summoned;
  bool has_space = true;
  std::erase_if(world.corpses, [&](Corpse corpse) {
    if (corpse.respawn_at > world.tick) return false;
    CreatureImpl& creature = world.creatures[corpse.handle];
    if (creature.is_summoned) {
      summoned.push_back(corpse.handle);
      return true;
    }
    has_space = has_space && respawn(world, creature);
    return has_space;
  });
  for (const Handle handle : summoned) remove(world, world.creatures[handle]);
}

}  // namespace troupe::world
