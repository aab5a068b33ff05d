#include <future>

#include "safety/site.hpp"

namespace troupe::harness {
namespace {

using Economy = OnEachStore;
TROUPE_ON_EACH_STORE(Economy);

std::vector<std::future<Reply>> all_at_once(int count, const std::function<Reply(int)>& request) {
  std::vector<std::future<Reply>> replies;
  replies.reserve(count);
  for (int i = 0; i < count; ++i) replies.push_back(std::async(std::launch::async, request, i));
  return replies;
}

TEST_P(Economy, RacingDebitsNeverGoBelowZero) {
  Site site({}, 2, GetParam());
  site.transfer("ann", "grant", {"gold:100"});
  std::map<int, int> statuses;
  for (auto& reply : all_at_once(40, [&](int i) {
         return site.transfer("ann", fmt::format("buy{}", i), {"gold:-10", "sword:1"}, i % 2);
       })) {
    ++statuses[reply.get().status];
  }
  EXPECT_EQ(statuses, (std::map<int, int>{{200, 10}, {409, 30}}));
  EXPECT_EQ(site.balance("ann", "gold"), 0);
  EXPECT_EQ(site.balance("ann", "sword"), 10);
}

TEST_P(Economy, ARetriedDebitIsTakenOnceAndItsKeyServesNoOther) {
  Site site({}, 2, GetParam());
  EXPECT_EQ(site.transfer("ann", "buy", {"gold:-60"}).status, 409);
  site.transfer("ann", "grant", {"gold:100"});
  int firsts = 0;
  for (auto& pending :
       all_at_once(20, [&](int i) { return site.transfer("ann", "buy", {"gold:-60"}, i % 2); })) {
    const Reply reply = pending.get();
    EXPECT_EQ(reply.body.at("balances"), Json({{"gold", 40}}));
    firsts += reply.body.at("repeated") ? 0 : 1;
  }
  EXPECT_EQ(firsts, 1);
  EXPECT_EQ(site.transfer("ann", "buy", {"gold:-1"}).status, 422);
  EXPECT_EQ(site.transfer("bob", "grant", {"gold:100"}).status, 422);
  EXPECT_EQ(site.count("ledger"), 2);
}

TEST_P(Economy, AnOfflinePlayerFindsAGrantAndAnOnlineOneIsToldAtOnce) {
  Site site({}, 2, GetParam());
  EXPECT_EQ(site.backend("GET", "players/ann").status, 404);
  site.transfer("ann", "welcome", {"gem:3"});
  Player ann(site.login_of("ann", 1));
  ann.wait_until_online();
  EXPECT_EQ(ann.welcome().getProfile().getBalances()[0].getAmount(), 3);
  ann.join("yard");

  site.transfer("ann", "boost", {"gem:-1", "exp:100"});
  const auto reward = ann.inbox().next(Message::REWARD).getReward();
  EXPECT_EQ(reward.getItems()[0].getAmount(), -1);
  EXPECT_EQ(reward.getProfile().getLevel(), 2);
  wait_for("the new level in the room", [&] { return ann.self().level == 2; });

  const Json profile = site.backend("GET", "players/ann").body;
  EXPECT_EQ(profile["balances"], Json({{"exp", 100}, {"gem", 2}, {"gold", 0}}));
  EXPECT_EQ(profile["level"], 2);
  EXPECT_EQ(profile["node"], "n1");
  EXPECT_EQ(profile["room"], ann.client().room());
}

TEST_P(Economy, ALedgerPagedDuringWritesMissesNoRow) {
  Site site({}, 2, GetParam());
  Player ann(site.gateway(1), "ann");
  ann.join("horde");
  auto grants = all_at_once(4, [&](int writer) {
    for (int i = 0; i < 25; ++i)
      site.transfer("bob", fmt::format("{}-{}", writer, i), {"gem:1"}, writer % 2);
    return Reply{};
  });
  ann.cast(quake, ann.id());

  std::int64_t cursor = 0;
  std::map<std::string, int> sums;
  wait_for(
      "600 entries",
      [&] {
        const Json page = site.backend("GET", fmt::format("ledger?after={}&limit=17", cursor)).body;
        for (const Json& entry : page.at("entries")) {
          EXPECT_EQ(entry["entry"], ++cursor);
          EXPECT_NE(entry["room"].is_null(), entry["key"].is_null());
          sums[entry["item"]] += entry["amount"].get<int>();
        }
        EXPECT_EQ(page["cursor"], cursor);
        return cursor >= 600;
      },
      60s);
  EXPECT_EQ(sums, (std::map<std::string, int>{{"gem", 100}, {"gold", 500}}));
  EXPECT_EQ(site.backend("GET", "ledger?player=bob&limit=1000").body["entries"].size(), 100);
}

TEST_P(Economy, DeletingAnAccountLeavesOnlyNamelessLedgerRows) {
  Site site({}, 1, GetParam());
  site.transfer("ann", "grant", {"gold:7"});
  Player ann(site.login_of("ann"));
  ann.wait_until_online();
  ann.create("mine", "yard");
  EXPECT_EQ(site.backend("DELETE", "players/ann").status, 200);
  EXPECT_EQ(ann.wait_until_ended().reason, "kicked");

  EXPECT_EQ(site.backend("GET", "players/ann").status, 404);
  EXPECT_EQ(
      site.count("accounts") + site.count("balances") + site.count("rooms WHERE creator <> ''"), 0);
  const Json entry = site.backend("GET", "ledger").body["entries"][0];
  EXPECT_EQ(entry["player"], nullptr);
  EXPECT_EQ(entry["amount"], 7);
  EXPECT_EQ(login_outcome(site.login_of("ann")), "welcome");
  EXPECT_EQ(site.backend("GET", "players/ann").body["gold"], 0);
}

TEST(Transfers, AWrongOneIsRefusedWithItsCauseAndChangesNothing) {
  Site site;
  const auto with = [](const Json& item) { return Json{{"key", "k"}, {"items", {item}}}; };
  const std::vector<std::pair<Json, std::string>> cases{
      {"gold", "JSON object"},
      {{{"items", {"gold:1"}}}, "'key' is missing"},
      {{{"key", "k"}, {"items", Json::array()}}, "'items' is empty"},
      {{{"key", "k"}, {"item", "gold:1"}}, "unknown key 'item'"},
      {with(5), "items must be"},
      {with("gold"), "not like gold:500"},
      {with(":5"), "not like gold:500"},
      {with("gold:0"), "not like gold:500"},
      {with("gold:1.5"), "not like gold:500"},
      {with("gold:99999999999999999999"), "not like gold:500"}};
  for (const auto& [body, cause] : cases) {
    const Reply reply = site.backend("POST", "players/ann/transfers", body);
    EXPECT_EQ(reply.status, 400) << body;
    EXPECT_THAT(reply.body.value("error", ""), HasSubstr(cause));
  }
  EXPECT_EQ(site.transfer("a%0Ab", "k", {"gold:1"}).status, 400);
  EXPECT_EQ(site.transfer("ann", std::string(300'000, 'k'), {"gold:1"}).status, 413);
  EXPECT_EQ(site.count("ledger") + site.count("accounts"), 0);
}

}  // namespace
}  // namespace troupe::harness
