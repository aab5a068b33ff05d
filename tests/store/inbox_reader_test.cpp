#include <gmock/gmock.h>

#include "store/sql/inboxes.hpp"
#include "store/sql/tables.hpp"
#include "store/temp_database.hpp"

namespace troupe::store {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Inboxes : WithDatabase {
  static constexpr NodeId node = 7;

  Inboxes() { RowWriter<Room>(rooms).insert(*db); }

  void add(InboxItemId id, RoomId room = 1) {
    db->execute("INSERT INTO inbox VALUES ($1, $2, '', 0, 0, 0, 'item')", {id, room});
  }

  /// Reads until nothing more is to be had.
  std::vector<InboxItemId> read() {
    std::vector<InboxItemId> ids;
    for (bool has_more = true; has_more;) {
      reader.select(*db, node);
      db->sync();
      const InboxReader::Result result = reader.take();
      has_more = result.has_more;
      for (const InboxBatch& items : result.rooms) {
        for (const InboxEntry& entry : items.entries) ids.push_back(entry.id);
      }
    }
    return ids;
  }

  std::vector<Room> rooms{{.id = 1, .owner = node, .is_running = true},
                          {.id = 2, .owner = node, .is_running = true},
                          {.id = 3, .owner = node + 1, .is_running = true}};
  InboxReader reader;
};

TEST_F(Inboxes, AnItemThatCommitsLateIsDeliveredAndNoneTwice) {
  add(5);
  add(6, 3);
  EXPECT_THAT(read(), ElementsAre(5));
  add(4);
  EXPECT_THAT(read(), ElementsAre(4));
  EXPECT_THAT(read(), IsEmpty());
}

TEST_F(Inboxes, ANewEpochGetsAllThatIsLeftAgainAndInOrder) {
  add(1);
  add(2);
  read();
  add(3);
  db->execute("DELETE FROM inbox WHERE id = 1");
  db->execute("UPDATE rooms SET epoch = 2");
  EXPECT_THAT(read(), ElementsAre(2, 3));
}

TEST_F(Inboxes, ALongQueueIsDeliveredInPartsAndHoldsUpNoOtherRoom) {
  for (InboxItemId id = 1; id <= 3000; ++id) add(id);
  add(3001, 2);
  const std::vector<InboxItemId> first = read();
  EXPECT_EQ(first.size(), InboxReader::max_delivered + 1);
  EXPECT_EQ(first.back(), 3001);
  db->execute("DELETE FROM inbox WHERE id <= 2");
  EXPECT_THAT(read(), ElementsAre(1001, 1002));
}

}  // namespace
}  // namespace troupe::store
