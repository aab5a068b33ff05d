#pragma once

#include "store/rows.hpp"
#include "troupe/effects.hpp"

/// Adding items to rooms' inboxes, and deleting them. A room takes one sender's items in the order
/// in which they were sent.
namespace troupe::store {

/// An inbox with this many items or bytes takes no more mail. Senders on different nodes do not see
/// each other's uncommitted mail, so each can pass the limit by one commit.
inline constexpr std::int64_t max_inbox_items = 10'000;
inline constexpr std::int64_t max_inbox_bytes = 16 << 20;

/// Adds an item to the room's inbox, however full that is. `address` and `caller` are kept so that
/// the item can be sent back.
void post_item(Rows& rows, RoomId room, const room::InboxItem& item,
               const std::string& address = {}, Caller caller = {});

/// Whether the inbox holds less than `percent` of its limits. The room must be among
/// NeededRows::receivers or NeededRows::services.
bool is_inbox_below(const Rows& rows, RoomId room, int percent);

/// Deletes an item that a tick of the room has taken.
void delete_inbox_item(Rows& rows, RoomId room, InboxItemId item);

/// Decodes the entry's item, and throws if this release cannot read it. A call gets the entry's id.
room::InboxItem item_of(const InboxEntry& entry);

}  // namespace troupe::store
