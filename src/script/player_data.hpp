#pragma once

#include <optional>
#include <set>
#include <string>

#include "script/program.hpp"
#include "script/room_context.hpp"

/// Checking and saving `player.data`.
///
/// A client can often make its own data too large, or give it a key that cannot be saved. That must
/// fail only the handler that did it, and not the room. So the data is backed up when a handler
/// first accesses it, and checked when the handler returns.
namespace troupe::script {

/// The player's data as it is now. Throws lua::Fault if it cannot be saved.
Value data_of(Program& program, const RoomContext& room, ObjectId player);

/// Notes that the database has the player's data as it is now, so that it need not be saved.
void mark_data_stored(Program& program, RoomContext& room, ObjectId player);

/// Call this before a script gets the player's data, or makes a request that must not be stored
/// without that data. If the data already cannot be saved, because the script has changed one of
/// its tables through another reference, this kicks the player and throws lua::Error.
void note_data_access(Program& program, RoomContext& room, ObjectId player);

/// The players whose data cannot be saved, and the cause for the first of them.
struct DataProblem {
  std::string cause;
  std::set<ObjectId> players;
};

/// Call this or undo_data_changes() after the handler that set RoomContext::data_guard. Returns a
/// problem if any data that the handler accessed cannot be saved. With DataGuard::undo, all the
/// data that it accessed is then restored.
std::optional<DataProblem> check_data_changes(Program& program, RoomContext& room,
                                              bool has_requests);

/// Restores all the data that the handler accessed, if it was backed up.
void undo_data_changes(Program& program, RoomContext& room);

/// Adds a SaveData request if the player's data has changed.
///
/// If the data is past its limit, the request has the last version that passed a check, which is as
/// new as this tick's other requests. The player is then kicked if the tick has accessed its data.
/// Throws lua::Fault if the room's own image cannot hold that data either.
void save_data_if_changed(Program& program, RoomContext& room, ObjectId player);

}  // namespace troupe::script
