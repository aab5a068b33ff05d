#include "actors/session/limits.hpp"

#include <gtest/gtest.h>

namespace troupe::actors {
namespace {

using namespace std::chrono_literals;

request::Request message_of_words(std::size_t words) {
  return {0, request::Input{1, room::GameInput{.body = room::Payload(words), .is_message = true}}};
}

TEST(ClientLimits, LetA60HzGamePlayAndResendAfterATakeover) {
  const Settings settings;
  Limits limits(settings);
  const request::Request input = message_of_words(16);
  Limits::Clock::time_point now(1h);
  for (int tick = 0; tick < 60 * 60; ++tick) ASSERT_TRUE(limits.allow(input, now += 16666us));

  // A client keeps sending for as long as its session looks for the room.
  const auto held_up = static_cast<std::size_t>(60 * (settings.timing.room_search() + 4s) / 1s);
  EXPECT_LT(held_up, settings.max_unacknowledged_inputs);
  limits.allow_resending(now);
  for (std::size_t i = 0; i < held_up; ++i) ASSERT_TRUE(limits.allow(input, now));
}

TEST(ClientLimits, TheAllowanceForResendingIsBoundedAndEnds) {
  const Settings settings;
  const auto allowed_at_once = [&](std::size_t words, std::chrono::seconds later) {
    const Limits::Clock::time_point now(1h);
    Limits limits(settings);
    limits.allow_resending(now);
    std::size_t count = 0;
    while (count < 100'000 && limits.allow(message_of_words(words), now + later)) ++count;
    return count;
  };
  EXPECT_EQ(allowed_at_once(16, 0s), settings.max_unacknowledged_inputs + 300);
  EXPECT_EQ(allowed_at_once(17, 0s), 150U);
  EXPECT_EQ(allowed_at_once(16, 2s), 300U);
}

}  // namespace
}  // namespace troupe::actors
