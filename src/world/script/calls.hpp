#pragma once

#include <span>

#include "extension/binding.hpp"
#include "world/script/script.hpp"

/// The methods that a world adds to a script's `room`, and the conversions that they share with its
/// hooks. A function named X_at reads an X from an index of the Lua stack.
namespace troupe::world {

// Each adds methods to the table on top of the stack.
void add_reading_methods(lua_State* state);
void add_changing_methods(lua_State* state);

/// Returns the creature that an id or a player names, or null. Adding a creature invalidates the
/// pointer.
CreatureImpl* creature_at(lua_State* state, WorldImpl& world, int index);

/// Both return null for a creature that is not in the room. The first throws for a player, and the
/// second for a monster.
CreatureImpl* monster_at(lua_State* state, WorldImpl& world, int index);
CreatureImpl* player_at(lua_State* state, WorldImpl& world, int index);

// Each takes a row's id or name, and throws if there is no such row.
const content::Monster& monster_row_at(lua_State* state, const WorldImpl& world, int index);
const combat::Skill& skill_at(lua_State* state, const WorldImpl& world, int index);
const combat::Buff& buff_at(lua_State* state, const WorldImpl& world, int index);

int push_object_id(lua_State* state, ObjectId id);
void push_stats(lua_State* state, const Figures& figures);

/// Returns `figures`, with each stat that the table at `index` has replaced.
Figures stats_at(lua_State* state, const WorldImpl& world, int index, Figures figures);

/// Pushes a list of the foes that are still in the room.
void push_foes(lua_State* state, WorldImpl& world, std::span<const ThreatEntry> foes);

/// Pushes a creature's values as a table.
void push_values(lua_State* state, const WorldImpl& world, const CreatureImpl& creature);

}  // namespace troupe::world
