#pragma once

#include "store/destination.hpp"

/// A room that a game's rules open for a party.
namespace troupe::store {

void need_party_room(NeededRows& needs, const room::OpenRoom& opening);

/// Opens a private room and summons those of the party who can come, in their order, until it is
/// full. If nobody can, no room is opened.
room::OpenResult open_party_room(Rows& rows, const room::OpenRoom& opening,
                                 const RoomPolicy& policy);

}  // namespace troupe::store
