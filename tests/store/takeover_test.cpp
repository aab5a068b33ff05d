#include "store/sql/takeover.hpp"

#include <gtest/gtest.h>

#include "store/sql/nodes.hpp"
#include "store/sql/rooms.hpp"
#include "store/sql/transaction.hpp"
#include "store/temp_database.hpp"

namespace troupe::store {
namespace {

/// Room 1 and room 2 are each one crash away from being closed.
struct CrashSuspects : WithDatabase {
  CrashSuspects() {
    self = register_node(*db, {.name = "janitor"}).id;
    Transaction tx(*db, {});
    for (const RoomId id : {1, 2}) tx.rows.rooms[id] = {.id = id, .crashes = max_crashes - 1};
    tx.commit();
  }

  void crash_a_node_that_runs(const std::set<RoomId>& rooms) {
    const Node host = register_node(*db, {.name = "host"});
    Transaction tx(*db, {.rooms = rooms});
    for (const RoomId id : rooms) tx.rows.rooms.at(id).owner = host.id;
    tx.commit();
    mark_node_dead(*db, host);

    Takeover takeover;
    takeover.find_orphans(*db, hosts);
    takeover.assign_new_owners(*db, self, hosts);
  }

  bool is_to_be_closed(RoomId room) { return find_room(*db, room)->crashes >= max_crashes; }

  NodeId self = 0;
  Placement hosts;
};

TEST_F(CrashSuspects, OnlyOneThatCrashesAloneIsClosed) {
  crash_a_node_that_runs({1, 2});
  EXPECT_FALSE(is_to_be_closed(1));
  EXPECT_FALSE(is_to_be_closed(2));
  crash_a_node_that_runs({2});
  EXPECT_FALSE(is_to_be_closed(1));
  EXPECT_TRUE(is_to_be_closed(2));
}

TEST_F(CrashSuspects, ThatAreToBeClosedGetAnOwnerAtOnce) {
  hosts.update({{.id = self, .kinds = {{"", 1}}}}, "");
  for (const RoomId room : {1, 2}) {
    crash_a_node_that_runs({room});
    EXPECT_EQ(find_room(*db, room)->owner, self);
  }
}

TEST_F(CrashSuspects, DoNotShieldEachOtherForEver) {
  for (int crash = 0; crash <= max_crashes; ++crash) crash_a_node_that_runs({1, 2});
  EXPECT_TRUE(is_to_be_closed(1));
  EXPECT_TRUE(is_to_be_closed(2));
}

}  // namespace
}  // namespace troupe::store
