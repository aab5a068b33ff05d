#include "failures/support/instances.hpp"

#include "failures/support/draft.hpp"
#include "net/secrets.hpp"
#include "schema/stored.capnp.h"

namespace troupe::harness {
namespace {

using WhoMayEnter = OnEachStore;
TROUPE_ON_EACH_STORE(WhoMayEnter);

std::uint64_t open_party_room(Testbed& bed, const std::string& blueprint, const Words& party) {
  const std::string token = net::read_secret(bed.data() + '/' + net::backend_token_file);
  const Json wanted{{"blueprint", blueprint}, {"party", party}};
  return Json::parse(fetch(bed.node(0), {"POST", "/backend/rooms", token, wanted.dump()}).body)
      .at("room");
}

void walk_until_at(Player& player, grid::Cell goal) {
  wait_for("a walk to end", [&] {
    player.step_toward(goal);
    return player.self().cell == goal;
  });
}

TEST_P(WhoMayEnter, NoRouteOpensACopyOfAWorldWhoseMonstersPay) {
  Testbed bed({.store = GetParam(), .content = instances_content});
  Player ann(bed.node(0).gateway(), "ann");
  bots::Client& client = ann.client();
  EXPECT_EQ(ann.outcome_of(client.create("den")), "copiesNotAllowed");
  EXPECT_EQ(ann.outcome_of(client.create("mine", "den")), "copiesNotAllowed");
  EXPECT_EQ(ann.outcome_of(client.join("mine", "den")), "copiesNotAllowed");
  EXPECT_EQ(ann.outcome_of(client.join(open_party_room(bed, "den", {"bob"}))), "privateRoom");
  EXPECT_EQ(bed.count("rooms WHERE is_private = 0"), 0);

  const auto den = ann.join("den").getRoom().getId();
  EXPECT_EQ(ann.outcome_of(client.join("den")), "alreadyInRoom");
  ann.create("mine", "plaza");
  EXPECT_EQ(ann.join("den").getRoom().getId(), den);
}

TEST(Copies, ThatWereOpenBeforeAReloadTakeNoMorePlayers) {
  Testbed bed({.nodes = 1, .content = test_content});
  Player ann(bed.node(0).gateway(), "ann");
  const auto copy = ann.create("mine", "yard").getRoom().getId();
  const Draft draft(test_content);
  draft.replace("rooms.csv", "4 2,200,no,yes", "4 2,200,no,");
  bed.admin_json({"reload", draft.path()});

  Player bob(bed.node(0).gateway(), "bob");
  EXPECT_EQ(bob.outcome_of(bob.client().join(copy)), "copiesNotAllowed");
  EXPECT_EQ(bob.outcome_of(bob.client().join("mine")), "copiesNotAllowed");
}

TEST(Copies, AnEmptyWorldStaysOpenUntilItsMonstersAreBack) {
  Testbed bed({.nodes = 1, .options = {"--empty-room-seconds", "1"}, .content = instances_content});
  Player ann(bed.node(0).gateway(), "ann");
  ann.join("den");
  const auto before_leaving = Clock::now();
  ann.leave();
  wait_for("the den to close", [&] { return bed.count("rooms") == 0; });
  EXPECT_GE(Clock::now() - before_leaving, 4500ms);
}

TEST_P(WhoMayEnter, OnlyAPortalOrTheBackendLeadsIntoAPortalRoom) {
  Testbed bed({.store = GetParam(), .content = instances_content});
  Player ann(bed.node(0).gateway(), "ann");
  ann.join("plaza");
  ann.move(grid::Direction::right);
  wait_until_in(ann, "garden");

  Player bob(bed.node(1).gateway(), "bob");
  bots::Client& client = bob.client();
  EXPECT_EQ(bob.outcome_of(client.join("garden")), "portalRequired");
  EXPECT_EQ(bob.outcome_of(client.join(ann.client().room())), "portalRequired");
  EXPECT_EQ(bob.outcome_of(client.join("mine", "garden")), "portalRequired");
  EXPECT_EQ(bob.outcome_of(client.create("crypt")), "portalRequired");
  const auto listed = bob.inbox().answer_to(client.list_rooms()).getRooms();
  EXPECT_EQ(listed.getRooms().size(), 1U);
  EXPECT_EQ(listed.getBlueprints().size(), 7U);
  EXPECT_EQ(bob.outcome_of(client.join(open_party_room(bed, "crypt", {"bob"}))), "joined");
}

TEST_P(WhoMayEnter, ANewInstanceStartsAPlayerAtItsSpawn) {
  Testbed bed({.store = GetParam(), .content = instances_content});
  Player ann(bed.node(0).gateway(), "ann");
  const auto walk_off_and_leave = [&] {
    walk_until_at(ann, {4, 3});
    ann.leave();
  };
  ann.create("gate");
  walk_off_and_leave();
  ann.create("gate");
  EXPECT_EQ(ann.self().cell, instances_spawn);

  const auto den = ann.join("den").getRoom().getId();
  walk_off_and_leave();
  ann.join("den");
  EXPECT_EQ(ann.self().cell, (grid::Cell{4, 3}));

  ann.leave();
  Player bob(bed.node(0).gateway(), "bob");
  Player cat(bed.node(1).gateway(), "cat");
  bob.join(den);
  cat.join(den);
  EXPECT_NE(ann.join("den").getRoom().getId(), den);
  EXPECT_EQ(ann.self().cell, instances_spawn);
}

TEST_P(WhoMayEnter, APartyStaysTogetherFromFloorToFloor) {
  Testbed bed({.store = GetParam(), .content = instances_content});
  const std::uint64_t gate = open_party_room(bed, "gate", {"ann", "bob"});
  Player ann(bed.node(0).gateway(), "ann");
  Player bob(bed.node(1).gateway(), "bob");
  Player eve(bed.node(0).gateway(), "eve");
  ann.join(gate);
  bob.join(gate);
  eve.create("gate");
  const auto descend = [](Player& player, const std::string& floor) {
    walk_until_at(player, {8, 3});
    player.move(grid::Direction::down);
    wait_until_in(player, floor);
  };

  // Each floor has its portal at 8 2.
  walk_until_at(ann, {8, 3});
  walk_until_at(bob, {7, 2});
  ann.move(grid::Direction::down);
  wait_for("ann to go", [&] { return players_in_view(bob) == 1; });
  bob.move(grid::Direction::right);
  wait_until_in(ann, "crypt");
  wait_until_in(bob, "crypt");
  EXPECT_EQ(ann.client().room(), bob.client().room());

  descend(ann, "tomb");
  descend(eve, "crypt");
  EXPECT_NE(eve.client().room(), bob.client().room());
  descend(eve, "tomb");
  descend(bob, "tomb");
  EXPECT_EQ(bob.client().room(), ann.client().room());
  EXPECT_NE(eve.client().room(), ann.client().room());
  EXPECT_THAT(audit(bed), IsEmpty());
}

TEST_P(WhoMayEnter, EachRoomHasASecretOfItsOwnThatNoClientOrListShows) {
  Testbed bed({.store = GetParam(), .content = instances_content});
  Player ann(bed.node(0).gateway(), "ann");
  std::set<Bytes> keys;
  for (const char* name : {"first", "second"}) {
    const auto joined = ann.create(name, "plaza");
    EXPECT_EQ(joined.getSeed(), 0U);
    const std::string own = fmt::format("checkpoints WHERE room = {}", joined.getRoom().getId());
    wait_for("a checkpoint", [&] { return bed.count(own) > 0; });
    const Bytes state = bed.query("SELECT state FROM " + own).at(0).bytes();
    room::PackedReader saved(state);
    const auto checkpoint = saved.root<stored::Checkpoint>();
    EXPECT_EQ(checkpoint.getKey().size(), 32U);
    keys.insert(copy_of(room::as_bytes(checkpoint.getKey())));
    EXPECT_THAT(bed.rooms().dump(), testing::Not(HasSubstr(std::to_string(checkpoint.getSeed()))));
  }
  EXPECT_EQ(keys.size(), 2U);
}

}  // namespace
}  // namespace troupe::harness
