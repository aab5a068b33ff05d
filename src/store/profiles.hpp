#pragma once

#include "store/rows.hpp"

/// Keeps a player's room and its client up to date with its account, and its data with its room.
/// Each function needs the account.
namespace troupe::store {

/// Tells the player and its room of a change that came from outside that room.
void notify_profile_change(Rows& rows, Account& account, const Amounts& items,
                           const content::Bundle& content);

/// Stores a room's data for a player, unless that stay is over or the data has been replaced since
/// the room last heard of it.
void record_data(Rows& rows, RoomId room, const room::DataChange& change);

/// For the backend and for operators. A room that has the player gets ReplaceData, and what it
/// saves until it has taken that is dropped. Throws BadValue if the data is too large.
void replace_player_data(Rows& rows, Account& account, const Value& data);

/// For an account that has just entered its room, and is among Needs::arrivals. Its attach may be
/// older than a replacement of its data, which is then passed on, or than its profile, for which
/// this returns true.
bool pass_on_missed_changes(Rows& rows, const Account& account);

}  // namespace troupe::store
