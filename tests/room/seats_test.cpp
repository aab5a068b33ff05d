#include <gtest/gtest.h>

#include "room/history.hpp"
#include "room/inputs.hpp"

namespace troupe::test {
namespace {

/// An input's number says what happens: 1 locks the room, 2 unlocks it, and any other keeps all
/// players in combat until that tick.
class Ring final : public room::Simulation {
  using In = capnp::AnyPointer::Reader;
  using Out = capnp::AnyPointer::Builder;

 public:
  explicit Ring(Tick calm_at = 0) : calm_at_(calm_at) {}

  void play(ObjectId, room::InputNumber number, In, room::Effects& effects) override {
    if (number <= 2) effects.locked = number == 1;
    if (number > 2) calm_at_ = number;
  }
  bool may_leave(ObjectId) const override { return tick_ >= calm_at_; }
  void begin_tick(Tick tick, room::Effects&) override { tick_ = tick; }
  void save(Out state) const override { state.initAs<capnp::List<Tick>>(1).set(0, calm_at_); }

  bool enter(const room::Entrant&) override { return true; }
  bool leave(ObjectId, wire::Avatar::Builder) override { return false; }
  void end_tick(room::Effects&) override {}
  bool switch_content(const content::SharedBundle&, const content::Blueprint&) override {
    return false;
  }
  void write_scene(Out scene) const override { scene.initAs<capnp::List<Tick>>(500).set(0, tick_); }
  void write_snapshot(ObjectId, Out) override {}
  room::Sight sight_of(ObjectId) const override { return {}; }
  bool write_frame(std::uint32_t, Out) override { return false; }
  void write_own_frame(ObjectId, Out) override {}
  void report_events(nlohmann::ordered_json&) const override {}

 private:
  Tick tick_ = 0;
  Tick calm_at_;
};

/// The room is saved and restored before every tick, as if it moved that often.
class Seats : public testing::Test {
 protected:
  static constexpr Tick ten_seconds = 200;
  static constexpr room::InputNumber endless_combat = 100'000;

  Seats() {
    kinds_.add({.name = "world",
                .create = [](const auto&) { return std::make_unique<Ring>(); },
                .restore =
                    [](const auto&, Tick, capnp::AnyPointer::Reader state) {
                      return std::make_unique<Ring>(state.getAs<capnp::List<Tick>>()[0]);
                    }});
    machine.emplace(*kinds_.find("world"),
                    room::Origin{content_, &content_->blueprints.at("town"), 50, 7, {9}});
    first_checkpoint_ = machine->save();
    step({attach(ann, 1)});
  }

  ~Seats() override {
    EXPECT_EQ(room::recover(first_checkpoint_, journal_, machine->tick(), kinds_, content_).save(),
              machine->save());
  }

  room::TickOutcome& step(std::vector<room::Input> inputs = {}) {
    machine = room::recover(machine->save(), {}, 0, kinds_, content_);
    append(journal_, room::encode_tick(machine->tick() + 1, inputs));
    room::TickOutcome& outcome = machine->step(inputs, {});
    for (const auto& each : outcome.consequences) {
      if (const auto* departure = std::get_if<room::Departure>(&each))
        last_departure = departure->why;
    }
    return outcome;
  }

  Tick tick_of_leaving() {
    while (machine->seat_of(ann) != nullptr && machine->tick() < 1000) step();
    return machine->tick();
  }

  room::Input leave(room::RoomId destination = 0) const {
    return {ann, room::Remove{"asked", destination}};
  }

  const ObjectId ann = player_id(1);
  const ObjectId bob = player_id(2);
  std::optional<room::Machine> machine;
  room::Remove last_departure;

 private:
  room::Registry kinds_;
  content::SharedBundle content_ =
      content::load_folder(TROUPE_SOURCE_DIR "/conf/content", {}).bundle;
  Bytes first_checkpoint_;
  Bytes journal_;
};

TEST_F(Seats, ALargeSceneThatIsNotFixedIsWrittenAnewForEachJoin) {
  room::Machine same_room(machine->kind(), machine->origin());
  const room::SceneId before = same_room.scene()->id;
  EXPECT_EQ(same_room.scene()->id, before);
  same_room.step({}, {});
  EXPECT_NE(same_room.scene()->id, before);
}

TEST_F(Seats, ALeaveOutOfCombatIsNotDelayed) {
  step({leave()});
  EXPECT_EQ(tick_of_leaving(), 2);
}

TEST_F(Seats, ALeaveWaitsUntilCombatIsOver) {
  step({move(ann, 30), leave()});
  EXPECT_EQ(tick_of_leaving(), 30);
  EXPECT_EQ(last_departure.reason, "asked");
}

TEST_F(Seats, AskingAgainChangesTheDestinationAndNotTheTime) {
  EXPECT_TRUE(std::holds_alternative<room::DepartureDelay>(
      step({move(ann, endless_combat), leave(5)}).consequences.at(0)));
  step({{{}, room::Restart{30'000}}, attach(ann, 2)});
  EXPECT_TRUE(std::holds_alternative<room::DepartureDelay>(step({leave(6)}).consequences.at(0)));
  EXPECT_EQ(tick_of_leaving(), 2 + ten_seconds);
  EXPECT_EQ(last_departure.destination, 6);
}

TEST_F(Seats, ANewLoginStartsTheWaitAnew) {
  step({move(ann, endless_combat), leave()});
  room::Input login = attach(ann, 2);
  std::get<room::Attach>(login.what).login = 2;
  step({login, leave()});
  EXPECT_EQ(tick_of_leaving(), 3 + ten_seconds);
}

TEST_F(Seats, AShortGraceIsNoQuickerWayOut) {
  step({move(ann, endless_combat), {ann, room::Detach{1, 0}}});
  step({{{}, room::Restart{0}}});
  EXPECT_EQ(tick_of_leaving(), 2 + ten_seconds);
  EXPECT_EQ(last_departure.reason, "timedOut");
}

TEST_F(Seats, AShortGraceEndsWithTheCombat) {
  step({move(ann, 30), {ann, room::Detach{1, 100}}});
  EXPECT_EQ(tick_of_leaving(), 30);
}

TEST_F(Seats, AKickIsNotDelayed) {
  step({move(ann, endless_combat), leave()});
  step({{ann, room::Remove{"kicked"}}});
  EXPECT_EQ(tick_of_leaving(), 3);
  EXPECT_EQ(last_departure.reason, "kicked");
}

TEST_F(Seats, ALockKeepsNewcomersOutFromItsOwnTickUntilItIsLifted) {
  EXPECT_TRUE(step({move(ann, 1), attach(bob, 1)}).lock_changed);
  EXPECT_FALSE(step({attach(bob, 1), attach(ann, 2)}).lock_changed);
  EXPECT_EQ(machine->seat_of(bob), nullptr);
  EXPECT_EQ(last_departure.reason, "roomLocked");
  EXPECT_EQ(machine->seat_of(ann)->connection, 2);

  EXPECT_TRUE(step({move(ann, 2), attach(bob, 1)}).lock_changed);
  EXPECT_NE(machine->seat_of(bob), nullptr);
}

TEST_F(Seats, ALockLetsInAPlayerWhoCouldNotReachItsDestination) {
  room::Input back = attach(bob, 1);
  std::get<room::Attach>(back.what).entry.is_return = true;
  step({move(ann, 1), back});
  EXPECT_NE(machine->seat_of(bob), nullptr);
}

TEST_F(Seats, TheGeneratorKeepsItsKey) {
  EXPECT_EQ(machine->origin().random().next(), (Random{7, {9}}.next()));
}

}  // namespace
}  // namespace troupe::test
