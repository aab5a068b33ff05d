#include <future>

#include "room/encoding.hpp"
#include "safety/site.hpp"

namespace troupe::harness {
namespace {

using Operators = OnEachStore;
TROUPE_ON_EACH_STORE(Operators);

TEST_P(Operators, ABanEndsTheLoginAndRefusesTheNextUntilLifted) {
  Site site({}, 2, GetParam());
  Player ann(site.gateway(1), "ann");
  ann.join("yard");
  EXPECT_EQ(site.api("POST", "players/ann/ban?minutes=0").status, 400);
  site.admin_json({"ban", "ann", "--minutes", "5", "--reason", "cheating"});
  const bots::Ending ending = ann.wait_until_ended();
  EXPECT_EQ(ending.reason, "banned");
  EXPECT_EQ(ending.detail, "cheating");
  EXPECT_EQ(site.player("ann")["room"], nullptr);

  const bots::Ending again = Player(site.login_of("ann")).wait_until_ended();
  EXPECT_EQ(again.reason, "banned");
  EXPECT_EQ(again.detail, "cheating");
  site.admin_json({"unban", "ann"});
  EXPECT_EQ(login_outcome(site.login_of("ann")), "welcome");
}

TEST_P(Operators, AMuteHoldsAcrossLoginsUntilLifted) {
  Site site({}, 2, GetParam());
  std::optional<Player> ann(std::in_place, site.gateway(1), "ann");
  const auto say = [&] { return ann->refusal_of(ann->client().chat("hello")); };
  ann->join("yard");
  site.admin_json({"mute", "ann"});
  EXPECT_EQ(say(), "muted");
  ann.emplace(site.gateway(0), "ann").wait_until_in_room();
  EXPECT_EQ(say(), "muted");
  EXPECT_EQ(ann->inbox().count(Message::CHAT), 0);
  site.admin_json({"unmute", "ann"});
  EXPECT_EQ(say(), "");
}

TEST_P(Operators, AnAnnouncementReachesEveryNodeAndEachActionIsLogged) {
  Site site({}, 2, GetParam());
  Player ann(site.gateway(0), "ann");
  Player bob(site.gateway(1), "bob");
  site.admin_json({"announce", "Back in <5> minutes"});
  for (Player* player : {&ann, &bob}) {
    EXPECT_EQ(player->inbox().next(Message::ANNOUNCEMENT).getAnnouncement(), "Back in <5> minutes");
  }
  EXPECT_EQ(site.api("POST", "players/nobody/kick").status, 404);
  wait_for_log(site.node(0), "operator at 127.0.0.1: POST /api/players/nobody/kick (404)");
  const Json actions = site.admin_json({"log"})["actions"];
  EXPECT_EQ(column_of(actions, "action"),
            (Words{"POST /api/players/nobody/kick", "POST /api/announce Back in <5> minutes"}));
  EXPECT_EQ(actions[0]["status"], 404);
  EXPECT_EQ(actions[1]["from"], "127.0.0.1");
}

TEST_P(Operators, SearchFindsRoomsAndPlayersAndTakesWildcardsAsText) {
  Site site({}, 1, GetParam());
  Player ann(site.gateway(), "ann");
  Player anna(site.gateway(), "anna");
  Player odd(site.gateway(), "%odd");
  ann.create("red den", "yard");
  anna.create("blue den", "yard");
  odd.create("100%", "yard");
  const auto found = [&](const char* what, const std::string& query) {
    return column_of(site.api("GET", what + query).body.at(what), "name");
  };
  EXPECT_EQ(found("players", "?search=ann"), (Words{"ann", "anna"}));
  EXPECT_EQ(found("players", "?search=%25"), Words{"%odd"});
  EXPECT_EQ(found("rooms", "?search=den"), (Words{"red den", "blue den"}));
  EXPECT_EQ(found("rooms", "?search=red+den"), Words{"red den"});
  EXPECT_EQ(found("rooms", "?search=%25"), Words{"100%"});
  EXPECT_EQ(found("rooms", fmt::format("?limit=1&after={}", ann.client().room())),
            Words{"blue den"});
  EXPECT_EQ(site.api("GET", "rooms?limit=2").body["more"], true);
  EXPECT_EQ(site.api("GET", "rooms?limit=many").status, 400);
}

TEST(AdminCommand, PrintsNoDirectionMarkOfAPlayersTextRaw) {
  const std::string mark = Json::parse(R"("\u202e")");
  const std::string name = "ann" + mark + "evil";
  Site site;
  Player ann(site.gateway(), name);
  ann.create("den" + mark, "yard");
  site.admin_json({"mute", name});
  for (const Words& words : {Words{"players"}, Words{"player", name}, Words{"rooms"}, Words{"log"},
                             Words{"players", "--json"}, Words{"player", "bob" + mark}}) {
    const Finished printed = site.admin(words);
    EXPECT_THAT(printed.out + printed.err,
                testing::AllOf(HasSubstr("\\u202e"), Not(HasSubstr(mark))))
        << words.front();
  }
  EXPECT_EQ(site.admin_json({"player", name})["name"], name);

  site.admin_json({"announce", "hello" + mark});
  wait_for_log(site.node(0), "hello\\u202e");
  EXPECT_THAT(site.node(0).process().err(), Not(HasSubstr(mark)));
}

TEST(AdminCommand, NeverSendsItsTokenThroughAProxy) {
  Site site;
  const Ports unused;
  const std::string status =
      run_tool(Words{"env", "no_proxy=", "NO_PROXY=",
                     fmt::format("http_proxy=http://127.0.0.1:{}", unused.first())} +
               troupe_with({"admin", "status", "--data", site.data()}));
  EXPECT_THAT(status, HasSubstr("Answered by n0"));
}

TEST(RoomView, ShowsAllOfARoomAsItNowIs) {
  Site site;
  Player ann(site.gateway(), "ann");
  const std::uint64_t room = ann.join("lane").getRoom().getId();
  while (ann.self().cell.x < 20) walk(ann, grid::Direction::right);
  site.wait_until_stored(room, ann.tick());

  const std::string view = fetch(site.node(0), {"GET", fmt::format("/api/rooms/{}/view", room),
                                                site.secret("admin.token")})
                               .body;
  world::Mirror mirror;
  net::MessageSplitter().feed(bytes_of(view), view.size(), [&](ByteSpan packed) {
    room::PackedReader unpacked(packed);
    const auto message = unpacked.root<Message>();
    if (message.isScene()) {
      mirror.apply_scene(message.getScene().getBody().getAs<wire::world::Scene>());
    } else {
      mirror.apply_snapshot(0, message.getSnapshot().getBody().getAs<wire::world::Snapshot>());
    }
    return true;
  });
  EXPECT_EQ(ann.world().creatures().size(), 1);
  ASSERT_EQ(mirror.creatures().size(), 2);
  EXPECT_EQ(mirror.find(ann.id())->cell, ann.self().cell);
  EXPECT_EQ(site.api("GET", "rooms/999/view").status, 404);
}

TEST(Probes, ADrainingNodeIsHealthyButNotReady) {
  Site site({}, 2);
  const auto status = [&](const char* path) { return fetch(site.node(1), {"GET", path}).status; };
  EXPECT_EQ(status("/readyz"), 200);
  site.admin_json({"drain", "n1"});
  EXPECT_EQ(status("/readyz"), 503);
  EXPECT_EQ(status("/healthz"), 200);
  site.admin_json({"undrain", "n1"});
  EXPECT_EQ(status("/readyz"), 200);
}

TEST(Probes, AreAnsweredWhileEveryWorkerWaitsForTheDatabase) {
  Site site({}, 1, Store::postgresql);
  std::vector<std::future<Reply>> stuck;
  const auto db = site.connect();
  db->begin();
  db->execute("SET idle_in_transaction_session_timeout = 0");
  db->query("LOCK TABLE ledger");
  stuck.reserve(48);
  for (int i = 0; i < 48; ++i) {
    stuck.push_back(std::async(std::launch::async, [&] { return site.backend("GET", "ledger"); }));
  }
  wait_for("8 waiting workers",
           [&] { return site.count("pg_stat_activity WHERE wait_event_type = 'Lock'") >= 8; });
  EXPECT_EQ(fetch(site.node(0), {"GET", "/healthz"}).status, 200);
  const auto is_waiting = [](auto& reply) {
    return reply.wait_for(0s) != std::future_status::ready;
  };
  EXPECT_GT(std::ranges::count_if(stuck, is_waiting), 16) << "the probe waited its turn";
  db->commit();
}

}  // namespace
}  // namespace troupe::harness
