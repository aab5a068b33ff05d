#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/in_process.hpp"
#include "core/files.hpp"

namespace troupe::cli {
namespace {

using testing::HasSubstr;

constexpr const char* scenario_folder = TROUPE_SOURCE_DIR "/tests/scenarios";

Printed simulate_file(const std::filesystem::path& file) {
  return run_in_process({"simulate", file}, built_in_kinds());
}

std::vector<std::string> scenario_names() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(scenario_folder)) {
    names.push_back(file.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

std::filesystem::path scenario_file(const std::string& name) {
  return std::filesystem::path(scenario_folder) / (name + ".json");
}

class ScenarioFile : public testing::TestWithParam<std::string> {};

TEST_P(ScenarioFile, GivesItsExpectedEvents) {
  ASSERT_TRUE(nlohmann::json::parse(read_file(scenario_file(GetParam()))).contains("expect"));
  const Printed printed = simulate_file(scenario_file(GetParam()));
  EXPECT_EQ(printed.exit_code, 0) << printed.err;
}

INSTANTIATE_TEST_SUITE_P(Rules, ScenarioFile, testing::ValuesIn(scenario_names()),
                         [](const auto& scenario) {
                           std::string name = scenario.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

class Simulate : public testing::Test {
 protected:
  Simulate() { create_directory(folder); }
  ~Simulate() override { remove_all(folder); }

  Printed run_text(const std::string& text) const {
    write_file(folder / "scenario.json", text);
    return simulate_file(folder / "scenario.json");
  }

  /// Runs a scenario with the value at a JSON pointer replaced.
  Printed run_with(const std::string& name, const std::string& pointer,
                   const std::string& value) const {
    auto file = nlohmann::json::parse(read_file(scenario_file(name)));
    file[nlohmann::json::json_pointer(pointer)] = nlohmann::json::parse(value);
    return run_text(file.dump());
  }

  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("troupe-simulate-" + std::to_string(getpid()));
};

TEST_F(Simulate, PrintsOneObjectPerEvent) {
  EXPECT_EQ(simulate_file(scenario_file("area")).out,
            R"({"tick":1,"event":"cast","who":"a","skill":7,"land":1}
{"tick":1,"event":"damage","who":"b","by":"a","amount":28,"hp":172}
{"tick":1,"event":"damage","who":"c","by":"a","amount":28,"hp":172}
)");
}

TEST_F(Simulate, ShowsTheFirstDifference) {
  const Printed wrong = run_with("area", "/expect/1/hp", "171");
  EXPECT_EQ(wrong.exit_code, 1);
  EXPECT_THAT(wrong.err, HasSubstr("expect[1] differs"));
  EXPECT_THAT(wrong.err, HasSubstr(R"("hp":172)"));
  EXPECT_THAT(run_with("area", "/expect", "[]").err, HasSubstr("expected: no more events"));
  EXPECT_THAT(run_with("area", "/expect/2", "{}").err, HasSubstr("but got:  no more events"));
}

TEST_F(Simulate, FindsAMapFileBesideTheScenario) {
  write_file(folder / "wall.txt", "0\n5\n0\n0\n001000\n");
  const Printed printed = run_with("arrow-hits", "/room/map", R"("wall.txt")");
  EXPECT_THAT(printed.out, HasSubstr(R"("at":[1,0])"));
  EXPECT_THAT(printed.out, testing::Not(HasSubstr("damage")));
}

TEST_F(Simulate, NamesTheKeyThatIsWrong) {
  const std::vector<std::array<const char*, 4>> cases{
      {"area", "/room/kind", R"("maze")",
       "room.kind: must be one of battle, script, service, world"},
      {"area", "/room/tick_ms", "0", "room.tick_ms: must be a number from 1"},
      {"area", "/room/map/1", R"("..")", "room.map[1]: must have 5 cells"},
      {"area", "/room/spwan", "[0, 0]", "room.spwan: unknown key"},
      {"area", "/creatures/1/at", "[1, 1]", "creatures[1].at: is not a free floor cell"},
      {"area", "/creatures/1/name", R"("a")", "creatures[1].name: another creature"},
      {"area", "/creatures/0/hp", "1.5", "creatures[0].hp: must be a whole number"},
      {"area", "/inputs/0/who", R"("z")", "inputs[0].who: no player is called 'z'"},
      {"area", "/inputs/0/move", R"("north")", "inputs[0].move: must be one of up"},
      {"area", "/check/0", R"("hurt")", "check[0]: must be one of"},
      {"area", "/skills/0/cooldown", "1", "cooldown"},
      {"battle-won", "/room/path", "[]", "room.path: must have a point"},
      {"battle-won", "/room/rewards/0", R"("exp")", "room.rewards[0]: must be like gold:500"},
      {"battle-won", "/inputs/0/deploy", "4", "inputs[0].deploy: must be [x, y]"},
  };
  for (const auto& [name, pointer, value, message] : cases) {
    const Printed printed = run_with(name, pointer, value);
    EXPECT_EQ(printed.exit_code, 1) << pointer;
    EXPECT_THAT(printed.err, HasSubstr(message));
    EXPECT_EQ(printed.out, "");
  }
}

TEST_F(Simulate, NamesAFileThatIsNoScenario) {
  EXPECT_THAT(run_text("{\n,").err, HasSubstr("line 2"));
  EXPECT_THAT(run_text("{}").err, HasSubstr("scenario.json: 'room' is missing"));
  EXPECT_THAT(simulate_file(folder / "absent.json").err, HasSubstr("cannot read"));
}

}  // namespace
}  // namespace troupe::cli
