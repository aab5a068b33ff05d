#include "troupe/combat.hpp"

#include <gtest/gtest.h>

namespace troupe::combat {
namespace {

TEST(CastCheck, GivesTheFirstFailureInOrder) {
  const Skill skill{.id = 1,
                    .range = 2.5,
                    .cooldown = Duration::of_ticks(4),
                    .gcd = Duration::of_ticks(6),
                    .mana = 5};
  Cooldowns cooldowns;
  cooldowns.start(skill, 0, 50);
  CastAttempt attempt{.tick = 3, .alive = false, .stunned = true};
  const auto answer = [&] { return check_cast(attempt, cooldowns); };

  EXPECT_STREQ(answer(), "dead");
  attempt.alive = true;
  EXPECT_STREQ(answer(), "stunned");
  attempt.stunned = false;
  EXPECT_STREQ(answer(), "unknownSkill");
  attempt.skill = &skill;
  EXPECT_STREQ(answer(), "noTarget");
  attempt.aim = {.to = {1.5, 2.01}, .may_hit = false, .in_sight = false};
  EXPECT_STREQ(answer(), "wrongTarget");
  attempt.aim->may_hit = true;
  EXPECT_STREQ(answer(), "outOfRange");
  attempt.aim->to.y = 2;
  EXPECT_STREQ(answer(), "noLineOfSight");
  attempt.aim->in_sight = true;
  EXPECT_STREQ(answer(), "onCooldown");
  attempt.tick = 4;
  EXPECT_STREQ(answer(), "globalCooldown");
  attempt.tick = 6;
  EXPECT_STREQ(answer(), "notEnoughMana");
  attempt.mana = 5;
  EXPECT_STREQ(answer(), nullptr);
}

}  // namespace
}  // namespace troupe::combat
