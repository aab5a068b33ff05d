#include "failures/support/http_api.hpp"
#include "failures/support/matches.hpp"

namespace troupe::harness {
namespace {

using nlohmann::json;
using testing::ElementsAre;

json match_for(const std::vector<std::string>& party) {
  return {{"blueprint", "match"}, {"params", {{"level", 3}}}, {"party", party}};
}

void expect_in_match(Player& player, const json& opened) {
  wait_for("the match", [&] {
    return player.inbox().count(Message::JOINED) > 0 &&
           player.joined().getRoom().getId() == opened.at("id");
  });
  player.wait_until_in_room();
  EXPECT_EQ(player.state().at("params"), (json{{"level", 3}}));
}

std::vector<std::string> reasons_left(Player& player) {
  std::vector<std::string> reasons;
  for (const auto left : player.inbox().all(Message::LEFT)) reasons.push_back(reason_of(left));
  return reasons;
}

using Openings = OnEachStore;
TROUPE_ON_EACH_STORE(Openings);

TEST_P(Openings, TakeAPartyFromWhereverItIsAndNameThoseWhoCannotCome) {
  Testbed bed({.store = GetParam(), .content = matches_content});
  Player ann(bed.node(0).gateway(), "ann");
  Player bob(bed.node(1).gateway(), "bob");
  Player cy(bed.node(1).gateway(), "cy");
  Player fourth(bed.node(0).gateway(), "fourth");
  {
    const Player gone(bed.node(0).gateway(), "gone");
  }
  wait_for("the logout", [&] { return bed.count("accounts WHERE gateway = 0") == 1; });
  ann.join("hall");
  bob.join("timer");

  ann.send("open", match_for({"ann", "gone", "bob", "nobody", "cy", "fourth"}));
  const json opened = ann.next_message("opened");
  EXPECT_EQ(opened.at("missing"), (json{"gone", "nobody", "fourth"}));
  for (Player* player : {&ann, &bob, &cy}) expect_in_match(*player, opened);
  EXPECT_THAT(reasons_left(bob), ElementsAre("summoned"));
  EXPECT_EQ(fourth.outcome_of(fourth.client().join(opened.at("id").get<std::uint64_t>())),
            "privateRoom");
  wait_for("the parameters to go",
           [&] { return bed.count("rooms WHERE length(params) > 0") == 0; });

  fourth.call("queue", "open", {{"blueprint", "queue"}, {"party", {"fourth"}}});
  EXPECT_EQ(fourth.next_message("opened"), (json{{"id", 0}, {"missing", {"fourth"}}}));
  fourth.call("queue", "open", match_for({"fourth"}));
  expect_in_match(fourth, fourth.next_message("opened"));
  EXPECT_EQ(ann.messages("opened").size(), 1U);
}

TEST_P(Openings, ThatRaceForAPlayerDoNotBothGetIt) {
  Testbed bed({.store = GetParam(), .content = matches_content});
  Player ann(bed.node(0).gateway(), "ann");
  Player bob(bed.node(1).gateway(), "bob");
  bed.move(ann.create("first", "hall").getRoom().getId(), bed.node(0));
  bed.move(bob.create("second", "hall").getRoom().getId(), bed.node(1));
  // Its gateway stands still, so it cannot arrive between the two openings.
  Node& slow = bed.add_node({"--role", "gateway"});
  Player cy(slow.gateway(), "cy");
  bed.pause_outside_a_write(slow);

  for (Player* player : {&ann, &bob}) player->start_send("open", match_for({"cy"}));
  const json first = ann.next_message("opened");
  const json second = bob.next_message("opened");
  slow.process().resume();
  EXPECT_EQ(first.at("missing").size() + second.at("missing").size(), 1U);
  expect_in_match(cy, first.at("missing").empty() ? first : second);
}

TEST(Opening, OutlastsTheNodesOfTheNewRoomOfTheOldOneAndOfThePlayer) {
  Testbed bed({.content = matches_content});
  Player ann(bed.node(0).gateway(), "ann");
  Player bob(bed.node(1).gateway(), "bob");
  Player cy(bed.node(1).gateway(), "cy");
  bed.move(ann.join("hall").getRoom().getId(), bed.node(0));
  bed.move(bob.join("timer").getRoom().getId(), bed.node(1));
  bed.pause_outside_a_write(bed.node(1));

  ann.send("open", match_for({"bob", "cy"}));
  const json opened = ann.next_message("opened");
  bed.query("UPDATE rooms SET owner = (SELECT id FROM nodes WHERE name = 'n1') WHERE id = $1",
            {opened.at("id").get<std::int64_t>()});
  bed.node(1).process().kill();
  EXPECT_THAT(opened.at("missing"), IsEmpty());
  for (Player* player : {&bob, &cy}) expect_in_match(*player, opened);
}

TEST(Opening, TakesOnThePlayersOfARoomThatFinishesInTheSameTick) {
  Testbed bed({.nodes = 1, .content = matches_content});
  Player ann(bed.node(0).gateway(), "ann");
  ann.join("hall");
  ann.send("start", match_for({"ann"}));
  wait_until_in(ann, "match");
  EXPECT_EQ(ann.inbox().count(Message::SETTLEMENT), 1U);
  EXPECT_THAT(reasons_left(ann), ElementsAre("finished"));
}

TEST(Opening, BringsAllOfItsPartyIntoARoomThatHasLockedItself) {
  Testbed bed({.nodes = 1, .content = matches_content});
  Player host(bed.node(0).gateway(), "host");
  host.join("hall");
  for (const bool is_locked : {true, false}) {
    const std::vector<std::string> party{fmt::format("ann{}", is_locked),
                                         fmt::format("bob{}", is_locked)};
    Player ann(bed.node(0).gateway(), party[0]);
    Player bob(bed.node(0).gateway(), party[1]);
    host.send("open", {{"blueprint", "vault"},
                       {"params", {{"admits_all", true}, {"is_locked", is_locked}}},
                       {"party", party}});
    for (Player* player : {&ann, &bob}) wait_until_in(*player, "vault");
  }
  wait_for("both locks", [&] { return bed.count("rooms WHERE is_locked = 1") == 2; });
}

TEST(Opening, ByTheBackendTakesParametersToo) {
  Testbed bed({.nodes = 1, .content = matches_content});
  const auto post = [&](const json& body) {
    return ask_as_backend(bed, bed.node(0), "POST", "rooms", Json::parse(body.dump()));
  };
  json body = match_for({"ann"});
  const json opened{{"id", json::parse(post(body).body).at("room")}};
  Player ann(bed.node(0).gateway(), "ann");
  ann.join(opened.at("id").get<std::uint64_t>());
  expect_in_match(ann, opened);

  body["params"] = {{"text", std::string(70'000, 'x')}};
  EXPECT_THAT(post(body).body, HasSubstr("'params' may take 65536 bytes"));
}

TEST(RefusedJoin, HasTheGamesReasonIsTriedOnceAndLeavesThePlayerWhereItWas) {
  Testbed bed({.nodes = 1, .content = matches_content});
  Player host(bed.node(0).gateway(), "host");
  host.join("club");
  int tries = 0;
  for (const std::string name : {"tooYoung", "roomFull", "roomLocked", "asked", "malformed"}) {
    Player player(bed.node(0).gateway(), name);
    EXPECT_EQ(player.outcome_of(player.client().join("club")), name);
    const auto hall = player.join("hall").getRoom().getId();
    EXPECT_EQ(player.outcome_of(player.client().join("club")), name);
    wait_for("the way back", [&] { return player.inbox().count(Message::JOINED) == 2; });
    player.wait_until_in_room();
    EXPECT_EQ(player.joined().getRoom().getId(), hall);
    tries += 2;

    EXPECT_EQ(player.send("kick", name), "done");
    wait_for("the kick", [&] { return reasons_left(player).size() == 2; });
    EXPECT_THAT(reasons_left(player), ElementsAre("asked", name));
    EXPECT_THAT(player.messages("bye"), ElementsAre(name));
  }
  EXPECT_TRUE(host.mirror_is_true());
  EXPECT_EQ(host.state().at("tries"), tries);
  EXPECT_EQ(bed.count("rooms WHERE name = 'club' AND has_refused = 0"), 1);
  EXPECT_EQ(metric(bed.node(0), R"(refusals_total{reason="byRules"})"), tries);
}

TEST(RefusedJoin, CostsNeitherTheTicketNorTheData) {
  Testbed bed({.nodes = 1, .content = matches_content});
  Player ann(bed.node(0).gateway(), "ann");
  const auto issued = ask_as_backend(bed, bed.node(0), "POST", "tickets",
                                     {{"player", "ann"}, {"blueprint", "vault"}});
  const std::string ticket = json::parse(issued.body).at("ticket");
  ann.client().set_ticket(ticket);
  EXPECT_EQ(ann.outcome_of(ann.client().join("vault")), "notYet");
  EXPECT_EQ(bed.count("player_data"), 0);
  EXPECT_EQ(bed.count("ledger"), 0);

  ann.client().set_ticket(ticket);
  ann.join("vault");
  EXPECT_EQ(ann.send("visits"), 1);
  wait_for("the ticket to be spent", [&] { return bed.count("tickets") == 0; });
}

}  // namespace
}  // namespace troupe::harness
