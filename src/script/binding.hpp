#pragma once

#include <string_view>

#include "lua/api.hpp"

namespace troupe::script {

/// A function of the script's table, such as {"", "join"} or {"on", "step"}.
struct Handler {
  std::string_view group;
  std::string_view name;
};

/// What a world or a battle adds to the calls that every script has.
class Binding {
 public:
  virtual ~Binding() = default;

  /// Adds methods to the tables at these two indices, with lua::push_function(). A method finds its
  /// room with Host::of(), and must keep nothing in the Lua state.
  virtual void add_methods(lua_State* state, int room_methods, int player_methods) const = 0;
};

}  // namespace troupe::script
