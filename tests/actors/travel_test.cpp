#include "actors/session/travel.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <variant>

namespace troupe::actors {
namespace {

/// Plays `count` acknowledged inputs, one every `interval`. Returns how many of them the session
/// sends again to a new owner that lacks the last `undone`.
std::ptrdiff_t count_resent_inputs(std::uint32_t count, std::uint32_t undone,
                                   std::chrono::milliseconds interval) {
  constexpr RoomId room_id = 7;
  Travel travel({}, {}, store::Timing(), 0);
  Clock::time_point now;
  const auto confirm_attach = [&](room::Epoch epoch, std::uint32_t last_input) {
    Attached attached;
    attached.attach_id = travel.attach_id();
    attached.epoch = epoch;
    attached.last_input = last_input;
    return travel.step(std::move(attached), now);
  };
  LocateReply located;
  located.location = store::AccountLocation();
  located.location->room = store::Room{room_id};
  located.location->room->owner = 1;
  located.location->attach.entered = true;
  travel.step(Travel::Resume{room_id}, now);
  travel.step(std::move(located), now);
  confirm_attach(1, 0);

  for (std::uint32_t number = 1; number <= count; ++number) {
    now += interval;
    travel.submit(room::GameInput{0, number, {number}}, now);
    EXPECT_TRUE(travel.accept({.attach_id = travel.attach_id(), .ack = number, .has_ack = true}));
  }
  travel.step(Detached{travel.attach_id(), Detached::Cause::link_lost}, now);
  return std::ranges::count_if(confirm_attach(2, count - undone), [](const Travel::Action& action) {
    return std::holds_alternative<SubmitInput>(action);
  });
}

// The room waits for its next save when its node loses the database. The node then plays on until
// the others have seen its lease run out.
TEST(Travel, ResendsAllThatALargeRoomLosesWhenItsNodeIsCutOffFromTheDatabase) {
  const store::Timing timing;
  constexpr std::chrono::milliseconds interval{50};
  const auto undone_time = store::max_pause_between_saves + store::commit_interval + timing.lease +
                           2 * timing.heartbeat_interval();
  const auto undone = static_cast<std::uint32_t>(undone_time / interval);
  // The tail drops old inputs only now and then, so the takeover is tried at many moments.
  for (std::uint32_t count = 2 * undone; count < 3 * undone; ++count) {
    ASSERT_EQ(count_resent_inputs(count, undone, interval), std::ptrdiff_t{undone}) << count;
  }
}

}  // namespace
}  // namespace troupe::actors
