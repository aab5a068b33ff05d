#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "core/crypto.hpp"
#include "core/files.hpp"
#include "fuzz/targets.hpp"
#include "troupe/core.hpp"

namespace troupe::fuzz {
namespace {

void mutate(Bytes& bytes, Random& random) {
  constexpr std::array<std::string_view, 8> tokens{"-1", "0",  "99999999999", "1e300",
                                                   ",",  "\"", "\n",          "\xff\xff\xff\x7f"};
  if (bytes.empty()) return;
  const auto at = bytes.begin() + random.below(bytes.size());
  const auto end = at + random.below(std::min<std::ptrdiff_t>(16, bytes.end() - at));
  const std::string_view token = tokens[random.below(tokens.size())];
  switch (random.below(6)) {
    case 0:
      bytes.erase(at, end);
      break;
    case 1:
      bytes.insert(at, token.begin(), token.end());
      break;
    case 2:
      *at ^= 1 << random.below(8);
      break;
    default:
      *at = random.below(256);
  }
}

using Fuzz = testing::TestWithParam<Target>;

INSTANTIATE_TEST_SUITE_P(, Fuzz, testing::ValuesIn(all_targets()),
                         [](const auto& test) { return test.param.name; });

TEST_P(Fuzz, SurvivesMutationsOfItsSeeds) {
  const std::vector<Bytes> seeds = GetParam().seeds();
  Random random{1};
  for (int run = 0; run < 10'000; ++run) {
    Bytes input = seeds[run % seeds.size()];
    for (auto left = 1 + random.below(3); left > 0; --left) mutate(input, random);
    ASSERT_NO_THROW(GetParam().run(input)) << hex_of(input);
  }
}

TEST(Fuzzing, WhatOnceBrokeATargetNoLongerDoes) {
  const std::vector<Target> targets = all_targets();
  for (const auto& file :
       std::filesystem::directory_iterator(TROUPE_SOURCE_DIR "/tests/fuzz/found")) {
    const std::string name = file.path().filename();
    const auto target = std::ranges::find(targets, name.substr(0, name.find('-')), &Target::name);
    ASSERT_NE(target, targets.end()) << name;
    EXPECT_NO_THROW(target->run(bytes_of(read_file(file)))) << name;
  }
}

}  // namespace
}  // namespace troupe::fuzz
