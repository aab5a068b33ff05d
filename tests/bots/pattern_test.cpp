#include "bots/pattern.hpp"

#include <capnp/message.h>
#include <gmock/gmock.h>

#include <set>

#include "room/encoding.hpp"

namespace troupe::bots {
namespace {

using nlohmann::json;
using testing::ElementsAre;

class PatternTest : public testing::Test {
 protected:
  PatternTest() {
    capnp::MallocMessageBuilder message;
    auto snapshot = message.initRoot<wire::RoomData>();
    auto update = snapshot.getBody().initAs<wire::script::Update>();
    update.setState(room::as_data(json::to_msgpack(R"({"hp": {"ann": 3, "bob": 4}})"_json)));
    update.setView(room::as_data(json::to_msgpack(R"({"hand": [7, 8], "pile": []})"_json)));
    mirror.apply_snapshot(snapshot);
  }

  /// The different values that it gives in many tries, as JSON.
  std::set<std::string> values_of(const std::string& text, int tries = 200) {
    const Pattern pattern(json::parse(text));
    std::set<std::string> values;
    for (int count = 0; count < tries; ++count) {
      const auto value = pattern.fill({random, mirror, account, count});
      values.insert(value ? value->dump() : "nothing");
    }
    return values;
  }

  Random random{1};
  ScriptMirror mirror{"script"};
  std::string account = "ann";
};

TEST_F(PatternTest, VariesTheMarkedPartsAndKeepsTheRest) {
  EXPECT_THAT(values_of(R"({"a": [1, {"$between": [-1, 0]}], "b": {}})"),
              ElementsAre(R"({"a":[1,-1],"b":{}})", R"({"a":[1,0],"b":{}})"));
  EXPECT_THAT(values_of(R"({"$one_of": ["up", {"$between": [5, 6]}]})"),
              ElementsAre(R"("up")", "5", "6"));
  EXPECT_THAT(values_of(R"({"$count": 5})", 3), ElementsAre("5", "6", "7"));

  const auto angles = values_of(R"({"$between": [1, 1.5]})");
  EXPECT_EQ(angles.size(), 200);
  EXPECT_THAT(angles, testing::Each(testing::MatchesRegex("1\\.[0-4].*")));
}

TEST_F(PatternTest, ReadsTheViewAndTheState) {
  EXPECT_THAT(values_of(R"({"$view": "hand.1"})"), ElementsAre("7"));
  EXPECT_THAT(values_of(R"({"$view": "hand.*"})"), ElementsAre("7", "8"));
  EXPECT_THAT(values_of(R"({"$view": "hand.#"})"), ElementsAre("1", "2"));
  EXPECT_THAT(values_of(R"({"$state": "hp.#"})"), ElementsAre(R"("ann")", R"("bob")"));
  EXPECT_THAT(values_of(R"({"$state": "hp.$me"})"), ElementsAre("3"));
  for (const std::string path : {"hand.0", "hand.3", "hand.x", "hand.1.x", "pile.*", "hp"}) {
    EXPECT_THAT(values_of(R"([{"$view": ")" + path + R"("}])"), ElementsAre("nothing")) << path;
  }
}

}  // namespace
}  // namespace troupe::bots
