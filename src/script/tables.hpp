#pragma once

#include "script/program.hpp"
#include "script/room_context.hpp"

/// A room's Lua tables: saving them, checking that they can be saved, and finding their changes.
/// What cannot be saved or sent is a lua::Fault.
namespace troupe::script {

/// Runs `work`, and turns its BadValue into a lua::Fault.
template <class Work>
auto as_fault(Work work) {
  try {
    return work();
  } catch (const BadValue& error) {
    throw lua::Fault(error.what());
  }
}

/// What errors call a player's "view" or "data".
std::string slot_name(const Player& player, std::string_view slot);

/// Pushes the value if it is a table, and else an empty one.
void push_table(lua_State* state, const Value& value);

void create_tables(Program& program, const Value& params);
Bytes save_tables(Program& program, const RoomContext& room);
void restore_tables(Program& program, RoomContext& room, ByteSpan image);

/// Makes the last tick's patches, and asks for the data that has changed to be saved. Returns the
/// size of the tables that it has read.
std::size_t check_tables(Program& program, RoomContext& room);

/// `state`, `secret` and the players' `views`. What is no tree is replaced by the reason.
Value inspect_tables(Program& program, const RoomContext& room);

/// Takes `state` and `secret` from such a value, where it has them. A table whose contents stay
/// the same stays the same table. Throws BadValue for any other value.
void replace_tables(Program& program, const Value& value);

}  // namespace troupe::script
