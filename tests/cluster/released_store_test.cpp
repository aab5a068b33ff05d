#include <gtest/gtest.h>

#include "cluster/support/cluster.hpp"
#include "cluster/support/player.hpp"

namespace troupe::harness {
namespace {

// Its node was killed while ann stood in the town. Her first step is in a checkpoint, and her
// second only in the journal. bob-0 had won two battles.
TEST(ReleasedStore, OfVersion010OpensWhole) {
  Cluster cluster({.nodes = 0});
  const std::string file = cluster.file("released.db");
  const std::string dump = TROUPE_SOURCE_DIR "/tests/fixtures/store-0.1.0.sql";
  ASSERT_EQ(Process({"/usr/bin/sqlite3", file, ".read '" + dump + "'"}).wait().exit_code, 0);
  const Node& node = cluster.add_node({"--store", file});

  const Json bob = cluster.admin_json({"player", "bob-0"});
  EXPECT_EQ(bob["gold"], 1000);
  EXPECT_EQ(bob["level"], 2);

  Player ann(node.gateway(), "ann");
  ann.wait_until_in_room();
  EXPECT_EQ(ann.joined().getRoom().getId(), 4U);
  EXPECT_EQ(ann.self().cell, (grid::Cell{22, -9}));
}

}  // namespace
}  // namespace troupe::harness
