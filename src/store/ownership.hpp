#pragma once

#include "store/placement.hpp"
#include "store/rows.hpp"

/// A room's life in the directory: its opening, its changes of owner and its end.
namespace troupe::store {

/// Gives the room an id, a seed and an owner and adds it, or returns why no node can take it. It
/// starts to run when its first player attaches. It uses one of the spare ids.
const char* create_room(Rows& rows, Room& room, Placement& placement);

/// Starts the room's next epoch, on `owner`. With 0, the room waits for one.
void assign_room(Room& room, NodeId owner, Tick tick);

/// Whether so many of the room's owners have died that it may be what kills them.
bool is_crash_suspect(const Room& room);

/// Takes the room from an owner that is marked dead, and counts the crash. `last_tick` is how far
/// that node's last commit says the room had run, or 0. `suspects` is how many of that node's rooms
/// were crash suspects.
void orphan_room(Room& room, Tick last_tick, int suspects = 0);

/// Gives a room without an owner to a node that can run it. Returns false if there is none.
bool adopt_room(Room& room, Placement& placement);

/// Takes the room out of the directory and frees every seat in it. Its history stays a while. It
/// must be among Needs::ending_rooms, unless it has no seats. A service is only suspended, and must
/// be among them.
void end_room(Rows& rows, RoomId room, Tick tick, const std::string& failure);

/// Whether a seat or an invitation keeps the room open.
bool has_expected_players(const Rows& rows, const Room& room);

}  // namespace troupe::store
