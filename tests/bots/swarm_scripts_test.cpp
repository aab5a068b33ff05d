// A workload's own messages and calls, and runs that cannot do what they were asked to.
#include <nlohmann/json.hpp>

#include "bots/swarm_fixture.hpp"
#include "room/encoding.hpp"

namespace troupe::bots {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

class ScriptedSwarm : public SwarmTest {
 protected:
  ScriptedSwarm() { gateway.kind = "script"; }

  void set_actions(const std::string& actions) {
    options.workload =
        parse_workload("w", R"({"groups": [{"blueprint": "race", "actions": [)" + actions + "]}]}");
  }

  Report run_briefly() {
    options.length = 100ms;
    return run([](Request) { return false; }).report;
  }

  void refuse_all_inputs(const char* reason) {
    misbehave = [=](Peer& peer, Request request) {
      if (request.isInput()) peer.send_answer(request.getInput().getNumber(), 0, {}, reason);
      return false;
    };
  }

  static constexpr const char* ten_steps =
      R"({"do": "send", "name": "step", "per_second": 60, "times": 10})";
};

TEST_F(ScriptedSwarm, SendsValuesFromItsViewAndCountsTheResults) {
  set_actions(R"({"do": "send", "name": "play", "per_second": 60, "times": 10,
                  "value": {"$view": "card"}})");
  std::vector<nlohmann::json> values;
  misbehave = [&](Peer& peer, Request request) {
    if (request.isJoinByName()) {
      peer.send_view(1, 0, request.getRequest());
      peer.send_patches({}, nlohmann::json::to_msgpack(R"([{"card": 7}])"_json));
    } else if (request.isInput()) {
      const auto input = request.getInput();
      values.push_back(value::to_json(room::as_value(input.getMessage().getValue())));
      if (values.size() <= 3) peer.send_answer(input.getNumber(), 0, {}, "notYourTurn");
    }
    return request.isJoinByName();
  };
  const Report report = run().report;

  EXPECT_EQ(values, std::vector<nlohmann::json>(10, 7));
  const ActionCounts& counts = report.outcomes.actions.at("race: send play");
  EXPECT_EQ(counts.sent, 10);
  EXPECT_EQ(counts.accepted, 7);
  EXPECT_THAT(counts.refusals, ElementsAre(Pair("notYourTurn", 3)));
  EXPECT_EQ(report.outcomes.refusals, counts.refusals);
  EXPECT_GT(report.traffic.latency.count(), 0);
  EXPECT_FALSE(report.failed());
}

TEST_F(ScriptedSwarm, TimesCallsAndKeepsTheirCountsThroughAMerge) {
  set_actions(R"({"do": "call", "service": "guild", "key": {"$count": 1}, "name": "donate",
                  "per_second": 60, "times": 2})");
  std::vector<std::string> addresses;
  misbehave = [&](Peer& peer, Request request) {
    if (!request.isCall()) return false;
    addresses.emplace_back(request.getCall().getAddress());
    std::this_thread::sleep_for(50ms);
    peer.send_answer(0, request.getRequest(), {}, addresses.size() == 1 ? "tooPoor" : "");
    return true;
  };
  const Report report =
      run([&](Request request) { return request.isCall() && addresses.size() == 1; }).report;
  auto merged = nlohmann::ordered_json(report).get<Report>();
  merged.merge(report);

  EXPECT_THAT(addresses, ElementsAre("guild/1", "guild/2"));
  EXPECT_GE(merged.p99_ms(), 50);
  EXPECT_EQ(nlohmann::ordered_json(merged)["actions"].dump(),
            R"({"race: call guild donate":{"sent":4,"accepted":2,"refusals":{"tooPoor":2}}})");
  EXPECT_FALSE(merged.failed());
}

TEST_F(ScriptedSwarm, AStateThatTheSnapshotLacksIsAMismatchEvenInAShortRun) {
  set_actions(ten_steps);
  options.verify = true;
  misbehave = [](Peer& peer, Request request) {
    if (request.isResync()) peer.send_patches(nlohmann::json::to_msgpack(R"([[1]])"_json), {});
    return false;
  };
  const Outcomes outcomes = run_briefly().outcomes;
  EXPECT_EQ(outcomes.comparisons, 1);
  EXPECT_EQ(outcomes.mismatches, 1);
}

TEST_F(ScriptedSwarm, FailsIfNoMessageReachesTheRules) {
  set_actions(ten_steps);
  refuse_all_inputs("unknownMessage");
  const Report report = run().report;
  EXPECT_THAT(report.not_done, ElementsAre("race: send step: all were refused: 10 unknownMessage"));
  EXPECT_TRUE(nlohmann::ordered_json(report).get<Report>().failed());
}

TEST_F(ScriptedSwarm, PassesIfTheRulesRefuseEveryMessage) {
  set_actions(ten_steps);
  refuse_all_inputs("notYourTurn");
  EXPECT_FALSE(run().report.failed());
}

TEST_F(ScriptedSwarm, FailsForEachActionThatItCannotSend) {
  set_actions(std::string(ten_steps) + R"(, {"do": "move"},
      {"do": "send", "name": "play", "per_second": 60, "value": {"$view": "hand.*"}})");
  EXPECT_THAT(
      run().report.not_done,
      ElementsAre("race: move: none was sent, because it does not fit a room of the kind 'script'",
                  "race: send play: none was sent, because a path in its value led to nothing"));
}

TEST_F(ScriptedSwarm, AWorldSkipsABattlesActionOnlyBesideOneOfItsOwn) {
  gateway.kind = "world";
  set_actions(R"({"do": "deploy"}, {"do": "move", "per_second": 60})");
  EXPECT_THAT(run().report.not_done, IsEmpty());

  seen_enough = false;
  set_actions(R"({"do": "deploy"})");
  EXPECT_THAT(run_briefly().not_done, ElementsAre(testing::HasSubstr("the kind 'world'")));
}

TEST_F(ScriptedSwarm, FailsIfNothingWasDueOrTheKindHasNoMirror) {
  gateway.kind = "chess";
  options.verify = true;
  set_actions(R"({"do": "send", "name": "step", "per_second": 0.001})");
  EXPECT_THAT(run_briefly().not_done,
              ElementsAre("--verify has no mirror for a room of the kind 'chess'",
                          "no action was sent before the run ended"));
}

}  // namespace
}  // namespace troupe::bots
