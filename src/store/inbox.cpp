#include "store/inbox.hpp"

#include "room/inbox_encoding.hpp"

namespace troupe::store {

void post_item(Rows& rows, RoomId room, const room::InboxItem& item, const std::string& address,
               Caller caller) {
  room::StackBuilder<64> builder;
  room::write_inbox_item(item, builder.init<stored::InboxItem>());
  InboxEntry& entry = rows.inbox.emplace_back();
  entry.room = room;
  entry.address = address;
  entry.caller = caller;
  entry.sent_at = rows.now;
  entry.item = room::pack(builder.message());

  InboxSize& size = rows.inbox_sizes[room];
  ++size.items;
  size.bytes += std::ssize(entry.item);
  if (const Room* row = rows.find_room(room)) {
    rows.owners_to_notify.insert(row->owner);
  } else if (const auto found = rows.receivers.find(room); found != rows.receivers.end()) {
    rows.owners_to_notify.insert(found->second.owner);
  }
}

bool is_inbox_below(const Rows& rows, RoomId room, int percent) {
  const auto found = rows.inbox_sizes.find(room);
  return found == rows.inbox_sizes.end() ||
         (found->second.items * 100 < max_inbox_items * percent &&
          found->second.bytes * 100 < max_inbox_bytes * percent);
}

void delete_inbox_item(Rows& rows, RoomId room, InboxItemId item) {
  rows.taken_items.push_back(item);
  const auto found = rows.inbox_sizes.find(room);
  if (found != rows.inbox_sizes.end()) --found->second.items;
}

room::InboxItem item_of(const InboxEntry& entry) {
  room::InboxItem item =
      room::read_inbox_item(room::PackedReader(entry.item).root<stored::InboxItem>());
  if (auto* call = std::get_if<room::Call>(&item)) call->id = entry.id;
  return item;
}

}  // namespace troupe::store
