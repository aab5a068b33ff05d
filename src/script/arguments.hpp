#pragma once

#include <functional>
#include <string>

#include "lua/values.hpp"
#include "script/host.hpp"
#include "troupe/effects.hpp"

/// Reading what a script passes to a call or returns from a handler. A wrong value is a lua::Error.
/// `what` is the value's name in that error.
namespace troupe::script {

/// The room of a method call. It tells an author who wrote `room.lock()` to use a colon.
RoomContext& room_argument(lua_State* state);

void push_text(lua_State* state, std::string_view text);

std::string text_at(lua_State* state, int index, std::string_view what);
std::int64_t integer_at(lua_State* state, int index, std::string_view what);

/// For a table whose keys are names. Calls `use` with each, in order, and its value at index -1.
void for_each_entry(lua_State* state, int index, std::string_view what,
                    const std::function<void(const std::string& key)>& use);

/// An x at `index` and a y after it. A number that is on no map, and NaN, give a cell that is on
/// none.
grid::Cell cell_at(lua_State* state, int index);

/// Sorted by name, without those that are 0.
Amounts amounts_at(lua_State* state, int index, std::string_view what);

/// The same, and none may be negative.
Amounts rewards_at(lua_State* state, int index, std::string_view what);

/// A copy of the value, which is charged to the script. A missing argument is nil.
Value value_at(lua_State* state, int index, std::string_view what, std::size_t max_bytes,
               lua::Recipient reader);

/// A name at `index`, and its value after it.
room::Message message_at(lua_State* state, int index, lua::Recipient reader);

/// Pushes a room's id as an integer, a service's address as a string, and none as nil.
void push_address(lua_State* state, const std::string& address);

/// Checks the request, charges the script for it and adds it to the tick's effects.
void ask(lua_State* state, room::Request request);

/// The same for a message to one of the room's players, or with ObjectId::none, to all.
void send(lua_State* state, ObjectId player, room::Message message);

}  // namespace troupe::script
