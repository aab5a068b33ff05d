#include <gmock/gmock.h>

#include "content/folder.hpp"

namespace troupe::content {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

const std::string bite_and_roar = "id,kind,hits\n1,melee,\n2,target,self\n";

auto tactics_in(const Monster& row) {
  return std::tie(row.share, row.leash, row.patience, row.threat_margin, row.heal_threat, row.calls,
                  row.pack);
}

TEST(MonsterRows, SayHowAMonsterFightsAndPays) {
  const auto bundle =
      bundle_of({{"skills.csv", bite_and_roar},
                 {"monsters.csv",
                  "id,share,leash,patience,threat_margin,heal_threat,calls,pack,rewards\n"
                  "1,last_hit,2,3,4,5,6,orcs,exp:1 gem:2@2.5% a@b:3\n2\n"}});
  const Monster& orc = bundle->monsters.at(1);
  EXPECT_THAT(tactics_in(orc), FieldsAre(RewardSharing::last_hit, 2, 3, 4, 5, 6, "orcs"));
  EXPECT_EQ(orc.rewards, (Amounts{{"exp", 1}, {"gem", 2}, {"a@b", 3}}));
  EXPECT_THAT(orc.chances, ElementsAre(Monster::full_chance, 25'000, Monster::full_chance));
  const Monster& plain = bundle->monsters.at(2);
  EXPECT_THAT(tactics_in(plain), FieldsAre(RewardSharing::damage, std::nullopt, 4, 25, 50, 0, ""));
  EXPECT_TRUE(plain.chances.empty());
}

TEST(MonsterRows, OnlyADummyDoesNotRetaliateByDefault) {
  const auto bundle = bundle_of(
      {{"skills.csv", bite_and_roar},
       {"monsters.csv", "id,speed,search,retaliates\n1,0,0,\n2,0,1,\n3,1,0,\n4,0,0,yes\n"}});
  for (const auto& [id, row] : bundle->monsters) EXPECT_EQ(row.retaliates, id != 1) << id;
}

TEST(MonsterRows, AChanceIsAPercentage) {
  for (const std::string rewards : {"gem:1@5", "gem:1@0%", "gem:1@101%", "gem:1@%", "gem@5%"}) {
    EXPECT_THAT(
        problems_of({{"skills.csv", bite_and_roar}, {"monsters.csv", "id,rewards\n1," + rewards}}),
        ElementsAre(HasSubstr("monsters.csv:2: rewards: ")))
        << rewards;
  }
}

TEST(MonsterSkills, KeepTheirOrderAndConditions) {
  const auto bundle = bundle_of({{"skills.csv", bite_and_roar},
                                 {"monsters.csv", "id\n1\n"},
                                 {"monster_skills.csv",
                                  "monster,skill,hp_below,hp_above,after_ticks,once,on\n"
                                  "1,2\n1,1,60,30,7,yes,random\n"}});
  EXPECT_THAT(bundle->monsters.at(1).skills,
              ElementsAre(FieldsAre(2, 100, 0, Duration{}, false, CastOn::self),
                          FieldsAre(1, 60, 30, Duration::of_ticks(7), true, CastOn::random)));
}

TEST(MonsterSkills, AreChecked) {
  EXPECT_THAT(problems_of({{"skills.csv", "id,kind,aim\n1,melee,cell\n"},
                           {"monsters.csv", "id\n1\n"},
                           {"monster_skills.csv",
                            "monster,skill,hp_below,hp_above\n2,1\n1,3\n1,1,30,60\n"}}),
              testing::UnorderedElementsAre(
                  "skills.csv:2: aim: only an area skill can aim at a cell",
                  "monster_skills.csv:2: monster: 2 is not an id in monsters.csv",
                  "monster_skills.csv:3: skill: 3 is not an id in skills.csv",
                  HasSubstr("monster_skills.csv:4: hp_above: 60 must be less than the 30")));
}

}  // namespace
}  // namespace troupe::content
