// The methods that read a world.

#include <array>

#include "content/limits.hpp"
#include "script/calls.hpp"
#include "world/monsters.hpp"
#include "world/script/calls.hpp"

namespace troupe::world {
namespace {

constexpr std::int64_t work_of_a_lookup = 20;
constexpr std::int64_t work_of_a_listed_id = 4;

void push_buffs(lua_State* state, const CreatureImpl& creature) {
  lua_newtable(state);
  for (const combat::ActiveBuff& buff : creature.buffs.active) {
    lua_pushinteger(state, buff.stacks);
    lua_rawseti(state, -2, buff.row->id);
  }
}

void push_creature(lua_State* state, WorldImpl& world, const CreatureImpl& creature) {
  using extension::put_flag;
  using extension::put_integer;
  using extension::put_text;
  constexpr std::array states{"idle", "moving", "skill", "dead"};
  constexpr std::int64_t work_of_a_creature = 250;
  extension::charge(state, work_of_a_creature + 20 * std::ssize(creature.buffs.active));
  // The hook `rewards` sees a monster that has no hp but is not marked as dead yet.
  const bool is_alive = creature.hp > 0;
  const bool is_player = creature.is_player();
  lua_createtable(state, 0, 16);
  put_integer(state, "id", bits_of(creature.id));
  put_text(state, "name", is_player ? creature.name : creature.row->name);
  put_integer(state, "x", creature.cell.x);
  put_integer(state, "y", creature.cell.y);
  put_text(state, "facing", extension::name_of(creature.facing));
  put_text(state, "state", is_alive ? states.at(static_cast<int>(creature.state)) : "dead");
  put_flag(state, "alive", is_alive);
  put_flag(state, "in_combat",
           is_player ? world.tick < creature.in_combat_until : is_alive && is_fighting(creature));
  put_integer(state, "level", creature.figures.level);
  put_integer(state, "hp", creature.hp);
  put_integer(state, "max_hp", creature.figures.hp);
  put_integer(state, "mana", static_cast<std::int64_t>(world.mana_of(creature)));
  put_integer(state, "team", creature.team);
  if (!is_player) put_integer(state, "monster", creature.row->id);
  if (const CreatureImpl* target = world.find_alive(creature.ai.target)) {
    put_integer(state, "target", bits_of(target->id));
  }
  push_buffs(state, creature);
  lua_setfield(state, -2, "buffs");
}

/// Pushes a list of the ids of the creatures that pass the test.
int push_ids(lua_State* state, const WorldImpl& world, const std::vector<Handle>& handles,
             auto test) {
  extension::charge(state, work_of_a_lookup + work_of_a_listed_id * std::ssize(handles));
  lua_newtable(state);
  for (lua_Integer place = 1; const Handle handle : handles) {
    if (!test(world.creatures[handle])) continue;
    lua_pushinteger(state, bits_of(world.creatures[handle].id));
    lua_rawseti(state, -2, place++);
  }
  return 1;
}

/// A method whose first argument is a creature. `Push` pushes its result. The result is nil if
/// there is no such creature.
template <void (*Push)(lua_State*, WorldImpl&, const CreatureImpl&)>
int about_creature(lua_State* state) {
  WorldImpl& world = Script::state_for_reading(state);
  extension::charge(state, work_of_a_lookup);
  const CreatureImpl* creature = creature_at(state, world, 2);
  creature == nullptr ? lua_pushnil(state) : Push(state, world, *creature);
  return 1;
}

void push_own_stats(lua_State* state, WorldImpl& /*world*/, const CreatureImpl& creature) {
  push_stats(state, creature.figures);
}

void push_one_value(lua_State* state, WorldImpl& world, const CreatureImpl& creature) {
  const std::string key = script::text_at(state, 3, "a value's key");
  push_values(state, world, creature);
  script::push_text(state, key);
  lua_rawget(state, -2);
}

// This asks the script's host and not the world, so that it also finds a player who is about to
// enter.
int read_player_of(lua_State* state) {
  Script::state_for_reading(state);
  extension::charge(state, work_of_a_lookup);
  script::Host::of(state).push_player(lua_isuserdata(state, 2)
                                          ? script::Host::player_at(state, 2)
                                          : ObjectId{extension::id_at(state, 2, "an id")});
  return 1;
}

int read_creature_at(lua_State* state) {
  WorldImpl& world = Script::state_for_reading(state);
  extension::charge(state, work_of_a_lookup);
  const CreatureImpl* creature = world.standing_on(script::cell_at(state, 2));
  return push_object_id(state, creature == nullptr ? ObjectId::none : creature->id);
}

int read_nearby(lua_State* state) {
  constexpr std::int64_t work_of_sorting_one = 20;
  const WorldImpl& world = Script::state_for_reading(state);
  const grid::Cell centre = script::cell_at(state, 2);
  const double radius = extension::number_at(state, 4, "radius", 0, content::limits::integer);
  const std::string only = lua_isnoneornil(state, 5) ? "" : script::text_at(state, 5, "only");
  if (!only.empty() && only != "player" && only != "monster") {
    throw lua::Error(R"(only must be "player" or "monster")");
  }
  std::vector<Handle> found;
  if (world.map().bounds().contains(centre)) found = creatures_near(world, centre, radius);
  extension::charge(state, work_near(world, radius) + work_of_sorting_one * std::ssize(found));
  return push_ids(state, world, found, [&](const CreatureImpl& creature) {
    return only.empty() || creature.is_player() == (only == "player");
  });
}

int read_monsters(lua_State* state) {
  const WorldImpl& world = Script::state_for_reading(state);
  const auto* row = lua_isnoneornil(state, 2) ? nullptr : &monster_row_at(state, world, 2);
  return push_ids(state, world, world.monsters, [&](const CreatureImpl& monster) {
    return monster.hp > 0 && (row == nullptr || monster.row == row);
  });
}

int read_foes(lua_State* state) {
  WorldImpl& world = Script::state_for_reading(state);
  const CreatureImpl* monster = monster_at(state, world, 2);
  push_foes(state, world,
            monster == nullptr ? std::span<const ThreatEntry>() : foes_of(world, *monster));
  return 1;
}

}  // namespace

void add_reading_methods(lua_State* state) {
  script::add_methods(state, {{"creature", about_creature<push_creature>},
                              {"stats", about_creature<push_own_stats>},
                              {"value", about_creature<push_one_value>},
                              {"player_of", read_player_of},
                              {"creature_at", read_creature_at},
                              {"nearby", read_nearby},
                              {"monsters", read_monsters},
                              {"foes", read_foes}});
}

}  // namespace troupe::world
