#include "bots/gateway_list.hpp"

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

namespace troupe::bots {
namespace {

using testing::ElementsAre;
using testing::Pair;

TEST(Gateways, AreReadFromAList) {
  EXPECT_THAT(parse_gateways("a:1, ws://[::1]:7701/"),
              ElementsAre(Gateway{"a", 1}, Gateway{"::1", 7701, Scheme::websocket}));
  for (const char* secure : {"tls://a:1", "wss://[::1]:2"}) {
    EXPECT_EQ(to_string(parse_gateways(secure).at(0)), secure);
  }
  EXPECT_THROW(parse_gateways("tls://a:1", "no such file"), std::invalid_argument);
  for (const char* wrong : {"", "a", "a:", ":1", "a:0", "a:70000", "a:1x", "http://a:1", "a:1,"}) {
    EXPECT_THROW(parse_gateways(wrong), std::invalid_argument) << wrong;
  }
}

TEST(GatewayList, ForgetsWhatTheClusterNoLongerNamesButNotWhatWasGiven) {
  const Gateway given{"given", 1};
  const Gateway added{"added", 1};
  GatewayList list({given}, 0);
  list.learn({given, {"gone", 1}});
  list.learn({added});
  std::vector<Gateway> taken;
  while (const auto next = list.take_next({})) taken.push_back(*next);
  EXPECT_THAT(taken, testing::UnorderedElementsAre(given, added));
}

TEST(GatewayList, SpreadsTheClientsOfALostNodeOverTheOthers) {
  const std::vector<Gateway> nodes{{"lost", 1}, {"a", 1}, {"b", 1}};
  std::map<std::string, int> picks;
  for (int client = 0; client < 200; ++client) {
    GatewayList list(nodes, std::hash<std::string>()(std::to_string(client)));
    list.on_welcome(nodes[0]);
    list.learn(nodes);
    list.on_loss(nodes[0], {});
    EXPECT_EQ(list.take_preferred({}), std::nullopt);
    ++picks[list.take_next({}).value().host];
  }
  EXPECT_THAT(picks, ElementsAre(Pair("a", testing::Gt(70)), Pair("b", testing::Gt(70))));
}

}  // namespace
}  // namespace troupe::bots
