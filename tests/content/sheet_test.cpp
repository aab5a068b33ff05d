#include <fmt/format.h>
#include <gmock/gmock.h>

#include "content/folder.hpp"

namespace troupe::content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::vector<std::string> skill_problems(const std::string& text) {
  return problems_of({{"skills.csv", text}});
}

TEST(Sheet, ReadsEveryFormAsTheCleanFile) {
  const std::string rows = "1,Fire ball,target,2.5,500\n2,火球é,melee,0,1500\n";
  const std::string header = "id,name,kind,range,cooldown_ms\n";
  const std::string untidy_rows =
      "500 ms,Target,1.0, \"Fire ball\" ,25e-1\n1500,MELEE,2,\u00a0火球é\u3000\n";
  const std::string noted_rows =
      "\"two\nlines\",1,Fire ball,target,2.5,500,\n,2,火球é,melee,0,1500,\nonly a note\n";
  const std::vector<std::string> forms{
      header + rows,
      "\xef\xbb\xbf" + header + rows,
      "id;name;kind;range;cooldown_ms\r\n1;Fire ball;target;2,5;500\r\n2;火球é;melee;0;1500",
      "id\tname\tkind\trange\tcooldown_s\r1\tFire ball\ttarget\t2,5\t0,5\r2\t火球é\tmelee\t\t1.5\r",
      "Cooldown (ms), KIND ,Id,Name,Range\n" + untidy_rows,
      "sep=,\nSkills; by id\n\nID,Name,What it hits,In cells,Wait\n" + header + rows,
      header + "int32,string,SkillKind,float,int\n" + rows,
      header + "int,string,enum,float,int\n,,,,\n  \n# 3,the 5\" gun\n" + rows + ",,,,\n",
      "#note,id,name,kind,range,cooldown_ms,\n" + noted_rows,
  };
  for (const std::string& form : forms) {
    SCOPED_TRACE(form);
    const auto skills = bundle_of({{"Skills.CSV", form}})->skills;
    ASSERT_EQ(skills.size(), 2);
    EXPECT_EQ(skills.at(1).name, "Fire ball");
    EXPECT_EQ(skills.at(1).range, 2.5);
    EXPECT_EQ(skills.at(1).cooldown, Duration::of_ms(500));
    EXPECT_EQ(skills.at(2).name, "火球é");
    EXPECT_EQ(skills.at(2).kind, combat::SkillKind::melee);
    EXPECT_EQ(skills.at(2).cooldown, Duration::of_ms(1500));
  }
}

TEST(Sheet, SuggestsAColumnOnlyWhenOneIsClose) {
  const auto advice_on = [](const std::string& heading) {
    return skill_problems("id,kind," + heading + "\n1,melee,\n").at(0);
  };
  EXPECT_THAT(advice_on("Raduis"), testing::HasSubstr("did you mean radius?"));
  EXPECT_THAT(advice_on("line of site"), testing::HasSubstr("did you mean line_of_sight?"));
  for (const char* heading : {"cooldwon", "cooldwn_ms", "Cooldown (sec)"}) {
    EXPECT_THAT(advice_on(heading),
                testing::HasSubstr("did you mean cooldown_ms, cooldown_s or cooldown_ticks?"));
  }
  for (const char* heading : {"Type", "Value", "Intro", "hp", "icon", "rate", "description"}) {
    EXPECT_THAT(advice_on(heading), testing::HasSubstr("; the columns are id, name, kind, range"));
  }
}

TEST(Sheet, ReportsEveryProblemWithItsLocationAndValue) {
  EXPECT_THAT(
      skill_problems("id,kind,damge,cast,range,buff\n"
                     "1,melee,,,2000,\n"
                     "\n"
                     "1,mellee,,,,9\n"
                     "2.5,melee,,,1,,5\n"),
      ElementsAre(
          StartsWith(R"(skills.csv:1: damge: unknown column "damge"; did you mean damage?)"),
          R"(skills.csv:1: cast: "cast" needs a unit: cast_ms, cast_s or cast_ticks)",
          R"(skills.csv:2: range: "2000" is out of range: 0 to 1024)",
          StartsWith(R"(skills.csv:4: kind: "mellee" is not one of target, melee)"),
          R"(skills.csv:4: id: "1" is a duplicate of line 2)",
          "skills.csv:4: buff: 9 is not an id in buffs.csv",
          StartsWith(R"(skills.csv:5: column 7: "5" has no heading)"),
          R"(skills.csv:5: id: "2.5" is not a whole number)"));
}

TEST(Sheet, RefusesWhatWouldBeMisread) {
  const std::map<std::string, std::string> causes{
      {"id;kind;damage\n1;melee;1.000\n", "could be 1000 or 1"},
      {"id;kind;cooldown_ms\n1;melee;1,500\n", "could be 1500 or 1.5"},
      {"id\tkind\tcooldown_s\n1\tmelee\t3,600\n", "could be 3600 or 3.6"},
      {"id,kind,range\n1,melee,\"1,5\"\n", "write it like 1500 or 1.5"},
      {"id,kind,range\n1,melee,NaN\n", "is not a number"},
      {"id,kind,cooldown_ms\n1,melee,2 s\n", "is not a number"},
      {"id,kind,cooldown_ms,cooldown_s\n1,melee,5,5\n", "a second value for cooldown"},
      {"id,kind,heal,Heal\n1,melee,5,6\n", "this column twice"},
      {"id,kind\n#REF!,melee\n", "is not a number"},
      {"1,melee\nid,kind\n2,melee\n", "above the header"},
      {"id,kind,#note\n1,melee,\"open\n2,melee,\n", "does not close"},
      {"id,kind,#note\n1,melee,\"open\n2,melee,\"shut\"\n", "does not close"},
      {"id,name\n1,a\n2,b\n", "kind: the header lacks this column"},
      {"id,kind,name\n1,melee,\"a\nb\"\n", R"("a\nb" has a line break)"},
      {"id,kind,speed\n1,melee,0.00001\n", "is between 0 and 0.001"},
      {"id,kind\n1,projectile\n", "would never land"},
      {"", "no header row"},
  };
  for (const auto& [text, cause] : causes) {
    EXPECT_THAT(skill_problems(text), ElementsAre(HasSubstr(cause))) << text;
  }
}

TEST(Sheet, KeepsDurationsExact) {
  const auto skills = bundle_of({{"skills.csv",
                                  "id;kind;cast_s;cast_ticks\n1;melee;0,15;\n2;melee;;3\n"
                                  "3;melee;1e-9;\n4;melee;1,125;\n"}})
                          ->skills;
  EXPECT_EQ(skills.at(1).cast.in_ticks(50), 3);
  EXPECT_EQ(skills.at(2).cast.in_ticks(50), 3);
  EXPECT_EQ(skills.at(3).cast.in_ticks(50), 1);
  EXPECT_EQ(skills.at(4).cast, Duration::of_ms(1125));
}

TEST(Sheet, DecodesOnlyTheEncodingThatIsSet) {
  const auto in = [](const std::string& encoding, const std::string& bytes) {
    return FileTexts{{"buffs.csv", bytes}, {"settings.csv", "setting,value\nencoding," + encoding}};
  };
  const std::string gbk = "id,name\n1,\xb6\xbe\n";
  EXPECT_EQ(bundle_of(in("GBK", gbk))->buffs.at(1).name, "毒");
  EXPECT_EQ(bundle_of(in("cp949", "id,name\n1,\xb5\xb6\n"))->buffs.at(1).name, "독");
  EXPECT_TRUE(bundle_of(in("UTF-16", {"\xff\xfei\0d\0\n\0007\0", 10}))->buffs.contains(7));
  EXPECT_THAT(problems_of({{"buffs.csv", gbk}}),
              ElementsAre(AllOf(StartsWith("buffs.csv:2: byte 0xb6"), HasSubstr("`encoding`"))));
  EXPECT_THAT(problems_of(in("GBQ", gbk)), ElementsAre(StartsWith("settings.csv:2: value:")));
}

TEST(Sheet, TakesRowsUpToTheLimit) {
  std::string text = "id\n";
  for (int id = 1; id <= 100'000; ++id) text += fmt::format("{}\n", id);
  EXPECT_EQ(bundle_of({{"buffs.csv", text}})->buffs.size(), 100'000);
  EXPECT_THAT(problems_of({{"buffs.csv", text + "100001\n"}}),
              ElementsAre("buffs.csv:100002: a table has at most 100000 rows"));
}

}  // namespace
}  // namespace troupe::content
