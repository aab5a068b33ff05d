#pragma once

#include "lua/api.hpp"

/// `pairs` and `next` with a fixed order of keys: integers rising, strings by their bytes, other
/// numbers rising, false, and true.
namespace troupe::lua {

int ordered_pairs(lua_State* state);
int ordered_next(lua_State* state);

/// The rewriter calls these in place of `next(t)` as a condition, and of `next, t` in a `for` loop.
/// They are much quicker than ordered_next(), which looks at every key in each call. Their first
/// argument is the script's `next`, since the script may have redefined that name.
int has_any_key(lua_State* state);
int each_key(lua_State* state);

/// An iterator's position cannot be saved, so a handler must not continue an iterator that was made
/// while the scripts loaded. Each iterator stores the phase in which it was made, which is 0 before
/// seal() and 1 after, and checks it at every step.
lua_Integer current_phase(lua_State* state);
void check_iterator_phase(lua_State* state, lua_Integer phase);

}  // namespace troupe::lua
