// What the backend can do to a game's scripts and to its players.
#include <future>

#include "safety/scripted_site.hpp"

namespace troupe::harness {
namespace {

using Backend = OnEachStore;
TROUPE_ON_EACH_STORE(Backend);

Reply trade(Site& site, const std::string& key, const std::string& players, std::size_t node = 0) {
  return site.backend("POST", "transfers", {{"key", key}, {"players", Json::parse(players)}}, node);
}

void expect_trades_to_be_whole_and_once(Site& site) {
  Player ann(site.gateway(), "ann");
  trade(site, "grant", R"({"ann": ["gold:10"], "bob": ["sword:1"]})");
  ann.inbox().next(Message::REWARD);
  const std::string sale = R"({"ann": ["gold:-9", "sword:1"], "bob": ["gold:9", "sword:-1"]})";
  auto other = std::async(std::launch::async, [&] { return trade(site, "sale", sale, 1); });
  const Json first = trade(site, "sale", sale).body;
  EXPECT_NE(first.at("repeated"), other.get().body.at("repeated"));
  EXPECT_EQ(first.at("balances"),
            Json::parse(R"({"ann": {"gold": 1, "sword": 1}, "bob": {"gold": 9, "sword": 0}})"));

  expect_refusal(
      trade(site, "back", R"({"ann": ["sword:-1"], "bob": ["gold:-12"], "eve": ["gold:12"]})"), 409,
      "'bob' lacks 3 gold");
  expect_refusal(trade(site, "sale", R"({"ann": ["gold:-9", "sword:1"]})"), 422,
                 "another transfer");
  EXPECT_EQ(site.balance("ann", "sword"), 1);
  EXPECT_EQ(site.count("accounts"), 2);
  EXPECT_EQ(site.count("ledger"), 6);
}

void expect_mail_to_arrive_once(ScriptedSite& site) {
  const Json gift{{"key", "gift"}, {"to", "guild/17"}, {"name", "donate"}, {"message", 5}};
  std::vector<std::future<Reply>> replies(6);
  for (std::size_t i = 0; i < replies.size(); ++i) {
    replies[i] = std::async(std::launch::async,
                            [&, i] { return site.backend("POST", "mail", gift, i % 2); });
  }
  int firsts = 0;
  for (auto& reply : replies) firsts += reply.get().body.at("repeated") ? 0 : 1;
  EXPECT_EQ(firsts, 1);
  Json other = gift;
  other["message"] = 6;
  expect_refusal(site.backend("POST", "mail", other), 422, "other mail");
  site.mail("guild/17", "donate", 100);
  site.mail("guild/17", "donate", 100);

  Player cat(site.gateway(1), "cat");
  EXPECT_EQ(cat.call("guild/17", "state").at("gold"), 205);
  const auto room = cat.join("inn").getRoom().getId();
  EXPECT_EQ(site.mail(room, "shout", {{"text", "hi"}}).status, 200);
  EXPECT_EQ(cat.next_message("shout"), Json({{"message", {{"text", "hi"}}}}));

  for (const char* address : {"999999", "gild/17", "inn", "guild/"}) {
    const Json mail{{"key", "unused"}, {"to", address}, {"name", "donate"}};
    expect_refusal(site.backend("POST", "mail", mail), 404, address);
  }
  EXPECT_EQ(site.count("mail_keys"), 1);
  site.query("UPDATE mail_keys SET expires = 1");
  wait_for("the key to be forgotten", [&] { return site.count("mail_keys") == 0; });
}

void expect_messages_to_arrive(Site& site) {
  Player dan(site.gateway(0), "dan");
  Player eve(site.gateway(1), "eve");
  eve.join("inn");
  const Json gift{{"name", "gift"}, {"message", {{"gems", 3}}}};
  EXPECT_EQ(site.backend("POST", "players/eve/messages", gift).body.at("sent"), true);
  EXPECT_EQ(site.backend("POST", "players/nobody/messages", gift).body.at("sent"), false);
  site.backend("POST", "messages", {{"name", "news"}, {"message", "at noon"}});
  EXPECT_EQ(eve.next_message("gift"), gift["message"]);
  for (Player* player : {&dan, &eve}) EXPECT_EQ(player->next_message("news"), "at noon");
  EXPECT_TRUE(dan.messages("gift").empty());
}

void expect_data_to_go_with_its_account(Site& site) {
  Player fay(site.gateway(1), "fay");
  EXPECT_EQ(site.backend("GET", "players/fay/data").body, Json::object());
  fay.join("inn");
  fay.send("remember", "plum");
  wait_for("the data", [&] {
    return site.backend("GET", "players/fay/data").body == Json({{"word", "plum"}});
  });

  EXPECT_EQ(site.backend("DELETE", "players/fay").status, 200);
  expect_refusal(site.backend("GET", "players/fay/data"), 404, "fay");
  EXPECT_EQ(site.count("player_data WHERE account = 'fay'"), 0);
  Player again(site.gateway(), "fay");
  EXPECT_EQ(again.call("accounts", "state").at("deleted"), "fay");
  again.join("inn");
  EXPECT_EQ(again.send("recall"), nullptr);
}

TEST_P(Backend, TradesMailsTellsReadsAndDeletes) {
  ScriptedSite site(GetParam(), 2);
  expect_trades_to_be_whole_and_once(site);
  expect_mail_to_arrive_once(site);
  expect_messages_to_arrive(site);
  expect_data_to_go_with_its_account(site);
}

TEST_P(Backend, ReadsItsMailThatNobodyTook) {
  ScriptedSite site(GetParam());
  Player cat(site.gateway(), "cat");
  const std::string room = std::to_string(cat.join("inn").getRoom().getId());
  const Json first{{"to", room}, {"name", "unknown"}, {"message", std::string(5000, 'x')}};
  const Json second{{"to", "guild/17"}, {"name", "unknown"}, {"message", {{"level", 2}}}};
  const auto list = [&](const std::string& query = "") {
    return site.backend("GET", "mail/undelivered" + query).body;
  };
  ASSERT_EQ(site.mail("guild/17", "donate", 1).status, 200);
  std::size_t sent = 0;
  for (const Json& mail : {first, second}) {
    ASSERT_EQ(site.backend("POST", "mail", mail).status, 200);
    ++sent;
    wait_for("the mail to be listed", [&] { return list().at("entries").size() == sent; });
  }

  const Json newest = list("?limit=1");
  EXPECT_EQ(newest.at("more"), true);
  EXPECT_EQ(newest.at("entries").at(0).at("mail"), second);
  const Json rest = list("?before=" + newest.at("entries").at(0).at("id").dump());
  EXPECT_EQ(rest.at("more"), false);
  EXPECT_EQ(rest.at("entries").at(0).at("mail"), first);
  EXPECT_EQ(site.api("GET", "log?source=cluster&search=guild").body.at("entries").at(0).at("text"),
            R"(Mail unknown from the backend to guild/17 was not delivered: {"level":2})");
}

TEST(BackendLimits, AreRefusedByTheirCause) {
  ScriptedSite site(Store::sqlite, 1, {"--role", "gateway"});
  const auto post = [&](const std::string& path, const std::string& body) {
    const auto response =
        fetch(site.node(0), {"POST", "/backend/" + path, site.secret("backend.token"), body});
    return Reply{response.status, Json::parse(response.body)};
  };
  const auto mail = [&](const std::string& message) {
    return post("mail", R"({"to": "guild", "name": "donate", "message": )" + message + "}");
  };
  expect_refusal(mail(nested_lists(33)), 400, "more than 32 deep");
  expect_refusal(mail(nested_lists(100'000)), 400, "more than 32 deep");
  expect_refusal(mail(Json(std::string(70'000, 'x')).dump()), 400, "may take 65536 bytes");
  expect_refusal(mail("18446744073709551615"), 400, "too large");
  expect_refusal(mail("1e999"), 400, "overflow");
  expect_refusal(mail("[1,"), 400, "line 1");
  expect_refusal(post("mail", R"({"name": "a"})"), 400, "'to' is missing");
  expect_refusal(post("mail", R"({"to": "guild", "name": "a\nb"})"), 400, "name must be one line");
  expect_refusal(post("messages", R"({"name": "a", "message": 9007199254740993})"), 400, "2^53");

  Json crowd;
  for (int i = 0; i <= 100; ++i) crowd[std::to_string(i)] = {"gold:1"};
  expect_refusal(trade(site, "k", crowd.dump()), 400, "the limit is 100");
  expect_refusal(trade(site, "k", "{}"), 400, "at least one account");
  expect_refusal(trade(site, "k", R"({"ann": []})"), 400, "'ann' is empty");
  expect_refusal(trade(site, "k", R"({"ann": {"gold": 1}})"), 400, "must be a list");
  expect_refusal(trade(site, "k", R"({"": ["gold:1"]})"), 400, "a player's name");
  EXPECT_EQ(site.count("inbox") + site.count("ledger") + site.count("services"), 0);

  crowd.erase("100");
  EXPECT_EQ(trade(site, "k", crowd.dump()).body.at("repeated"), false);
  EXPECT_EQ(trade(site, "k", crowd.dump()).body.at("repeated"), true);
  EXPECT_EQ(mail(nested_lists(32)).status, 200);
  EXPECT_EQ(mail(Json(std::string(100, '[') + "\\\"" + std::string(100, '[')).dump()).status, 200);

  // No node runs rooms here, so the inbox fills up.
  const std::string large = Json(std::string(65'000, 'x')).dump();
  for (int i = 0; i < 260 && mail(large).status == 200;) ++i;
  expect_refusal(mail(large), 429, "is full");
}

// Whoever loses a round starts earlier in the next, so the two keep meeting.
TEST(OnePotion, IsSpentOnceByARoomOrTheBackend) {
  ScriptedSite site(Store::postgresql, 2);
  Player ann(site.gateway(0), "ann");
  site.move(ann.join("inn").getRoom().getId(), site.node(0));
  ann.wait_until_in_room();
  const int rounds = sized(40, 1000);
  int room_wins = 0;
  std::chrono::microseconds backends_delay{};
  for (int round = 0; round < rounds; ++round) {
    ASSERT_EQ(site.transfer("ann", fmt::format("grant{}", round), {"potion:1"}).status, 200);
    auto backend = std::async(std::launch::async, [&] {
      std::this_thread::sleep_for(backends_delay);
      return site.transfer("ann", fmt::format("spend{}", round), {"potion:-1"}, 1).status;
    });
    if (backends_delay < 0us) pass_time(-backends_delay);
    ann.send("drink");
    const bool has_room_won = ann.next_message("drunk");
    ASSERT_EQ(backend.get(), has_room_won ? 409 : 200) << "in round " << round;
    room_wins += has_room_won ? 1 : 0;
    backends_delay += has_room_won ? -2ms : 2ms;
  }
  fmt::print("The room won {} of {} rounds.\n", room_wins, rounds);
  EXPECT_GE(room_wins, 5);
  EXPECT_GE(rounds - room_wins, 5);
  EXPECT_EQ(site.balance("ann", "potion"), 0);
  EXPECT_EQ(site.count("ledger WHERE amount = -1"), rounds);
  EXPECT_EQ(site.count("ledger WHERE amount = -1 AND room <> 0"), room_wins);
}

}  // namespace
}  // namespace troupe::harness
