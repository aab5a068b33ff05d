#include "troupe/combat.hpp"

#include <gtest/gtest.h>

#include "troupe/core.hpp"

namespace troupe::combat {
namespace {

constexpr int tick_ms = 50;
constexpr ObjectId caster = make_id(ObjectType::player, 1);

TEST(BuffSet, DealsDamageInExactlyTheTicksThatABuffWasAliveIn) {
  const Buff poison{.id = 1, .duration = Duration::of_ticks(10), .dot = 3};
  BuffSet buffs;
  buffs.apply(poison, caster, 0, tick_ms);
  EXPECT_EQ(buffs.due(0, 5, tick_ms).damage, 15);
  EXPECT_EQ(buffs.due(5, 12, tick_ms).damage, 15);
  EXPECT_EQ(buffs.due(12, 20, tick_ms).damage, 0);
  EXPECT_EQ(buffs.due(5, 5, tick_ms).damage, 0);
  EXPECT_EQ(buffs.due(7, 3, tick_ms).damage, 0);
}

TEST(BuffSet, HealsTheSameHoweverTimeIsDivided) {
  Random random{1};
  for (int round = 0; round < 200; ++round) {
    const Buff renewal{.id = 1,
                       .duration = Duration::of_ticks(random.below(40)),
                       .hot = 2,
                       .period = Duration::of_ticks(1 + random.below(6))};
    BuffSet buffs;
    buffs.apply(renewal, caster, random.below(10), tick_ms);
    std::int64_t healed = 0;
    for (Tick prev = 0, tick = 0; prev < 50; prev = tick) {
      tick += random.below(8);
      healed += buffs.due(prev, tick, tick_ms).healing;
    }
    ASSERT_EQ(healed, 2 * (renewal.duration.ticks / renewal.period.ticks));
  }
}

TEST(BuffSet, DealsDamageOnTheFirstTickAtOrAfterEachExactPeriod) {
  for (const int tick_length : {10, 50, 70, 200, 1000}) {
    for (const int period : {1, 30, 333, 500, 3010}) {
      const Buff burn{
          .duration = Duration::of_ms(3010), .dot = 1, .period = Duration::of_ms(period)};
      BuffSet buffs;
      const Tick expiry = buffs.apply(burn, caster, 0, tick_length).expiry;
      std::int64_t paid = 0;
      for (Tick tick = 1; tick <= expiry; ++tick) {
        paid += buffs.due(tick - 1, tick, tick_length).damage;
        ASSERT_EQ(paid, std::min<Tick>(tick * tick_length, 3010) / period) << tick_length;
      }
      EXPECT_EQ(count_periods(burn, tick_length), paid);
    }
  }
}

TEST(BuffSet, SpendsTheOldestShieldFirst) {
  const Buff older{.id = 1, .duration = Duration::of_ticks(1), .shield = 10};
  const Buff newer{.id = 2, .duration = Duration::of_ticks(9), .shield = 10};
  BuffSet buffs;
  buffs.apply(older, caster, 0, tick_ms);
  buffs.apply(newer, caster, 0, tick_ms);
  EXPECT_EQ(buffs.absorb(12), 12);
  buffs.expire(1, [](BuffId id) { EXPECT_EQ(id, 1U); });
  EXPECT_EQ(buffs.absorb(100), 8);
}

}  // namespace
}  // namespace troupe::combat
