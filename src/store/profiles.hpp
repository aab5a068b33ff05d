#pragma once

#include "store/rows.hpp"

/// Keeps the copies of a player's profile and data in step: in the database, in its room and in its
/// client. Each function needs the account.
namespace troupe::store {

/// Tells the player and its room that its balances or its loadout were changed from outside that
/// room. `items` is what the balances have gained.
void notify_profile_change(Rows& rows, Account& account, const Amounts& items,
                           const content::Bundle& content);

/// Stores the data that a room has saved for a player. It is dropped if that visit is over, or if
/// the data has been replaced and the room does not know that yet.
void record_data(Rows& rows, RoomId room, const room::DataChange& change);

/// Replaces the player's data, for the backend or an operator. A room that has the player is sent
/// ReplaceData, and what it saves until it has taken that is dropped. Throws BadValue if the data
/// is too large.
void replace_player_data(Rows& rows, Account& account, const Value& data);

/// Notes that the player's room has taken one ReplaceData. After the last, its saves count again.
void record_replacement_taken(Account& account);

/// A player's data or profile may have changed while it was on its way into a room. This sends the
/// room any replaced data, and returns whether the room needs the new profile. The account must be
/// among NeededRows::arrivals.
bool pass_on_missed_changes(Rows& rows, Account& account);

}  // namespace troupe::store
