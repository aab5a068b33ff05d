#include <gtest/gtest.h>

#include "world/world_stage.hpp"

namespace troupe::test {
namespace {

// 3,010 ms of damage every 333 ms, on a player who changes rooms every other tick.
TEST(BuffTiming, ChangingRoomsNeitherSkipsNorAddsAPeriod) {
  content::Bundle content = arena();
  content.buffs.at(poison).duration = Duration::of_ms(3010);
  content.buffs.at(poison).period = Duration::of_ms(333);
  auto stage = std::make_unique<WorldStage>(content);
  stage->place(ann, 0);
  stage->step([&] { stage->cast(ann, sting, ann); });
  int rooms = 0;
  for (; !stage->self(ann).buffs.empty(); ++rooms) {
    content.blueprints.at("arena").tick_ms = std::array{70, 30, 120}[rooms % 3];
    auto next = std::make_unique<WorldStage>(content);
    next->step([&] { next->enter({.player = ann, .avatar = stage->leave(ann)}); });
    next->step();
    next->save_and_restore();
    next->step();
    stage = std::move(next);
  }
  EXPECT_EQ(rooms, 21);
  EXPECT_EQ(stage->self(ann).hp, 100 - 9);
}

}  // namespace
}  // namespace troupe::test
