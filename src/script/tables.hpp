#pragma once

#include "script/program.hpp"
#include "script/room.hpp"

/// A room's Lua tables: saving them, checking that they can be saved, and finding their changes.
/// What cannot be saved or sent is a lua::Fault.
namespace troupe::script {

/// Pushes the value if it is a table, and else an empty one.
void push_table(lua_State* state, const Value& value);

void create_tables(Program& program, const Value& params);
Bytes save_tables(Program& program, const Room& room);
void restore_tables(Program& program, Room& room, ByteSpan image);

/// Makes the last tick's patches, and asks for the data that has changed to be saved.
void check_tables(Program& program, Room& room);

Value data_of(Program& program, const Room& room, ObjectId player);

/// Takes the player's data as it is now for what the store has.
void remember_data(Program& program, Room& room, ObjectId player);
void save_data_if_changed(Program& program, Room& room, ObjectId player);

/// `state`, `secret` and the players' `views`. What is no tree is replaced by the reason.
Value inspect_tables(Program& program, const Room& room);

/// Takes `state` and `secret` from such a value, where it has them. A table whose contents stay
/// the same stays the same table. Throws BadValue for any other value.
void replace_tables(Program& program, const Value& value);

}  // namespace troupe::script
