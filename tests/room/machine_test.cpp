#include "room/machine.hpp"

#include <gtest/gtest.h>

#include "content/load.hpp"
#include "core/files.hpp"
#include "room/history.hpp"
#include "room/inputs.hpp"
#include "troupe/core.hpp"
#include "troupe/world.hpp"

namespace troupe::test {
namespace {

using room::Machine;

class MachineTest : public testing::Test {
 protected:
  MachineTest() { kinds.add(world::kind()); }

  room::TickOutcome& step(std::vector<room::Input> inputs = {}) {
    if (!inputs.empty()) append(journal, room::encode_tick(machine.tick() + 1, inputs));
    return machine.step(inputs, {});
  }

  std::vector<room::Input> random_inputs(Random& random) {
    const ObjectId player = player_id(1 + random.below(6));
    const std::int64_t connection = 1 + machine.tick() / 50;
    switch (random.below(12)) {
      case 0:
      case 1:
        return {attach(player, connection)};
      case 2:
        return {{player, room::Detach{connection, 300}}};
      case 3: {
        room::StackBuilder<16> loadout;
        loadout.init<wire::Loadout>().setSkills({101});
        room::AccountState state{room::pack(loadout.message())};
        state.balances.push_back({"exp", random.below(400)});
        return {{player, state}};
      }
      case 4:
        return {cast(player, ++last_number, 101)};
      default:
        return {move(player, ++last_number, static_cast<wire::Direction>(random.below(4)))};
    }
  }

  room::Registry kinds;
  content::LoadedContent content = content::load_folder(TROUPE_SOURCE_DIR "/conf/content", {});
  room::Kind kind = world::kind();
  Machine machine{kind, {content.bundle, &content.bundle->blueprints.at("bench-rooms"), 50, 7}};
  Bytes journal;
  room::InputNumber last_number = 0;
  const ObjectId ann = player_id(1);
};

TEST_F(MachineTest, TakesEachNumberOfALoginOnce) {
  step({attach(ann, 1)});
  EXPECT_EQ(step({move(ann, 1), move(ann, 2), move(ann, 2), move(ann, 1)}).accepted_inputs.size(),
            2U);
  EXPECT_TRUE(step({move(ann, 2)}).accepted_inputs.empty());
}

TEST_F(MachineTest, AResumeKeepsTheNumbersAndANewLoginStartsThemAnew) {
  step({attach(ann, 1), move(ann, 5)});
  step({attach(ann, 2)});
  EXPECT_EQ(machine.seat_of(ann)->last_input, 5U);

  room::Input login = attach(ann, 3);
  std::get<room::Attach>(login.what).login = 3;
  EXPECT_TRUE(step({login, move(ann, 6)}).accepted_inputs.empty());
  EXPECT_EQ(machine.seat_of(ann)->last_input, 0U);
}

TEST_F(MachineTest, AnOlderConnectionCanNeitherAttachNorDetach) {
  step({attach(ann, 2)});
  step({attach(ann, 1), {ann, room::Detach{1, 0}}});
  ASSERT_NE(machine.seat_of(ann), nullptr);
  EXPECT_EQ(machine.seat_of(ann)->connection, 2);
}

TEST_F(MachineTest, TheGraceIsNotRenewedByAMove) {
  step({attach(ann, 1)});
  step({{ann, room::Detach{1, 100}}});
  EXPECT_TRUE(step({{{}, room::Restart{30'000}}}).consequences.empty());
  const auto& consequences = step().consequences;
  ASSERT_EQ(consequences.size(), 1U);
  EXPECT_EQ(std::get<room::Departure>(consequences[0]).why.reason, "timedOut");
}

TEST_F(MachineTest, AnUnreadableInputIsRefusedAndTheRoomGoesOn) {
  step({attach(ann, 1)});
  const auto& refusals =
      step({{ann, room::GameInput{1, 1, {0x7fff'0000'0000'0100}}}}).effects.refusals;
  ASSERT_EQ(refusals.size(), 1U);
  EXPECT_STREQ(refusals[0].reason, "malformed");
}

TEST_F(MachineTest, RecoversFromAnyCheckpointAndItsJournal) {
  Random random{11};
  std::vector<Bytes> checkpoints;
  for (int tick = 0; tick < 400; ++tick) {
    if (tick % 37 == 0) checkpoints.push_back(machine.save());
    step(random_inputs(random));
  }
  for (const Bytes& checkpoint : checkpoints) {
    EXPECT_EQ(room::recover(checkpoint, journal, 400, kinds, content.bundle).save(),
              machine.save());
  }
}

TEST_F(MachineTest, OtherRulesRecoverTheCheckpointAlone) {
  step({attach(ann, 1)});
  const Bytes checkpoint = machine.save();
  step({move(ann, 1)});
  kind.rules_version += 1;
  kinds.add(kind);
  const Machine recovered = room::recover(checkpoint, journal, 2, kinds, content.bundle);
  EXPECT_FALSE(recovered.has_same_rules());
  EXPECT_EQ(recovered.tick(), 1);
}

TEST_F(MachineTest, AWorldDrawsWithItsKeyAlsoAfterARestore) {
  const auto avatar_under = [&](std::uint8_t key) {
    room::Origin origin = machine.origin();
    origin.key = {key};
    Machine restored = room::recover(Machine(kind, origin).save(), {}, 0, kinds, content.bundle);
    const std::vector<room::Input> visit{attach(ann, 1), {ann, room::Remove{"kicked"}}};
    Bytes avatar = std::get<room::Departure>(restored.step(visit, {}).consequences.at(1)).avatar;
    EXPECT_EQ(
        std::get<room::Departure>(Machine(kind, origin).step(visit, {}).consequences.at(1)).avatar,
        avatar);
    return avatar;
  };
  EXPECT_NE(avatar_under(1), avatar_under(2));
}

TEST_F(MachineTest, ARoomOfRelease010GetsAKey) {
  const auto history = room::decode_history(
      bytes_of(read_file(TROUPE_SOURCE_DIR "/tests/fixtures/yard-0.1.0.history")));
  const Machine recovered =
      room::recover(history.checkpoints.back().checkpoint, history.journal, history.last_tick,
                    kinds, content::load_archive(history.contents.at(0)), {5});
  EXPECT_FALSE(recovered.has_same_rules());
  EXPECT_EQ(recovered.origin().key, Random::Key{5});
}

TEST_F(MachineTest, RefusesTheStateOfANewerRelease) {
  kind.state_version += 1;
  EXPECT_THROW(room::recover(machine.save(), {}, 0, kinds, content.bundle), std::runtime_error);
}

TEST_F(MachineTest, AReplayNoticesAJournalThatLacksAnInput) {
  room::History history{
      .last_tick = 2, .checkpoints = {{machine.save()}}, .contents = {content.archive}};
  step({attach(ann, 1)});
  const Bytes without_the_move = journal;
  step({move(ann, 1)});
  history.checkpoints.push_back({machine.save()});

  const auto reproduces = [&](const Bytes& inputs) {
    history.journal = inputs;
    std::vector<bool> matches;
    replay(room::decode_history(encode_history(history)), kinds,
           {.compared = [&](const auto& both) {
             matches.push_back(both.stored_hash == both.replayed_hash);
           }});
    return matches;
  };
  EXPECT_EQ(reproduces(journal), std::vector{true});
  EXPECT_EQ(reproduces(without_the_move), std::vector{false});
}

}  // namespace
}  // namespace troupe::test
