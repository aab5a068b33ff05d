#pragma once

#include "schema/stored.capnp.h"
#include "troupe/effects.hpp"

namespace troupe::room {

// An item has the same form in the database's inbox table and in a room's journal.

void write_inbox_item(const InboxItem& item, stored::InboxItem::Builder out);

/// Throws if the item is of a sort that this release does not know.
InboxItem read_inbox_item(stored::InboxItem::Reader in);

}  // namespace troupe::room
