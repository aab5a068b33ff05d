#pragma once

#include <gmock/gmock.h>

#include "failures/support/play.hpp"
#include "failures/support/testbed.hpp"

namespace troupe::harness {

/// Moves a room of epoch 1 back and forth. Its player must never wait 100 ms longer than a tick.
inline void expect_short_pauses_in_moves(Testbed& bed, Player& player, std::uint64_t room,
                                         int moves) {
  const TickLog log(player);
  for (int i = 0; i < moves; ++i) {
    bed.move(room, bed.other_than(bed.owner_of(room)));
    wait_for_epoch(player, i + 2);
    wait_for_ticks(player, 2);
  }

  std::vector<std::int64_t> gaps;
  for (const auto& [last, first] : log.changes_of_owner()) {
    gaps.push_back(ms_of(first.time - last.time));
  }
  print_measured("ms from one owner's last frame to the next one's first", gaps);
  EXPECT_EQ(gaps.size(), moves);
  const int usual_gap = static_cast<int>(player.joined().getTickMs());
  EXPECT_THAT(gaps, testing::Each(testing::Lt(usual_gap + 100)));
}

}  // namespace troupe::harness
