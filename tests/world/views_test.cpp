#include <gtest/gtest.h>

#include "world/world_stage.hpp"

namespace troupe::test {
namespace {

using grid::Direction;

content::Bundle arena_with_view(int view) {
  content::Bundle content = arena();
  layout_of(content).view = view;
  return content;
}

TEST(Views, OneWhoWalksAwayLeavesOnce) {
  WorldStage stage(arena_with_view(4));
  stage.place(ann, 0);
  stage.place(bob, 1);
  ASSERT_NE(stage.mirrors[ann].find(bob), nullptr);
  stage.walk(bob, Direction::right, 30);
  for (const ObjectId player : {ann, bob}) {
    EXPECT_EQ(stage.mirrors[player].creatures().size(), 1U);
    EXPECT_EQ(stage.mirrors[player].counts().leaves, 1U);
  }
}

TEST(Views, WalkingAlongTheEdgeDoesNotFlicker) {
  for (int x = 1; x < 16; ++x) {
    WorldStage stage(arena_with_view(4));
    stage.place(ann, 0);
    stage.place(bob, 1);
    stage.walk(bob, Direction::right, x);
    const std::uint64_t leaves = stage.mirrors[ann].counts().leaves;
    for (int lap = 0; lap < 5; ++lap) {
      stage.walk(bob, Direction::left, 1);
      stage.walk(bob, Direction::right, 1);
    }
    EXPECT_EQ(stage.mirrors[ann].counts().leaves, leaves) << "at " << x;
    EXPECT_EQ(stage.mirrors[bob].counts().leaves, leaves) << "at " << x;
  }
}

TEST(Views, AnArrowFromOutOfSightComesIntoView) {
  WorldStage stage(arena_with_view(4));
  stage.place(ann, 0);
  stage.place(bob, 20);
  stage.walk(bob, Direction::left, 1);
  stage.step([&] { stage.cast(bob, arrow); });
  EXPECT_TRUE(stage.mirrors[ann].projectiles().empty());
  stage.wait(16);
  ASSERT_EQ(stage.mirrors[ann].projectiles().size(), 1U);
  EXPECT_EQ(stage.mirrors[ann].projectiles().begin()->second.cell.x, 2);
  EXPECT_TRUE(stage.mirrors[bob].projectiles().empty());
}

TEST(Views, NeighboursShareAViewAndAQuietOneHasNoFrame) {
  WorldStage stage(arena_with_view(4));
  stage.place(ann, 0);
  stage.place(bob, 1);
  stage.step();
  const room::Sight sight = stage.room->sight_of(ann);
  EXPECT_EQ(sight.view, stage.room->sight_of(bob).view);
  EXPECT_FALSE(sight.has_own_frame);
  capnp::MallocMessageBuilder frame;
  EXPECT_FALSE(stage.room->write_frame(sight.view, frame.getRoot<capnp::AnyPointer>()));
}

TEST(Views, AMirrorThatMissedAFrameDoesNotMatch) {
  WorldStage stage(arena());
  stage.place(ann, 0);
  const world::Mirror stale = stage.mirrors[ann];
  stage.walk(ann, Direction::right, 1);
  stage.mirrors[ann] = stale;
  EXPECT_FALSE(stage.mirror_is_true(ann));
}

}  // namespace
}  // namespace troupe::test
