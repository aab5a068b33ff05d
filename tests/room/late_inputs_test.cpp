#include <gtest/gtest.h>

#include "room/history.hpp"
#include "room/inputs.hpp"
#include "world/world_stage.hpp"

namespace troupe::test {
namespace {

/// Ann stands at the start of a strip, and walks a cell in two ticks.
struct LateMoves : testing::Test {
  LateMoves() {
    kinds.add(kind);
    room::Input entry = attach(ann, 1);
    std::get<room::Attach>(entry.what).entry.arrival = grid::Cell{0, 0};
    step({entry});
  }

  std::vector<room::Input> moves(int count, bool is_late) {
    std::vector<room::Input> inputs;
    for (int i = 0; i < count; ++i) {
      inputs.push_back(move(ann, ++last_number));
      std::get<room::GameInput>(inputs.back().what).is_late = is_late;
    }
    return inputs;
  }

  /// Returns how many were refused.
  std::size_t step(const std::vector<room::Input>& inputs) {
    append(journal, room::encode_tick(machine.tick() + 1, inputs));
    return machine.step(inputs, {}).effects.refusals.size();
  }

  int leave_and_get_x() {
    const auto departures = machine.remove_all_players(1, "");
    const Bytes& avatar = std::get<room::Departure>(departures.at(0)).avatar;
    return room::PackedReader(avatar).root<wire::Avatar>().getX();
  }

  room::Registry kinds;
  room::Kind kind = world::kind();
  content::SharedBundle content = std::make_shared<const content::Bundle>(arena());
  room::Machine machine{kind, {content, &content->blueprints.at("arena"), 25, 1}};
  Bytes journal;
  room::InputNumber last_number = 0;
};

TEST_F(LateMoves, WaitAndAreTakenAtNormalSpeed) {
  EXPECT_EQ(step(moves(30, true)), 0U);
  for (int tick = 1; tick < 19; ++tick) EXPECT_EQ(step(moves(tick % 2, false)), 0U);
  EXPECT_EQ(leave_and_get_x(), 10) << "leaving takes the 20th tick";
}

TEST_F(LateMoves, AreBoundedAndLeaveNoAllowanceBehind) {
  EXPECT_EQ(step(moves(300, true)), 300 - 1 - 256U);
  for (int tick = 0; tick < 100; ++tick) step({});
  std::vector<room::Input> back;
  back.reserve(10);
  for (int i = 0; i < 10; ++i) back.push_back(move(ann, ++last_number, wire::Direction::LEFT));
  EXPECT_EQ(step(back), 7U);
}

TEST_F(LateMoves, SurviveACheckpointAndAReplay) {
  const Bytes before = machine.save();
  step(moves(10, true));
  const Bytes between = machine.save();
  step(moves(5, false));
  for (const Bytes& checkpoint : {before, between}) {
    EXPECT_EQ(room::recover(checkpoint, journal, machine.tick(), kinds, content).save(),
              machine.save());
  }
}

}  // namespace
}  // namespace troupe::test
