#include "bots/workload.hpp"

#include <gmock/gmock.h>

namespace troupe::bots {
namespace {

const char* const built_in_workloads = TROUPE_SOURCE_DIR "/conf/workloads";

auto names_fault(const std::string& fault) {
  return testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(fault));
}

TEST(Workload, TheBuiltInOnesLoadAndAnUnknownNameListsThem) {
  for (const char* name : {"rooms", "crowd", "solo", "churn", "tour"}) {
    EXPECT_FALSE(load_workload(name, built_in_workloads).groups.front().actions.empty());
  }
  EXPECT_THAT([] { load_workload("room", built_in_workloads); },
              names_fault("none of churn, crowd, rooms, solo, tour"));
}

TEST(Workload, AFaultIsNamedWithItsPlace) {
  const auto with_action = [](const std::string& action) {
    return R"({"groups": [{"blueprint": "town", "actions": [)" + action + "]}]}";
  };
  const std::map<std::string, std::string> faults{
      {"{", "line 1"},
      {"[]", "w: expected an object"},
      {R"({"groups": []})", "'groups' is empty"},
      {R"({"groups": [{"actions": []}]})", "groups[0]: 'blueprint' is missing"},
      {with_action(R"({"do": "fly"})"), "actions[0]: 'do' must be"},
      {with_action(R"({"do": "move", "per_sec": 1})"), "unknown key 'per_sec'"},
      {with_action(R"({"do": "move", "per_second": 0})"), "'per_second' must be from"},
      {with_action(R"({"do": "send"})"), "'name' is missing"},
      {with_action(R"({"do": "call", "name": "top"})"), "'service' is missing"},
      {with_action(R"({"do": "send", "name": "a", "value": {"$any": 1}})"),
       "in 'value', '$any' is"},
      {with_action(R"({"do": "send", "name": "a", "value": [{"$between": [2, 1]}]})"), "[2,1]"},
      {with_action(R"({"do": "send", "name": "a", "value": {"$view": "#.a"}})"), "only at its end"},
      {with_action(R"({"do": "cast", "skills": "all"})"), R"('skills' cannot be "all")"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { parse_workload("w", fault.first); }, names_fault(fault.second));
  }
}

TEST(Workload, DealsPlayersOutByWeight) {
  const Workload workload{.groups = {{.weight = 2}, {.weight = 1}}};
  std::string dealt;
  for (int player = 0; player < 6; ++player) {
    const auto [group, rank] = workload.slot_of(player);
    dealt += "ab"[group] + std::to_string(rank);
  }
  EXPECT_EQ(dealt, "a0a1b0a2a3b1");
}

}  // namespace
}  // namespace troupe::bots
