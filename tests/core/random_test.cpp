#include "troupe/core.hpp"

#include <gtest/gtest.h>

#include <set>

namespace troupe {
namespace {

// The first bytes of ChaCha20's stream for a key and a nonce of zeros are 76 b8 e0 ad a0 f1 3d 90.
TEST(Random, IsChaCha20OnEveryPlatform) {
  Random random{0 - 0x9e3779b97f4a7c15};
  EXPECT_EQ(random.next(), 0x903df1a0ade0b876);
}

TEST(Random, GoesOnFromItsSavedStateAlone) {
  Random original{7};
  original.next();
  Random constructed{original.state};
  Random assigned;
  assigned = {original.state};
  const std::uint64_t expected = original.next();
  EXPECT_EQ(constructed.next(), expected);
  EXPECT_EQ(assigned.next(), expected);
}

TEST(Random, EachKeyAndEachSeedGiveOtherNumbers) {
  std::set<std::uint64_t> drawn;
  for (Random random :
       {Random{1}, Random{2}, Random{1, Random::secret_key()}, Random{1, Random::secret_key()}}) {
    for (int i = 0; i < 100; ++i) drawn.insert(random.next());
  }
  EXPECT_EQ(drawn.size(), 400U);
}

}  // namespace
}  // namespace troupe
