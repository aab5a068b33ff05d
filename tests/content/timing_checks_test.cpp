#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "content/folder.hpp"
#include "content/inspect.hpp"
#include "content/load.hpp"

namespace troupe::content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(TimingChecks, RefuseABuffThatCouldNeverPay) {
  EXPECT_THAT(
      problems_of(
          {{"buffs.csv",
            "id,duration_s,period_ms,dot,hot,slow\n"
            "1,2,3000,10,,\n2,2,2001,,5,\n3,,,1,,\n4,2,2000,1,,\n5,2,3000,,,50\n6,x,9,1,,\n"}}),
      ElementsAre("buffs.csv:2: period: 3000 ms is longer than the duration of 2000 ms, so the "
                  "buff would never pay its dot",
                  HasSubstr("buffs.csv:3: period: 2001 ms is longer"),
                  "buffs.csv:4: duration: is 0 or missing, so the buff would never pay its dot",
                  HasSubstr("buffs.csv:7: duration_s")));
  EXPECT_THAT(
      problems_of({{"buffs.csv", "id,duration_ticks,period_ticks,hot\n1,3,4,1\n2,3,3,1\n"}}),
      ElementsAre(HasSubstr("buffs.csv:2: period: 4 ticks is longer")));
}

TEST(TimingChecks, ApplyToTheTablesOfAScenario) {
  const auto tables = R"({"buffs": [{"id": 1, "duration_s": 2, "period_s": 3, "dot": 10}]})"_json;
  EXPECT_THAT(problems_from([&] { with_inline_tables({}, tables, "a.json"); }),
              ElementsAre(HasSubstr("a.json: buffs[0]: period: 3000 ms is longer")));
}

TEST(TimingChecks, JudgeMixedUnitsByTheTicksOfTheWorlds) {
  FileTexts files{{"buffs.csv", "id,duration_ticks,period_ms,dot\n1,10,1000,1\n"},
                  {"levels.csv", "level,hp,speed\n1,1,1\n"},
                  {"a.txt", "0\n0\n0\n0\n0\n"},
                  {"rooms.csv", "name,kind,map,tick_ms\nquick,world,a.txt,50\n"}};
  const auto names_the_room = HasSubstr(
      R"(buffs.csv:2: period: 1000 ms is longer than the duration of 10 ticks where a tick is 50 ms, as in "quick")");
  EXPECT_THAT(problems_of(files), ElementsAre(names_the_room));

  files.at("rooms.csv") += "slow,world,a.txt,100\n";
  EXPECT_THAT(problems_of(files), IsEmpty());
  Inspection found;
  inspect_folder(Folder(files).path(), {}, found);
  EXPECT_THAT(found.notes, ElementsAre(names_the_room));
}

TEST(TimingChecks, RefuseAnIntervalBelowAMillisecond) {
  EXPECT_THAT(problems_of({{"buffs.csv", "id,period_ms\n1,0.5\n"},
                           {"operators.csv", "id,interval_ms\n1,0.25\n2,1\n"},
                           {"enemies.csv", "id,interval_ms\n1,0.9\n2,0\n"}}),
              ElementsAre("buffs.csv:2: period: 0.5 ms is below the limit of 1 ms",
                          HasSubstr("operators.csv:2: interval: 0.25 ms"),
                          HasSubstr("enemies.csv:2: interval: 0.9 ms")));
}

}  // namespace
}  // namespace troupe::content
