#include <gmock/gmock.h>

#include "content/folder.hpp"

namespace troupe::content {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

const std::string one_skill = "id,kind\n1,melee\n";

// A monster has more fields than FieldsAre takes. monsters_test.cpp has the others.
auto stats_of(const Monster& row) {
  return std::tie(row.id, row.name, row.level, row.hp, row.attack, row.speed, row.skill, row.search,
                  row.chase, row.reach, row.respawn, row.rewards, row.retaliates, row.walks_home,
                  row.behaviour);
}

TEST(SharedTables, HaveTheRulesDefaults) {
  const auto bundle =
      bundle_of({{"skills.csv", one_skill}, {"buffs.csv", "id\n1\n"}, {"monsters.csv", "id\n1\n"}});
  const Duration none;
  EXPECT_THAT(stats_of(bundle->monsters.at(1)),
              FieldsAre(1, "", 1, 100, 0, 5, 1, 10, 20, 1, none, Amounts{}, true, true, ""));
  EXPECT_THAT(bundle->buffs.at(1),
              FieldsAre(1, "", none, combat::BuffPolicy::refresh, 1, 0, 0, none, false, 0, 0, 0));
  EXPECT_THAT(bundle->skills.at(1).hits, FieldsAre(true, true, true));
}

TEST(SharedTables, ReadEachColumnIntoItsField) {
  const auto bundle = bundle_of({
      {"buffs.csv",
       "id,name,duration_ticks,policy,max_stacks,dot,hot,period_ticks,stun,slow,shield,attack\n"
       "7,b,10,stack,2,3,4,5,TRUE,6,8,-9\n"},
      {"skills.csv",
       "id,name,kind,range,cast_ticks,cooldown_ticks,gcd_ticks,damage,heal,buff,speed,radius,mana,"
       "hits,line_of_sight,aim,threat,taunt_ticks\n"
       "101,s,area,1,2,3,4,5,6,7,8,9,10,Self|allies,1,cell,11,12\n"},
      {"monsters.csv",
       "id,name,level,hp,attack,speed,skill,search,chase,reach,respawn_ticks,rewards,retaliates,"
       "walks_home\n1,m,2,3,4,5,101,6,7,8,9,\"Exp: 1,\u00a0gold:2\",yes,no\n"},
      {"operators.csv",
       "id,name,hp,cost,damage,range,shape,interval_ticks,refund\n1,o,2,3,4,5,line,6,7\n"},
      {"enemies.csv", "id,name,hp,speed,damage,range,interval_ticks\n1,e,2,3,4,5,6\n"},
      {"levels.csv", "level,exp,hp,attack,speed,mana,mana_regen,skills\n1,0,2,3,4,5,6.5,101\n"},
  });
  const auto ticks = Duration::of_ticks;
  EXPECT_THAT(bundle->buffs.at(7), FieldsAre(7, "b", ticks(10), combat::BuffPolicy::stack, 2, 3, 4,
                                             ticks(5), true, 6, 8, -9));
  const combat::Skill& skill = bundle->skills.at(101);
  EXPECT_THAT(
      std::tie(skill.id, skill.name, skill.kind, skill.range, skill.cast, skill.cooldown, skill.gcd,
               skill.damage, skill.heal, skill.buff, skill.speed, skill.radius, skill.mana),
      FieldsAre(101, "s", combat::SkillKind::area, 1, ticks(2), ticks(3), ticks(4), 5, 6, 7, 8, 9,
                10));
  EXPECT_THAT(
      std::tie(skill.hits, skill.line_of_sight, skill.effect, skill.aim, skill.threat, skill.taunt),
      FieldsAre(FieldsAre(false, true, true), true, "", combat::AimMode::cell, 11, ticks(12)));
  EXPECT_THAT(stats_of(bundle->monsters.at(1)),
              FieldsAre(1, "m", 2, 3, 4, 5, 101, 6, 7, 8, ticks(9),
                        Amounts{{"exp", 1}, {"gold", 2}}, true, false, ""));
  EXPECT_THAT(bundle->operators.at(1),
              FieldsAre(1, "o", 2, 3, 4, 5, RangeShape::line, ticks(6), 7));
  EXPECT_THAT(bundle->enemies.at(1), FieldsAre(1, "e", 2, 3, 4, 5, ticks(6)));
  EXPECT_THAT(bundle->levels, ElementsAre(FieldsAre(1, 0, 2, 3, 4, 5, 6.5, ElementsAre(101))));
}

TEST(SharedTables, LevelsRiseFromNothingInAnyOrderOfRows) {
  const std::string header = "level,exp,hp,speed,skills\n";
  EXPECT_EQ(bundle_of({{"levels.csv", header + "2,50,1,1\n1,0,1,1\n"}})->level_for(50)->level, 2);
  EXPECT_THAT(problems_of({{"levels.csv", header + "1,5,1,1,8 9\n2,5,1,1\n"}}),
              ElementsAre("levels.csv:2: skills: 8 is not an id in skills.csv",
                          "levels.csv:2: skills: 9 is not an id in skills.csv",
                          "levels.csv:2: exp: 5 must be 0 for the first level",
                          "levels.csv:3: exp: 5 must be above the 5 of level 1"));
}

TEST(SharedTables, RewardsAreNamedAmounts) {
  for (const char* rewards : {"100", "gold", "gold:", "gold:-1", "\"gold:1,000\"", "exp:1 exp:2"}) {
    EXPECT_THAT(problems_of({{"skills.csv", one_skill},
                             {"monsters.csv", std::string("id,rewards\n1,") + rewards}}),
                ElementsAre(HasSubstr("monsters.csv:2: rewards: ")))
        << rewards;
  }
}

TEST(SharedTables, OneMistakeIsOneProblem) {
  EXPECT_THAT(problems_of({{"skills.csv", "\xff"}, {"monsters.csv", "id\n1\n"}}),
              ElementsAre(HasSubstr("skills.csv:1")));
  EXPECT_THAT(problems_of({{"skills.csv", "id,kind\n1,odd\n"}, {"monsters.csv", "id\n1\n"}}),
              ElementsAre(HasSubstr("skills.csv:2")));
}

}  // namespace
}  // namespace troupe::content
