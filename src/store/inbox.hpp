#pragma once

#include "store/rows.hpp"
#include "troupe/effects.hpp"

/// Rooms' inboxes. A room takes its items in the order in which each sender's commits added them.
namespace troupe::store {

/// An inbox with this many items or bytes takes no more mail. Senders on different nodes do not see
/// each other's uncommitted mail, so each can pass the limit by one commit.
inline constexpr std::int64_t max_inbox_items = 10'000;
inline constexpr std::int64_t max_inbox_bytes = 16 << 20;

/// Adds an item to the room's inbox, however full that is. `address` and `caller` say how to send
/// it back.
void post_item(Rows& rows, RoomId room, const room::InboxItem& item,
               const std::string& address = {}, Caller caller = {});

/// Whether the inbox holds less than this share of its limits. The room must be among
/// Needs::receivers or Needs::services.
bool is_inbox_below(const Rows& rows, RoomId room, int percent);

/// Deletes an item that a tick of the room has taken.
void delete_inbox_item(Rows& rows, RoomId room, InboxItemId item);

/// Throws if this release cannot read it. A call gets the entry's id.
room::InboxItem item_of(const InboxEntry& entry);

}  // namespace troupe::store
