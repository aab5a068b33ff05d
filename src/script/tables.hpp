#pragma once

#include "script/program.hpp"
#include "script/room_context.hpp"

/// A room's Lua tables: saving them as an image, checking that they can be saved, and finding their
/// changes. A value that cannot be saved or sent to clients is a lua::Fault.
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

/// The path by which an error names a player's "view" or "data".
std::string slot_name(const Player& player, std::string_view slot);

/// Pushes the value if it is a table, and otherwise an empty table.
void push_table(lua_State* state, const Value& value);

void create_tables(Program& program, const Value& params);
Bytes save_tables(Program& program, const RoomContext& room);
void restore_tables(Program& program, RoomContext& room, ByteSpan image);

/// Checks the tables after a tick. It makes the patches for clients, and adds a SaveData request
/// for each player's data that has changed. Returns the size of the tables that it has read.
std::size_t check_tables(Program& program, RoomContext& room);

/// Gives operators a value with the keys `state`, `secret` and `views`. A table that cannot be
/// shown, as when it contains itself, is replaced by the reason.
Value inspect_tables(Program& program, const RoomContext& room);

/// Replaces `state` and `secret` with those in the value, which must have one or both and no other
/// key. Otherwise it throws BadValue. A table whose contents do not change stays the same table.
void replace_tables(Program& program, const Value& value);

}  // namespace troupe::script
