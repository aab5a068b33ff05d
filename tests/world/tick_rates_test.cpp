#include <gtest/gtest.h>

#include "world/world_stage.hpp"

namespace troupe::test {
namespace {

content::Bundle arena_at(int hz) {
  content::Bundle content = arena();
  content::Blueprint& room = content.blueprints.at("arena");
  room.tick_ms = TickLength::of_hz(hz).ms;
  room.tick_hz = TickLength::of_hz(hz).hz;
  room.map = strip(400);
  content.buffs[poison].period = Duration::of_ms(100);
  return content;
}

TEST(TickRates, DoNotChangeHowFarAPlayerWalks) {
  for (const int hz : {7, 30, 45, 60}) {
    content::Bundle content = arena_at(hz);
    content.levels[0].speed = 6;
    WorldStage stage(content);
    stage.place(ann, 0);
    stage.walk(ann, grid::Direction::right, 20 * hz + 1);
    EXPECT_EQ(stage.self(ann).cell.x, 121) << hz << " Hz";
  }
}

TEST(TickRates, DoNotChangeWhatABuffDealsEvenAcrossRooms) {
  for (int hz = 1; hz <= 60; ++hz) {
    WorldStage first(arena_at(hz));
    first.place(ann, 0);
    first.step([&] { first.cast(ann, sting, ann); });
    first.wait(hz / 3);
    first.save_and_restore();
    wire::Avatar::Reader avatar;
    first.step([&] { avatar = first.leave(ann); });

    WorldStage second(arena_at(61 - hz));
    second.step([&] { second.enter({.player = ann, .avatar = avatar}); });
    second.wait(62 - hz);
    EXPECT_EQ(second.self(ann).hp, 90) << hz << " Hz";
  }
}

}  // namespace
}  // namespace troupe::test
