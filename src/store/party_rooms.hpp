#pragma once

#include "store/destination.hpp"

/// Opening a room for a party of players, as a game's rules ask.
namespace troupe::store {

void need_party_room(NeededRows& needs, const room::OpenRoom& opening);

/// Opens a private room, and summons the party's players in their order until it is full. Those who
/// are offline or summoned elsewhere are left out. If nobody can come, no room is opened.
room::OpenResult open_party_room(Rows& rows, const room::OpenRoom& opening,
                                 const RoomPolicy& policy);

}  // namespace troupe::store
