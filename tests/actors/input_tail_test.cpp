#include "actors/session/input_tail.hpp"

#include <gmock/gmock.h>

namespace troupe::actors {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

struct InputTailTest : testing::Test {
  static room::Payload body_of(std::uint32_t number) { return {1ULL << 32, number, 0}; }
  void play(std::uint32_t number) { tail.add(room::GameInput{0, number, body_of(number)}, now); }
  void say(std::uint32_t number) { tail.add(room::ChatInput{0, number, "hi"}, now); }

  /// Each input as its number, and "play" or its line.
  std::vector<std::string> resent_after(std::uint32_t taken) {
    std::vector<std::string> inputs;
    for (const PlayerInput& input : tail.resend_after(taken, now)) {
      const auto* play = std::get_if<room::GameInput>(&input);
      EXPECT_TRUE(play == nullptr || play->body == body_of(play->number));
      inputs.push_back(std::to_string(number_of(input)) +
                       (play != nullptr ? "play" : std::get<room::ChatInput>(input).text));
    }
    return inputs;
  }

  InputTail tail{4s};
  InputTail::Clock::time_point now;
};

TEST_F(InputTailTest, ResendsWhatTheRoomLacksButNoAcknowledgedChat) {
  play(1);
  play(2);
  say(3);
  say(5);
  play(6);
  tail.acknowledge(4);
  EXPECT_EQ(tail.unacknowledged(), 2U);
  EXPECT_THAT(resent_after(1), ElementsAre("2play", "3", "5hi", "6play"));
  EXPECT_EQ(tail.unacknowledged(), 2U);
  EXPECT_FALSE(tail.is_new(2));
}

TEST_F(InputTailTest, ResendsAScriptsMessageAsAMessage) {
  play(1);
  tail.add(room::GameInput{.number = 2, .body = body_of(2), .is_message = true}, now);
  const std::vector<PlayerInput> inputs = tail.resend_after(0, now);
  EXPECT_FALSE(std::get<room::GameInput>(inputs.at(0)).is_message);
  EXPECT_TRUE(std::get<room::GameInput>(inputs.at(1)).is_message);
}

TEST_F(InputTailTest, VoidsOnlyWhatWasSent) {
  play(1);
  play(2);
  tail.acknowledge(1);
  tail.mark_sent();
  play(3);
  tail.void_sent_inputs();
  EXPECT_THAT(resent_after(0), ElementsAre("1", "2", "3play"));
}

TEST_F(InputTailTest, WhileEmptyTakesWhatItsClientSendsAgain) {
  resent_after(10);
  EXPECT_FALSE(tail.is_new(10));
  resent_after(7);
  EXPECT_FALSE(tail.is_new(7));
  EXPECT_TRUE(tail.is_new(8));
}

TEST_F(InputTailTest, KnowsWhichInputsOfThisVisitItNeverHad) {
  resent_after(10);
  play(11);
  tail.acknowledge(11);
  EXPECT_FALSE(tail.has_missed_inputs_after(10));
  EXPECT_TRUE(tail.has_missed_inputs_after(9));
  tail.clear();
  EXPECT_FALSE(tail.has_missed_inputs_after(0));
}

TEST_F(InputTailTest, TakesNoInputOfAnEarlierVisitAgain) {
  play(1);
  tail.clear();
  EXPECT_THAT(resent_after(0), ElementsAre());
  EXPECT_FALSE(tail.is_new(1));
  EXPECT_TRUE(tail.is_new(2));
}

TEST_F(InputTailTest, KeepsItsWindowInLittleSpaceHoweverLongTheRoomIsAway) {
  for (std::uint32_t number = 1; number <= 1000; ++number) {
    now += 100ms;
    play(number);
    tail.acknowledge(number);
    ASSERT_LE(tail.bytes(), 1200U);
  }
  for (std::uint32_t number = 1001; number <= 1200; ++number) {
    now += 100ms;
    play(number);
  }
  EXPECT_EQ(resent_after(960).size(), 240U);
}

TEST_F(InputTailTest, KeepsAllTheLargeMessagesThatTheRateLimitAllowsInItsWindow) {
  // Each counts as 32 messages, of a burst of 300 and 100 a second. The default window is 5 s.
  constexpr std::uint32_t allowed = (300 + 5 * 100) / 32;
  for (std::uint32_t number = 1; number <= allowed; ++number) {
    tail.add(room::GameInput{0, number, room::Payload(512, UINT64_MAX), false, true}, now);
    tail.acknowledge(number);
  }
  EXPECT_EQ(tail.resend_after(0, now).size(), allowed);
}

TEST_F(InputTailTest, IsBoundedWhateverTheSizeAndRateOfInputs) {
  for (std::uint32_t number = 1; number <= 1000; ++number) {
    tail.add(room::GameInput{0, number, room::Payload(500, UINT64_MAX)}, now);
    tail.acknowledge(number);
    ASSERT_LE(tail.bytes(), 2 * InputTail::max_acknowledged_bytes);
  }
}

}  // namespace
}  // namespace troupe::actors
