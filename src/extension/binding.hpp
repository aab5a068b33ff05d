#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lua/api.hpp"
#include "troupe/core.hpp"
#include "troupe/grid.hpp"

/// What the Lua bindings of the world and of the battle share. A function named X_at reads an X
/// from an index of the Lua stack. It throws lua::Error for a wrong value, and `what` names the
/// value in that error.
namespace troupe::extension {

/// Counts work against the script's allowance, in Lua instructions.
void charge(lua_State* state, std::int64_t work);

double number_at(lua_State* state, int index, std::string_view what, double min, double max);

/// Reads an amount of hp, from 0 to the most that content allows. A fraction is rounded down.
int hp_at(lua_State* state, int index, std::string_view what);

/// Reads what a damage hook returned, rounded down and kept within 0 and `max`. For nil, it returns
/// `unchanged`.
std::int64_t damage_on_top(lua_State* state, std::int64_t unchanged, std::int64_t max);

/// Reads an object's id. It returns 0 for nil, and for a whole number that cannot be an id.
std::uint32_t id_at(lua_State* state, int index, std::string_view what);

grid::Direction direction_at(lua_State* state, int index);
const char* name_of(grid::Direction direction);

/// These return 1, so that a method with one result can end with them. push_id() pushes nil for 0.
int push_id(lua_State* state, std::uint32_t id);
int push_flag(lua_State* state, bool flag);
void push_amounts(lua_State* state, const Amounts& amounts);

// These set a field of the table on top of the stack.
void put_integer(lua_State* state, const char* key, std::int64_t number);
void put_number(lua_State* state, const char* key, double number);
void put_flag(lua_State* state, const char* key, bool flag);
void put_text(lua_State* state, const char* key, std::string_view text);

/// Call this for a hook that may change its last argument, a table on top of the stack. `arguments`
/// counts those after `room`. When the hook has run, that table lies just below its results.
void keep_last_argument(lua_State* state, int arguments);

/// The method `room:travel`.
int travel(lua_State* state);

}  // namespace troupe::extension
