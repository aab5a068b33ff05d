#pragma once

#include "lua/api.hpp"
#include "troupe/content.hpp"

/// The functions that scripts can call. conf/lua/troupe.lua describes them for a script's author.
namespace troupe::script {

// Each adds methods to the table on top of the stack.

void add_room_methods(lua_State* state);
void add_map_methods(lua_State* state);
void add_player_methods(lua_State* state);

/// Adds the functions to the table on top of the stack, each with lua::push_function().
void add_methods(lua_State* state, std::initializer_list<luaL_Reg> functions);

/// Sets the global `content`. The bundle must outlive the state.
void add_content(lua_State* state, const content::Bundle& content);

}  // namespace troupe::script
