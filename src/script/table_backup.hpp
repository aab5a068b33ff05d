#pragma once

#include "lua/api.hpp"
#include "troupe/value.hpp"

namespace troupe::script {

/// A copy of a Lua table and of the tables within it, from which they can be restored in place.
/// Each stays the same table, so whatever else refers to one of them still shares it afterwards.
class TableBackup {
 public:
  /// `contents` must be what lua::to_value() has just made of the table at `index`.
  TableBackup(lua_State* state, int index, Value contents);

  /// Gives each table its old contents, and pushes the outermost one.
  void restore_and_push(lua_State* state) const;

  /// Call this last, so that Lua can free the tables that only the backup refers to.
  void release(lua_State* state) const;

 private:
  Value contents_;

  /// A reference to a Lua list with three values for each table: the table itself, the number of
  /// the table that holds it, and its key there. Tables count from 1, and a holder comes first.
  int list_reference_ = LUA_NOREF;
  lua_Integer table_count_ = 0;
};

}  // namespace troupe::script
