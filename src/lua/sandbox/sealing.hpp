#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lua/api.hpp"

namespace troupe::lua {

/// The file-level variables, which are the upvalues of the loaded functions. Lua cannot make an
/// upvalue read-only, so this remembers their values and later checks that they have not changed.
class SealedVariables {
 public:
  /// Remembers an upvalue of the function at `function`, whose value is on the stack's top.
  void add(lua_State* state, int function, int upvalue);

  /// Reading a frozen table through its proxy takes several times as long as a normal read. So if a
  /// variable is only used to read entries, this sets it to the table's contents. Call it once
  /// everything is frozen.
  void bypass_frozen_proxies(lua_State* state) const;

  /// Returns an error message for the first variable that has changed, if any has.
  std::optional<std::string> find_change(lua_State* state) const;

 private:
  std::vector<int> upvalues_;
};

/// The function behind hidden::only_indexed.
int note_only_indexed(lua_State* state);

/// Freezes all that the globals and the table of modules at `modules` reach.
SealedVariables seal_scripts(lua_State* state, int modules);

/// Freezes the table at `index` and the tables that it reaches.
void freeze_deeply(lua_State* state, int index);

}  // namespace troupe::lua
