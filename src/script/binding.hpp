#pragma once

#include <string_view>

#include "lua/api.hpp"

namespace troupe::script {

/// Names a function in the table that a script returns. {"", "join"} is `game.join`, and {"on",
/// "step"} is `game.on.step`.
struct Handler {
  std::string_view group;
  std::string_view name;
};

/// Lets a kind that hosts a script add its own methods to the script's `room` and `player`.
class Binding {
 public:
  virtual ~Binding() = default;

  /// Adds methods to the tables at these two indices, with lua::push_function(). A method finds its
  /// room with Host::of(), and must keep nothing in the Lua state.
  virtual void add_methods(lua_State* state, int room_methods, int player_methods) const = 0;
};

}  // namespace troupe::script
