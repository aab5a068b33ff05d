#pragma once

#include <gmock/gmock.h>

#include "store/inbox.hpp"
#include "store/record.hpp"

namespace troupe::store {

/// Rows with one node, the room 1 with ann in it, and the blueprint of a service called `guild`.
struct TestRows : testing::Test {
  static constexpr NodeId node = 7;

  TestRows() {
    kinds.add({.name = "club", .is_service = true});
    content.blueprints["guild"] = {.name = "guild", .kind = "club"};
    placement.update({{.id = node, .kinds = {{"club", 1}}}}, "");
    rows.now = 1'000'000;
    for (RoomId id = 100; id < 200; ++id) rows.spare_ids.rooms.push_back({id});
    rows.rooms[1] = {.id = 1, .owner = node, .seats = 1};
    rows.accounts["ann"] = {
        .name = "ann", .gateway = node, .room = 1, .visit = 1, .has_entered = true};
    rows.accounts["bob"] = {.name = "bob"};
  }

  CommitReceipt store(std::vector<room::Consequence> consequences) {
    return apply_record(
        rows, node, {.progress = {1}, .epoch = 1, .consequences = std::move(consequences)}, policy);
  }

  CommitReceipt end(RoomId room, Ending ending) {
    RoomRecord record{.progress = {room}};
    record.ending = std::move(ending);
    return apply_record(rows, node, record, policy);
  }

  /// The new items of that type for the room.
  template <class Item>
  std::vector<Item> items_for(RoomId room) const {
    std::vector<Item> items;
    for (const InboxEntry& entry : rows.inbox) {
      const room::InboxItem item = item_of(entry);
      if (entry.room == room && std::holds_alternative<Item>(item))
        items.push_back(std::get<Item>(item));
    }
    return items;
  }

  const room::PlayerVisit ann{{}, "ann", 1};
  content::Bundle content;
  room::Registry kinds;
  Placement placement;
  RoomPolicy policy{content, kinds, 8, placement};
  Rows rows;
};

}  // namespace troupe::store
