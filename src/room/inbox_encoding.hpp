#pragma once

#include "schema/stored.capnp.h"
#include "troupe/effects.hpp"

namespace troupe::room {

void write_inbox_item(const InboxItem& item, stored::InboxItem::Builder out);
InboxItem read_inbox_item(stored::InboxItem::Reader in);

}  // namespace troupe::room
