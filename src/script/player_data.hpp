#pragma once

#include "script/program.hpp"
#include "script/room_context.hpp"

/// `player.data`. A client can often make its own data too large, or give it a key that cannot be
/// saved. That must fail only the handler that did it, so data is checked after each handler that
/// has reached it.
namespace troupe::script {

/// Throws lua::Fault if it cannot be saved.
Value data_of(Program& program, const RoomContext& room, ObjectId player);

/// Takes the player's data as it is now for what the store has.
void remember_data(Program& program, RoomContext& room, ObjectId player);

/// Call it before a script gets the player's data, or asks for what must not be stored without it.
/// If a change through another path has made the data unfit to be saved, it kicks the player and
/// throws lua::Error.
void reach_data(Program& program, RoomContext& room, ObjectId player);

/// Call it after the handler that set Room::data_guard. If any data that the handler reached cannot
/// be saved, this returns the cause. With DataGuard::undo, all that it reached is then put back.
std::optional<std::string> end_data_guard(Program& program, RoomContext& room, bool has_requests);

/// Asks for the data to be stored if it has changed. If it is past its limit, the store gets the
/// last that passed a check, which is as new as this tick's requests. A player whose data the tick
/// has reached is then kicked. Throws lua::Fault if the room's image cannot hold that data either.
void save_data_if_changed(Program& program, RoomContext& room, ObjectId player);

}  // namespace troupe::script
