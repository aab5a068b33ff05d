#pragma once

#include <functional>
#include <string>

#include "lua/library.hpp"
#include "lua/values.hpp"
#include "script/host.hpp"
#include "troupe/effects.hpp"

/// Reading the values that a script passes to a call or returns from a handler. A wrong value
/// throws lua::Error, in which `what` names the value.
namespace troupe::script {

/// The room of a method call. If the script wrote `room.lock()`, the error tells it to use a colon.
RoomContext& room_argument(lua_State* state);

void push_text(lua_State* state, std::string_view text);

std::string text_at(lua_State* state, int index, std::string_view what);
std::int64_t integer_at(lua_State* state, int index, std::string_view what);

/// Reads a table whose keys are names. Calls `use` with each key in sorted order, and with its
/// value on top of the stack.
void for_each_entry(lua_State* state, int index, std::string_view what,
                    const std::function<void(const std::string& key)>& use);

/// Reads an x at `index` and a y after it. NaN, or a number that is too large for any map, gives a
/// cell outside every map.
grid::Cell cell_at(lua_State* state, int index);

/// Reads a table such as `{ gold = 5 }`. The result is sorted by name, and lacks amounts of 0.
Amounts amounts_at(lua_State* state, int index, std::string_view what);

/// The same, but no amount may be negative.
Amounts rewards_at(lua_State* state, int index, std::string_view what);

/// Copies the value, and charges the script for that work. A missing argument is nil.
Value value_at(lua_State* state, int index, std::string_view what, std::size_t max_bytes,
               lua::Recipient recipient);

/// Reads a name at `index` and a value after it.
room::Message message_at(lua_State* state, int index, lua::Recipient recipient);

/// Pushes a room's id as an integer, a service's address as a string, and an empty address as nil.
void push_address(lua_State* state, const std::string& address);

/// Checks the request, charges the script for it and adds it to the tick's effects.
void add_request(lua_State* state, room::Request request);

/// The same for a message to one of the room's players, or with ObjectId::none, to all of them.
void send_message(lua_State* state, ObjectId player, room::Message message);

}  // namespace troupe::script
