#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "content/limits.hpp"
#include "world/rules.hpp"

namespace troupe::world {
namespace {

std::vector<Handle>& roster_of(World& world, const Creature& creature) {
  return creature.is_player() ? world.players : world.monsters;
}

auto place_in_roster(World& world, const Creature& creature) {
  return std::ranges::lower_bound(roster_of(world, creature), creature.id, {},
                                  [&](Handle handle) { return world.creatures[handle].id; });
}

Creature* add_creature(World& world, Creature newcomer, grid::Cell cell) {
  if (world.creatures.is_full()) return nullptr;
  Creature& creature = world.creatures.add(std::move(newcomer));
  enlist(world, creature);
  bring_to_life(world, creature, cell);
  world.announce({.kind = Event::Kind::enter, .who = creature.handle, .cell = cell});
  return &creature;
}

}  // namespace

void enlist(World& world, const Creature& creature) {
  world.handles[creature.id] = creature.handle;
  roster_of(world, creature).insert(place_in_roster(world, creature), creature.handle);
}

void bring_to_life(World& world, Creature& creature, grid::Cell cell) {
  world.occupancy.occupy(cell, creature.handle);
  creature.life = ++world.lives;
  creature.cell = cell;
  creature.facing = grid::Direction::down;
  creature.state = State::idle;
  creature.hp = creature.figures.hp;
  if (creature.mana.amount < creature.figures.mana) {
    creature.mana = {static_cast<double>(creature.figures.mana), world.tick};
    world.announce({.kind = Event::Kind::mana, .who = creature.handle});
  }
  creature.pace = {};
}

std::optional<grid::Cell> free_cell_for(World& world, const content::Spawn& spawn) {
  if (spawn.areas.empty()) return world.occupancy.nearest_free(spawn.cell);
  const auto drawn = world.occupancy.random_free(spawn.areas, world.random);
  return drawn ? drawn : world.occupancy.nearest_free(spawn.areas.front().min);
}

Creature* add_player(World& world, ObjectId id, std::string name, Figures figures,
                     grid::Cell cell) {
  const std::uint8_t team = smallest_team(world);
  return add_creature(
      world, {.id = id, .team = team, .figures = std::move(figures), .name = std::move(name)},
      cell);
}

Creature* add_monster(World& world, const content::Monster& row, grid::Cell cell) {
  const ObjectId id = world.monster_ids.allocate(
      ObjectType::monster, [&](ObjectId taken) { return world.handles.contains(taken); });
  return add_creature(
      world, {.id = id, .figures = figures_of(row), .mind = {.row = &row, .home = cell}}, cell);
}

void add_monsters(World& world, std::uint32_t group, int count) {
  const content::MonsterGroup& plan = world.layout().monsters[group];
  for (int i = 0; i < count && !world.creatures.is_full(); ++i) {
    const auto cell = free_cell_for(world, plan.spawn);
    if (!cell) return;
    add_monster(world, world.content->monsters.at(plan.monster), *cell)->mind.group = group;
  }
}

void populate(World& world) {
  const auto& groups = world.layout().monsters;
  // A small room's pool then never grows, which would leave up to half of it unused.
  constexpr int small_room = 256;
  std::int64_t expected = world.blueprint->capacity;
  for (const content::MonsterGroup& group : groups) expected += group.count;
  world.creatures.reserve(std::min<std::int64_t>(expected, small_room));

  for (std::uint32_t group = 0; group < groups.size(); ++group) {
    add_monsters(world, group, groups[group].count);
  }
}

void remove(World& world, Creature& creature) {
  if (creature.is_alive()) {
    world.occupancy.vacate(creature.cell);
  } else {
    std::erase_if(world.corpses, [&](Corpse corpse) { return corpse.handle == creature.handle; });
  }
  creature.life = 0;
  creature.state = State::dead;
  roster_of(world, creature).erase(place_in_roster(world, creature));
  world.handles.erase(creature.id);
  world.values.erase(creature.handle);
  world.base_figures.erase(creature.handle);
  world.accounts.erase(creature.id);
  world.creatures.release(creature.handle);
  world.announce({.kind = Event::Kind::leave, .who = creature.handle});
}

void gather_near(const World& world, grid::Cell centre, int cells, std::vector<Handle>& found) {
  found.clear();
  if (std::size_t{4} * cells * cells > world.handles.size()) {
    for (const auto* roster : {&world.players, &world.monsters}) {
      std::ranges::copy_if(*roster, std::back_inserter(found),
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

std::int64_t work_near(const World& world, double radius) {
  const double side = 2 * radius + 1;
  return static_cast<std::int64_t>(std::min<double>(side * side, 2.0 * world.handles.size()));
}

std::vector<Handle> creatures_near(const World& world, grid::Cell centre, double radius) {
  constexpr double across_any_map = 4.0 * content::limits::coordinate;
  std::vector<Handle> found;
  gather_near(world, centre, static_cast<int>(std::min(radius, across_any_map) + combat::tolerance),
              found);
  const auto position = [&](Handle handle) { return position_of(world.creatures[handle].cell); };
  // One whose death is under way has no hp.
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

void set_values(World& world, const Creature& creature, Value values) {
  if (values.bytes.size() > max_values_bytes) {
    throw BadValue(fmt::format("a creature's values are over {} bytes", max_values_bytes));
  }
  if (values == values_of(world, creature)) return;
  if (values.is_nil()) {
    world.values.erase(creature.handle);
  } else {
    world.values[creature.handle] = std::move(values);
  }
  world.announce({.kind = Event::Kind::values, .who = creature.handle});
}

const Value& values_of(const World& world, const Creature& creature) {
  static const Value none;
  const auto found = world.values.find(creature.handle);
  return found == world.values.end() ? none : found->second;
}

}  // namespace troupe::world
