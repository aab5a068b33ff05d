#include "safety/site.hpp"

namespace troupe::harness {
namespace {

using Entry = OnEachStore;
TROUPE_ON_EACH_STORE(Entry);

std::string ticket_for(Site& site, const std::string& player,
                       const std::string& blueprint = "vault", int seconds = 60) {
  const Json wanted{{"player", player}, {"blueprint", blueprint}, {"seconds", seconds}};
  return site.backend("POST", "tickets", wanted).body.at("ticket");
}

std::string enter_vault(Player& player, const std::string& ticket) {
  player.client().set_ticket(ticket);
  return player.outcome_of(player.client().join("vault"));
}

std::string deploy_kind(Player& player, int x, std::uint32_t kind) {
  return player.refusal_of(player.client().play([&](capnp::AnyPointer::Builder body) {
    auto deploy = body.initAs<wire::battle::Input>().initDeploy();
    deploy.setX(x);
    deploy.setKind(kind);
  }));
}

TEST_P(Entry, ATicketLetsItsOwnPlayerIntoItsOwnRoomOnce) {
  Site site({}, 1, GetParam());
  Player ann(site.gateway(), "ann");
  Player bob(site.gateway(), "bob");
  const std::string ticket = ticket_for(site, "ann");
  EXPECT_EQ(enter_vault(ann, ""), "ticketRequired");
  EXPECT_EQ(enter_vault(ann, ticket_for(site, "ann", "yard")), "ticketRequired");
  EXPECT_EQ(enter_vault(bob, ticket), "ticketRequired");
  EXPECT_EQ(enter_vault(ann, ticket), "joined");
  EXPECT_EQ(bob.outcome_of(bob.client().join(ann.client().room())), "ticketRequired");
  EXPECT_EQ(bob.outcome_of(bob.client().create("mine", "vault")), "ticketRequired");
  ann.leave();
  EXPECT_EQ(enter_vault(ann, ticket), "ticketRequired");

  const std::string brief = ticket_for(site, "ann", "vault", 1);
  pass_time(1100ms);
  EXPECT_EQ(enter_vault(ann, brief), "ticketRequired");
}

// The database hears of an arrival a moment after the player does.
TEST(Tickets, OneIsNotUsedTwiceByAskingAgainAtOnce) {
  Site site;
  Player ann(site.gateway(), "ann");
  for (int round = 0; round < 5; ++round) {
    const std::string ticket = ticket_for(site, "ann");
    ASSERT_EQ(enter_vault(ann, ticket), "joined");
    ann.client().set_ticket(ticket);
    ASSERT_EQ(ann.outcome_of(ann.client().create("another", "vault")), "ticketRequired");
    ann.leave();
  }
}

TEST(Tickets, APortalIsNoWayRoundThem) {
  Site site;
  Player ann(site.gateway(), "ann");
  ann.join("porch");
  ann.move(grid::Direction::right);
  EXPECT_EQ(reason_of(ann.inbox().next(Message::REFUSAL)), "ticketRequired");
  EXPECT_EQ(site.count("rooms WHERE blueprint = 'vault'"), 0);
}

TEST(Tickets, BenchEntersWithThem) {
  Site site;
  write_file(site.file("tickets"), ticket_for(site, "bot-0") + '\n' + ticket_for(site, "bot-1"));
  write_file(site.file("vault.jsonc"), R"({"groups": [{"blueprint": "vault", "actions": []}]})");
  const Finished bench =
      site.bench({"--workload", site.file("vault.jsonc"), "--tickets", site.file("tickets"),
                  "--prefix", "bot", "--sessions", "2", "--seconds", "0.2", "--warm-up", "0"});
  ASSERT_EQ(bench.exit_code, 0) << bench.err;
  EXPECT_EQ(bench.json()["sessions"], 2);
}

TEST_P(Entry, APartysRoomWaitsForItsMembersAndAdmitsNobodyElse) {
  Site site({}, 2, GetParam());
  const Reply made =
      site.backend("POST", "rooms", {{"blueprint", "vault"}, {"party", Words{"ann", "bob"}}});
  const std::uint64_t room = made.body.at("room");
  Player ann(site.gateway(0), "ann");
  Player bob(site.gateway(1), "bob");
  Player eve(site.gateway(0), "eve");
  EXPECT_EQ(eve.outcome_of(eve.client().join(room)), "privateRoom");
  ann.join(room);
  ann.leave();
  pass_time(1500ms);  // Any other private room closes after a second without players.
  bob.join(room);
  ann.join(room);
  EXPECT_EQ(players_in_view(ann), 2);

  EXPECT_EQ(
      site.backend("POST", "rooms", {{"blueprint", "vigil"}, {"party", Words{"a", "b"}}}).status,
      422);
  EXPECT_EQ(site.backend("POST", "rooms", {{"blueprint", "nowhere"}, {"party", {"a"}}}).status,
            422);
}

TEST(Parties, ARoomThatNobodyComesToClosesWhenItsTimeIsUp) {
  Site site;
  ASSERT_EQ(
      site.backend("POST", "rooms", {{"blueprint", "yard"}, {"party", {"ann"}}, {"seconds", 1}})
          .status,
      200);
  EXPECT_TRUE(eventually([&] { return site.count("rooms") + site.count("invitations") == 0; }));
}

TEST(Loadouts, SkillsChangeLiveAndOutlastAMoveAndALogin) {
  Site site({}, 2);
  std::optional<Player> ann(std::in_place, site.gateway(), "ann");
  ann->join("yard");
  const auto knows = [&](combat::SkillId skill) {
    return ann->world().own().ready_at.contains(skill);
  };
  EXPECT_EQ(site.backend("PUT", "players/ann/loadout", {{"skills", {99}}}).status, 422);
  EXPECT_EQ(site.backend("PUT", "players/ann/loadout", {{"skills", {gift}}}).body["skills"],
            Json({gift}));
  wait_for("the new skill", [&] { return knows(gift); });

  const std::uint64_t room = ann->client().room();
  site.move(room, site.other_than(site.owner_of(room)));
  wait_for_epoch(*ann, 2);
  EXPECT_EQ(ann->refusal_of(ann->cast(gift, ann->id())), "");
  EXPECT_EQ(ann->refusal_of(ann->cast(slow_prick, ann->id())), "unknownSkill");
  ann->leave();
  ann.emplace(site.gateway(1), "ann").join("lane");
  EXPECT_TRUE(knows(gift));

  site.backend("PUT", "players/ann/loadout", Json::object());
  wait_for("the level's skills", [&] { return knows(poke) && !knows(gift); });
}

TEST(Loadouts, OperatorsLimitABattleLiveAndAfterAMove) {
  Site site({}, 2);
  site.backend("PUT", "players/ann/loadout", {{"operators", {2}}});
  Player ann(site.login_of("ann"));
  ann.wait_until_online();
  const std::uint64_t room = ann.create("vigil").getRoom().getId();
  EXPECT_EQ(deploy_kind(ann, 0, 1), "unknownOperator");
  site.move(room, site.other_than(site.owner_of(room)));
  wait_for_epoch(ann, 2);
  EXPECT_EQ(deploy_kind(ann, 0, 1), "unknownOperator");
  EXPECT_EQ(deploy_kind(ann, 0, 2), "");

  site.backend("PUT", "players/ann/loadout", {{"operators", {1}}});
  EXPECT_TRUE(eventually([&] { return deploy_kind(ann, 1, 1).empty(); }));
  EXPECT_EQ(deploy_kind(ann, 2, 2), "unknownOperator");
}

}  // namespace
}  // namespace troupe::harness
