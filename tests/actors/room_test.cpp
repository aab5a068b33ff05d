#include <gtest/gtest.h>

#include <boost/asio/post.hpp>
#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>

#include "actors/spawn.hpp"
#include "actors/stand_in.hpp"
#include "net/message_splitter.hpp"
#include "room/encoded_scene.hpp"
#include "room/inputs.hpp"
#include "world/world_stage.hpp"

namespace troupe::test {
namespace {

using namespace actors;

/// A real room actor on a real loop. The test stands in for its sessions, journal and shard.
class RoomActorTest : public testing::Test {
 protected:
  RoomActorTest() {
    content::Bundle game = arena();
    game.skills.at(arrow).damage = 100;
    layout_of(game).respawn = Duration::of_ticks(3);
    const auto content = std::make_shared<const content::Bundle>(std::move(game));
    const room::Origin origin{content, &content->blueprints.at("arena"), 10, 1};

    system_.await_actors_before_shutdown(false);
    session_ = spawn_on<StandIn<SessionActor, DeliverFrame>>(loop_, node_, &ticks_);
    node_.stuck_rooms->watch(loop_, settings_.timing.stuck_room());
    node_.journal = spawn_on<StandIn<JournalActor, StoreRecord>>(loop_, node_, &records_);
    node_.shard = spawn_on<StandIn<ShardActor, RoomEnded>>(loop_, node_, &endings_);
    room_ =
        spawn_room(loop_, node_,
                   {.row = {.id = 1}, .machine = std::make_shared<room::Machine>(kind_, origin)});
    loop_.start("test");
  }

  ~RoomActorTest() override {
    tell(room_, AbandonRoom{});
    EXPECT_EQ(endings_.take().room, 1);
    loop_.stop();
  }

  static AttachId attach_id_of(ObjectId player) { return {1, serial_of(player)}; }

  void enter(ObjectId player, grid::Cell cell) {
    room::Input input = attach(player, 1);
    std::get<room::Attach>(input.what).entry.arrival = cell;
    tell(room_, RouteToRoom{0, 1, attach_id_of(player), input, session_});
    receive_until([&] { return !seen_by(player).creatures().empty(); });
  }

  void submit(room::Input input) { tell(room_, SubmitInput{attach_id_of(input.player), input}); }
  void submit_in_one_tick(std::vector<room::Input> inputs) {
    const auto shared = std::make_shared<std::vector<room::Input>>(std::move(inputs));
    boost::asio::post(loop_.io(), [this, shared] {
      for (const room::Input& input : *shared) submit(input);
    });
  }
  const world::Mirror& seen_by(ObjectId player) { return mirrors_[attach_id_of(player).serial]; }

  void receive_until(const std::function<bool()>& holds) {
    while (!holds()) {
      const DeliverFrame tick = ticks_.take();
      show(*tick.frames, tick.frames->deliveries[tick.delivery]);
    }
  }

  /// The next record that the database would answer.
  store::RoomRecord next_shared_record() {
    store::RoomRecord record;
    while (!record.needs_receipt()) record = records_.take().record;
    return record;
  }

  room::InputNumber acknowledged_ = 0;

 private:
  void show(const room::Frames& frames, const room::Delivery& delivery) {
    world::Mirror& mirror = mirrors_[delivery.attach_id.serial];
    acknowledged_ = std::max(acknowledged_, delivery.ack);
    Bytes messages;
    if (delivery.has_scene) room::append_scene(messages, frames.when, *frames.scene);
    for (const room::Slice slice : {delivery.view, delivery.own}) append(messages, frames[slice]);
    net::MessageSplitter().feed(messages, messages.size(), [&](ByteSpan packed) {
      apply(room::PackedReader(packed).root<wire::ServerMessage>(), mirror);
      return true;
    });
  }

  static void apply(wire::ServerMessage::Reader message, world::Mirror& mirror) {
    if (message.isScene())
      mirror.apply_scene(message.getScene().getBody().getAs<wire::world::Scene>());
    if (message.isSnapshot()) {
      const auto data = message.getSnapshot();
      mirror.apply_snapshot(data.getTick(), data.getBody().getAs<wire::world::Snapshot>());
    }
    if (message.isFrame()) {
      const auto data = message.getFrame();
      mirror.apply_frame(data.getTick(), data.getBody().getAs<wire::world::Frame>());
    }
  }

  caf::actor_system_config config_;
  caf::actor_system system_{config_.set("scheduler.policy", caf::atom("sharing"))};
  Tray<DeliverFrame> ticks_;
  Tray<StoreRecord> records_;
  Tray<RoomEnded> endings_;
  Settings settings_;
  room::Registry kinds_;
  room::Kind kind_ = world::kind();
  Metrics metrics_;
  Context node_{settings_, kinds_, metrics_};
  Loop loop_{system_, metrics_};
  SessionActor session_;
  RoomActor room_;
  std::map<std::uint64_t, world::Mirror> mirrors_;
};

TEST_F(RoomActorTest, ACastComesBackAsFlightDamageDeathAndRespawn) {
  enter(ann, {0, 0});
  enter(bob, {6, 0});
  submit(move(ann, 1));
  submit(cast(ann, 2, arrow));

  const world::Mirror::Counts& seen = seen_by(bob).counts();
  receive_until([&] { return seen.projectile_steps > 0; });
  EXPECT_EQ(seen_by(bob).projectiles().size(), 1U);
  EXPECT_EQ(seen.damage, 0U);

  receive_until([&] { return seen.damage > 0; });
  EXPECT_EQ(seen.projectile_steps, 4U);
  EXPECT_EQ(seen.deaths, 1U);
  EXPECT_EQ(seen.respawns, 0U);
  EXPECT_EQ(acknowledged_, 2U);

  receive_until([&] { return seen.respawns > 0; });
  EXPECT_EQ(seen_by(bob).find(bob)->hp, 100);
  EXPECT_EQ(seen_by(bob).find(bob)->cell, (grid::Cell{0, 0}));
}

TEST_F(RoomActorTest, APlayIsNotAcknowledgedWithoutItsFrameToOneWhoLeaves) {
  enter(ann, {0, 0});
  enter(bob, {6, 0});
  submit_in_one_tick({cast(ann, 7, arrow), {ann, room::Remove{"portal"}}});
  receive_until([&] { return seen_by(bob).find(ann) == nullptr; });
  submit(move(bob, 1));
  receive_until([&] { return acknowledged_ > 0; });
  EXPECT_EQ(acknowledged_, 1U);
}

TEST_F(RoomActorTest, AnArrivalIsStoredWithTheJournalOfItsTick) {
  enter(ann, {0, 0});
  const store::RoomRecord record = next_shared_record();
  EXPECT_EQ(std::get<room::Arrival>(record.consequences.at(0)).who.player, ann);
  EXPECT_TRUE(room::decode_journal(record.journal).contains(record.progress.tick));
}

}  // namespace
}  // namespace troupe::test
