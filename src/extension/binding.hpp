#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lua/api.hpp"
#include "troupe/core.hpp"
#include "troupe/grid.hpp"

/// What the Lua bindings of the world and of the battle share. A wrong value is a lua::Error, and
/// `what` is its name in that error.
namespace troupe::extension {

/// Counts work against the script's allowance, in Lua instructions.
void charge(lua_State* state, std::int64_t work);

double number_at(lua_State* state, int index, std::string_view what, double least, double most);

/// An amount of hp, from 0 to the most that content allows. A fraction is rounded down.
int hp_at(lua_State* state, int index, std::string_view what);

/// What a damage hook returned, rounded down and kept within 0 and `most`. Nil leaves it as it was.
std::int64_t damage_on_top(lua_State* state, std::int64_t as_it_was, std::int64_t most);

/// An object's id. Nil, and a whole number that is no id, give 0.
std::uint32_t id_at(lua_State* state, int index, std::string_view what);

grid::Direction direction_at(lua_State* state, int index);
const char* name_of(grid::Direction direction);

/// These return 1, as a method with one result does. push_id() pushes nil for 0.
int push_id(lua_State* state, std::uint32_t id);
int push_flag(lua_State* state, bool flag);
void push_amounts(lua_State* state, const Amounts& amounts);

// These set a field of the table on top of the stack.
void put_integer(lua_State* state, const char* key, std::int64_t number);
void put_number(lua_State* state, const char* key, double number);
void put_flag(lua_State* state, const char* key, bool flag);
void put_text(lua_State* state, const char* key, std::string_view text);

/// For a hook that changes its last argument, which is on top of the stack and is the last of
/// `arguments` after `room`. After the hook, that table lies right below its results.
void keep_last_argument(lua_State* state, int arguments);

/// The method `room:travel`.
int travel(lua_State* state);

}  // namespace troupe::extension
