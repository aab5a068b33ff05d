#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "troupe/core.hpp"
#include "world/world_stage.hpp"

namespace {
std::size_t allocations = 0;
}  // namespace

void* operator new(std::size_t size) {
  ++allocations;
  return std::malloc(size);
}

// A sanitizer would otherwise supply this one, and then object to the `free` below.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return operator new(size);
}

void operator delete(void* memory) noexcept {
  std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

namespace troupe::test {
namespace {

/// The `rooms` workload of the bots, except that casts name any creature, near or not.
class BusyRoom : public testing::Test {
 protected:
  static constexpr std::uint32_t crowd = 50;

  BusyRoom() {
    stage_.step([&] {
      for (std::uint32_t i = 1; i <= crowd; ++i) stage_.room->enter({.player = player_id(i)});
    });
    stage_.effects.refusals.reserve(1000);
  }

  /// Returns the size of the tick's packed frame.
  std::size_t play_tick() {
    stage_.effects.refusals.clear();
    stage_.room->begin_tick(++stage_.tick, stage_.effects);
    for (std::uint32_t i = 1; i <= crowd; ++i) act(player_id(i), stage_.tick + i);
    stage_.room->end_tick(stage_.effects);

    room::StackBuilder<1024> frame;
    stage_.room->write_frame(stage_.room->sight_of(ann).view,
                             frame.message().getRoot<capnp::AnyPointer>());
    packed_.clear();
    room::append_packed(packed_, frame.message());
    return packed_.size();
  }

 private:
  void act(ObjectId player, Tick phase) {
    if (phase % 4 == 1) stage_.move(player, static_cast<grid::Direction>(random_.below(4)));
    if (phase % 40 == 0) stage_.cast(player, 101);
    // About one in twenty is within range.
    for (int i = 0; phase % 40 == 20 && i < 20; ++i) {
      stage_.cast(player, 102, monster_id(1 + random_.below(crowd)));
    }
  }

  WorldStage stage_{sample_bundle(), "bench-rooms"};
  Random random_{1};
  Bytes packed_;
};

TEST_F(BusyRoom, FramesPackSmall) {
  constexpr int ticks = 1000;
  std::size_t bytes = 0;
  for (int tick = 0; tick < ticks; ++tick) bytes += play_tick();
  EXPECT_LT(bytes / ticks, 270U);
  EXPECT_GT(bytes / ticks, 100U);
}

TEST_F(BusyRoom, ASteadyTickAllocatesNothing) {
  for (int tick = 0; tick < 3000; ++tick) play_tick();
  const std::size_t before = allocations;
  for (int tick = 0; tick < 1000; ++tick) play_tick();
  EXPECT_EQ(allocations, before);
}

TEST(MonsterBudget, MonstersThatSearchTooMuchTakeTurns) {
  content::Bundle content = arena();
  content.monsters.at(dummy) = {.id = dummy, .speed = 1000, .search = 1024, .chase = 1024};
  content.blueprints.at("arena").map = std::make_shared<grid::Map>(grid::Area{{0, 0}, {499, 499}});
  const content::Spawn corner{.areas = {{{450, 450}, {499, 499}}}};
  layout_of(content).monsters = {{.monster = dummy, .count = 8, .spawn = corner}};
  WorldStage stage(content);
  stage.place(ann, 0);
  stage.step();  // Each takes a single step in its first tick, and 50 in every later one.
  const auto before = stage.mirrors[ann].creatures();
  const auto moved = [&] {
    return std::ranges::count_if(stage.mirrors[ann].creatures(), [&](const auto& entry) {
      return entry.second.cell != before.at(entry.first).cell;
    });
  };
  stage.step();
  EXPECT_LT(moved(), 4);
  for (int tick = 0; tick < 12; ++tick) {
    stage.save_and_restore();
    stage.step();
  }
  EXPECT_EQ(moved(), 8);
}

}  // namespace
}  // namespace troupe::test
