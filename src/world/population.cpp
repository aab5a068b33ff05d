// Adding creatures to a world, finding them and removing them.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "content/limits.hpp"
#include "core/invariant.hpp"
#include "world/rules.hpp"

namespace troupe::world {
namespace {

std::vector<Handle>& list_of(WorldImpl& world, const CreatureImpl& creature) {
  return creature.is_player() ? world.players : world.monsters;
}

auto position_in_list(WorldImpl& world, const CreatureImpl& creature) {
  return std::ranges::lower_bound(list_of(world, creature), creature.id, {},
                                  [&](Handle handle) { return world.creatures[handle].id; });
}

CreatureImpl* add_creature(WorldImpl& world, CreatureImpl newcomer, grid::Cell cell) {
  if (world.creatures.is_full()) return nullptr;
  CreatureImpl& creature = world.creatures.add(std::move(newcomer));
  register_creature(world, creature);
  bring_to_life(world, creature, cell);
  world.emit({.kind = Event::Kind::enter, .who = creature.handle, .cell = cell});
  return &creature;
}

}  // namespace

void register_creature(WorldImpl& world, const CreatureImpl& creature) {
  world.handles[creature.id] = creature.handle;
  list_of(world, creature).insert(position_in_list(world, creature), creature.handle);
}

std::optional<grid::Cell> free_cell_for(World& world, const content::Spawn& spawn) {
  if (spawn.areas.empty()) return world.occupancy.nearest_free(spawn.cell);
  const auto drawn = world.occupancy.random_free(spawn.areas, world.random);
  return drawn ? drawn : world.occupancy.nearest_free(spawn.areas.front().min);
}

CreatureImpl* add_player(WorldImpl& world, ObjectId id, std::string name, Figures figures,
                         grid::Cell cell) {
  CreatureImpl player;
  player.id = id;
  player.name = std::move(name);
  player.team = smallest_team(world);
  player.figures = std::move(figures);
  return add_creature(world, std::move(player), cell);
}

CreatureImpl* add_monster(WorldImpl& world, const content::Monster& row, grid::Cell cell) {
  CreatureImpl monster;
  monster.id = world.monster_ids.allocate(
      ObjectType::monster, [&](ObjectId taken) { return world.handles.contains(taken); });
  monster.row = &row;
  monster.figures = figures_of(row);
  monster.ai.home = cell;
  return add_creature(world, std::move(monster), cell);
}

void add_monsters(WorldImpl& world, std::uint32_t group, int count) {
  const content::MonsterGroup& spec = world.layout().monsters[group];
  for (int i = 0; i < count && !world.creatures.is_full(); ++i) {
    const auto cell = free_cell_for(world, spec.spawn);
    if (!cell) return;
    add_monster(world, world.content->monsters.at(spec.monster), *cell)->ai.group = group;
  }
}

void populate(WorldImpl& world) {
  const auto& groups = world.layout().monsters;
  // Reserving the expected size spares a small room's pool from growing, which could leave half of
  // it unused.
  constexpr int small_room = 256;
  std::int64_t expected = world.blueprint->capacity;
  for (const content::MonsterGroup& group : groups) expected += group.count;
  world.creatures.reserve(std::min<std::int64_t>(expected, small_room));

  for (std::uint32_t group = 0; group < groups.size(); ++group) {
    add_monsters(world, group, groups[group].count);
  }
}

void remove(WorldImpl& world, CreatureImpl& creature) {
  check_invariant(world.is_in_use(creature.handle), "a creature is removed only once");
  if (creature.is_alive()) {
    world.occupancy.vacate(creature.cell);
  } else {
    std::erase_if(world.corpses, [&](Corpse corpse) { return corpse.handle == creature.handle; });
  }
  creature.life = 0;
  creature.state = State::dead;
  list_of(world, creature).erase(position_in_list(world, creature));
  world.handles.erase(creature.id);
  world.values.erase(creature.handle);
  world.base_figures.erase(creature.handle);
  world.accounts.erase(creature.id);
  world.creatures.release(creature.handle);
  world.emit({.kind = Event::Kind::leave, .who = creature.handle});
}

void gather_near(const WorldImpl& world, grid::Cell centre, int cells, std::vector<Handle>& found) {
  found.clear();
  // With a large area, going through the creatures is quicker than going through the cells.
  if (std::size_t{4} * cells * cells > world.handles.size()) {
    for (const auto* list : {&world.players, &world.monsters}) {
      std::ranges::copy_if(*list, std::back_inserter(found),
                           [&](Handle handle) { return world.creatures[handle].is_alive(); });
    }
    return;
  }
  for (int y = centre.y - cells; y <= centre.y + cells; ++y) {
    for (int x = centre.x - cells; x <= centre.x + cells; ++x) {
      if (const Handle handle = world.occupancy.at({x, y})) found.push_back(handle);
    }
  }
  std::ranges::sort(found, {}, [&](Handle handle) { return world.creatures[handle].id; });
}

std::int64_t work_near(const WorldImpl& world, double radius) {
  const double side = 2 * radius + 1;
  return static_cast<std::int64_t>(std::min<double>(side * side, 2.0 * world.handles.size()));
}

std::vector<Handle> creatures_near(const WorldImpl& world, grid::Cell centre, double radius) {
  constexpr double across_any_map = 4.0 * content::limits::coordinate;
  std::vector<Handle> found;
  gather_near(world, centre, static_cast<int>(std::min(radius, across_any_map) + combat::tolerance),
              found);
  const auto position = [&](Handle handle) { return position_of(world.creatures[handle].cell); };
  // During the on_rewards hook, the dying monster has no hp but is not marked as dead yet.
  std::erase_if(found, [&](Handle handle) {
    return world.creatures[handle].hp == 0 ||
           !combat::within(radius, position_of(centre), position(handle));
  });
  std::ranges::sort(found, {}, [&](Handle handle) {
    return std::pair(combat::distance_squared(position_of(centre), position(handle)),
                     world.creatures[handle].id);
  });
  return found;
}

void set_values(WorldImpl& world, const CreatureImpl& creature, Value values) {
  if (values.bytes.size() > max_values_bytes) {
    throw BadValue(fmt::format("a creature's values are over {} bytes", max_values_bytes));
  }
  if (values == values_of(world, creature)) return;
  if (values.is_nil()) {
    world.values.erase(creature.handle);
  } else {
    world.values[creature.handle] = std::move(values);
  }
  world.emit({.kind = Event::Kind::values, .who = creature.handle});
}

const Value& values_of(const WorldImpl& world, const CreatureImpl& creature) {
  static const Value none;
  const auto found = world.values.find(creature.handle);
  return found == world.values.end() ? none : found->second;
}

}  // namespace troupe::world
