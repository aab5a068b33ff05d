#pragma once

#include "lua/api.hpp"

/// Going through a table's keys in one order: integers rising, strings by their bytes, other
/// numbers rising, false and true.
namespace troupe::lua {

int ordered_pairs(lua_State* state);
int ordered_next(lua_State* state);

/// Take the value of `next` and its argument, where only the truth of the result matters, and where
/// a `for` loop goes through all keys. Both are much quicker than calling `next`.
int has_any_key(lua_State* state);
int each_key(lua_State* state);

/// An iterator keeps its position where it cannot be saved, so one that was made while the scripts
/// loaded must not go on in a handler. It stores the first function's result for the second.
lua_Integer iterator_epoch(lua_State* state);
void check_iterator_epoch(lua_State* state, lua_Integer epoch);

}  // namespace troupe::lua
