#include "troupe/core.hpp"

#include <gtest/gtest.h>

#include <set>

#include "core/id_allocator.hpp"

namespace troupe {
namespace {

TEST(ObjectId, GivesBackItsTypeAndSerial) {
  const ObjectId id = make_id(ObjectType::battle_operator, max_serial);
  EXPECT_EQ(bits_of(id), 0x04ffffffU);
  EXPECT_EQ(type_of(id), ObjectType::battle_operator);
  EXPECT_EQ(serial_of(id), max_serial);
}

TEST(IdAllocator, NeverCollidesWhenTheSerialWraps) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random{seed};
    std::set<ObjectId> live;
    for (int i = 0; i < 100; ++i) live.insert(make_id(ObjectType::monster, 1 + random.below(200)));
    IdAllocator ids{max_serial - random.below(50)};
    for (int i = 0; i < 300; ++i) {
      const ObjectId id =
          ids.allocate(ObjectType::monster, [&](ObjectId taken) { return live.contains(taken); });
      ASSERT_TRUE(live.insert(id).second);
      ASSERT_EQ(type_of(id), ObjectType::monster);
      ASSERT_NE(serial_of(id), 0U);
    }
    EXPECT_LT(ids.last_serial, 1000U);
  }
}

TEST(IdAllocator, ThrowsWhenEveryIdIsLive) {
  EXPECT_THROW(IdAllocator{}.allocate(ObjectType::player, [](ObjectId) { return true; }),
               std::length_error);
}

}  // namespace
}  // namespace troupe
