#pragma once

#include "store/placement.hpp"
#include "store/rows.hpp"

/// The life of a room's row: its creation, its changes of owner and its end.
namespace troupe::store {

/// Adds the room, with one of the spare ids, a seed and an owner. Returns why no node can take it,
/// or null. The room starts to run when its first player attaches.
const char* create_room(Rows& rows, Room& room, Placement& placement);

/// Starts the room's next epoch on `owner`. If that is 0, the room waits for a node.
void assign_room(Room& room, NodeId owner, Tick tick);

/// Whether so many of the room's owners have died that it may be what kills them.
bool is_crash_suspect(const Room& room);

/// Takes the room from an owner that is marked dead, and counts the crash. `last_tick` is how far
/// that node's last commit says the room had run, or 0. `suspects` is how many of that node's rooms
/// were crash suspects.
void orphan_room(Room& room, Tick last_tick, int suspects = 0);

/// Gives a room without an owner to a node that can run it. Returns false if there is none.
bool adopt_room(Room& room, Placement& placement);

/// Deletes the room's row and frees every seat in it. Its history is kept for a while. A service is
/// only suspended. The room must be among NeededRows::ending_rooms, unless it has no seats and is
/// no service.
void end_room(Rows& rows, RoomId room, Tick tick, const std::string& failure);

/// Whether a seat or an invitation keeps the room open. It must be among NeededRows::invitations.
bool has_expected_players(const Rows& rows, const Room& room);

}  // namespace troupe::store
