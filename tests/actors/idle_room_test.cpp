#include <gmock/gmock.h>

#include <boost/asio/post.hpp>
#include <caf/actor_system_config.hpp>

#include "actors/room/attached_sessions.hpp"
#include "actors/spawn.hpp"
#include "actors/stand_in.hpp"
#include "actors/timer_kind.hpp"
#include "net/message_splitter.hpp"
#include "room/history.hpp"
#include "room/inputs.hpp"
#include "store/inbox.hpp"

namespace troupe::test {
namespace {

using namespace actors;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::StartsWith;

/// A real room actor of the kind `timer`, with one player.
class IdleRoom : public testing::Test {
 protected:
  static constexpr ObjectId player{1};
  static constexpr AttachId attach_id{1, 1};

  IdleRoom() {
    settings_.checkpoint = settings_.empty_room = 1s;
    kinds_.add(timer_kind(probe_));
    system_.await_actors_before_shutdown(false);
    session_ = spawn_on<StandIn<SessionActor, DeliverFrame>>(loop_, node_, &ticks_);
    node_.stuck_rooms->watch(loop_, settings_.timing.stuck_room());
    node_.journal = spawn_on<StandIn<JournalActor, StoreRecord>>(loop_, node_, &records_);
    node_.shard = spawn_on<StandIn<ShardActor, RoomEnded>>(loop_, node_, &endings_);
    const room::Origin origin{content_, &content_->blueprints.at("timer"), 10, 1};
    const auto machine = std::make_shared<room::Machine>(*kinds_.find("timer"), origin);
    first_checkpoint_ = machine->save();
    room_ = spawn_room(loop_, node_, {.row = {.id = 1}, .machine = machine});
    loop_.start("test");
    tell(room_, RouteToRoom{0, 1, attach_id, attach(player, 1), session_});
    ticks_.take();
  }

  void TearDown() override {
    tell(room_, AbandonRoom{});
    endings_.take();
    loop_.stop();
  }

  /// Sends a message, and returns the tick that took it.
  Tick ask(const std::string& name) {
    send(name);
    return std::stoll(hear().back().substr(5));
  }

  void send(const std::string& name) {
    tell(room_, SubmitInput{attach_id, message_of(player, ++number_, name)});
  }

  /// The names of the next delivery's messages and rewards, and the refusals of its answers.
  std::vector<std::string> hear() {
    const DeliverFrame tick = ticks_.take();
    const room::Slice own = tick.frames->deliveries[tick.delivery].own;
    std::vector<std::string> heard;
    net::MessageSplitter().feed((*tick.frames)[own], own.size, [&](ByteSpan packed) {
      room::PackedReader unpacked(packed);
      const auto message = unpacked.root<wire::ServerMessage>();
      if (message.isMessage()) heard.emplace_back(message.getMessage().getName());
      if (message.isReward()) heard.emplace_back(message.getReward().getItems()[0].getName());
      if (message.isAnswer()) heard.emplace_back(message.getAnswer().getRefusal());
      return true;
    });
    return heard;
  }

  store::RoomRecord record_where(const std::function<bool(const store::RoomRecord&)>& holds) {
    for (;;) {
      store::RoomRecord record = records_.take().record;
      append(journal_, record.journal);
      if (holds(record)) return record;
    }
  }

  static room::InboxItem mail_named(const std::string& name) {
    room::ReceivedMail mail;
    mail.message.name = name;
    return mail;
  }

  /// Hands the room mail of these names, with ids from 1, and returns the first record about it.
  store::RoomRecord post(const std::vector<std::string>& names) {
    std::vector<room::InboxItem> items;
    std::ranges::transform(names, std::back_inserter(items), mail_named);
    hand_items(items);
    return record_about_mail();
  }

  void hand_items(const std::vector<room::InboxItem>& items) {
    store::Rows rows;
    for (const room::InboxItem& item : items) {
      store::post_item(rows, 1, item);
      rows.inbox.back().id = std::ssize(rows.inbox);
    }
    DeliverItems message;
    message.items.epoch = store::Room().epoch;
    message.items.entries = std::move(rows.inbox);
    tell(room_, std::move(message));
  }

  store::RoomRecord record_about_mail() {
    return record_where([](const auto& each) { return each.ending || !each.taken.empty(); });
  }

  TimerProbe probe_;
  caf::actor_system_config config_;
  caf::actor_system system_{config_.set("scheduler.policy", caf::atom("sharing"))};
  Tray<DeliverFrame> ticks_;
  Tray<StoreRecord> records_;
  Tray<RoomEnded> endings_;
  Settings settings_;
  room::Registry kinds_;
  content::SharedBundle content_ = timer_content("first");
  Metrics metrics_;
  Context node_{settings_, kinds_, metrics_};
  Loop loop_{system_, metrics_};
  SessionActor session_;
  RoomActor room_;
  room::InputNumber number_ = 0;
  Bytes first_checkpoint_;
  Bytes journal_;
};

TEST_F(IdleRoom, RunsOnlyTheTicksThatHaveWorkAndKeepsRealTime) {
  const auto began = Clock::now();
  const Tick asked = ask("wait 30");
  const int ticks_before = probe_.ticks;
  EXPECT_THAT(hear(), ElementsAre("rang " + std::to_string(asked + 30)));
  EXPECT_GE(Clock::now() - began, 290ms);
  // A gap ends in one empty tick, which tells the rules the time.
  EXPECT_EQ(probe_.ticks, ticks_before + 2);
}

/// The player's arrival is not stored yet, because the test has sent no receipt.
class UnconfirmedArrival : public IdleRoom {
 protected:
  /// Sends the message "wait 1" as one that is sent again, and lets a tick pass.
  void resend_and_run_a_tick() {
    room::Input input = message_of(player, ++number_, "wait 1");
    std::get<room::GameInput>(input.what).is_late = true;
    tell(room_, SubmitInput{attach_id, input});
    tell(room_, ResyncRequest{attach_id, player});
    EXPECT_THAT(hear(), testing::IsEmpty());
  }

  const room::PlayerVisit visit_{player, "", std::get<room::Attach>(attach(player, 1).what).visit};
};

TEST_F(UnconfirmedArrival, AResentInputRunsOnceTheArrivalIsStored) {
  resend_and_run_a_tick();
  tell(room_, RecordStored{{.room = 1, .arrived = {visit_}}});
  EXPECT_THAT(hear(), ElementsAre(StartsWith("tick ")));
}

TEST_F(UnconfirmedArrival, AResentInputNeverRunsIfTheVisitHadEnded) {
  resend_and_run_a_tick();
  tell(room_, RecordStored{{.room = 1, .unseated = {visit_}}});
  EXPECT_THAT(hear(), ElementsAre("bye seatLost"));
}

TEST_F(IdleRoom, WritesOneCheckpointThatReplaysAndThenFreesItsMemory) {
  ask("wait 80");  // So that the first checkpoint falls within the idle second.
  hear();
  const Tick last = ask("wait 100000");
  const store::RoomRecord record = record_where([&](const store::RoomRecord& each) {
    return !each.checkpoints.empty() && each.progress.tick >= last;
  });
  const store::Checkpoint& stored = record.checkpoints.back();
  const int ticks_before = probe_.ticks;
  while (probe_.releases == 0) std::this_thread::sleep_for(10ms);
  EXPECT_EQ(probe_.ticks, ticks_before + 1);

  // Had it written another checkpoint meanwhile, that would come before this message's record.
  const Tick later = ask("hello");
  EXPECT_GE(later, last + 100);
  EXPECT_EQ(records_.take().record.progress.tick, later);
  EXPECT_EQ(room::recover(first_checkpoint_, journal_, stored.tick, kinds_, content_).save(),
            stored.state);
}

TEST_F(IdleRoom, IsHandedOverAtThePresentTick) {
  const Tick asked = ask("wait 100000");
  std::this_thread::sleep_for(100ms);
  tell(room_, MoveRoom{2});
  const auto record = record_where(&store::RoomRecord::ends_in<store::MoveRequest>);
  EXPECT_GE(record.checkpoints.at(0).tick, asked + 10);

  // The handover fails, and the room goes on.
  tell(room_, RecordStored{{.room = 1, .ending = store::CommitReceipt::Ending::refused}});
  EXPECT_GT(ask("hello"), record.progress.tick);
}

TEST_F(IdleRoom, TellsAKickedPlayerItsLastMessagesAndRetiresWhenEmpty) {
  const Tick kicked = ask("kick");
  EXPECT_THAT(hear(), ElementsAre("bye rude"));
  const auto record = record_where(&store::RoomRecord::ends_in<store::RetireRequest>);
  EXPECT_GT(record.progress.tick, kicked + 100);
  EXPECT_LT(probe_.ticks, 12);
}

TEST_F(IdleRoom, AnswersAMessageOfTheTickInWhichItsSenderLeaves) {
  boost::asio::post(loop_.io(), [this] {
    send("hello");
    tell(room_, SubmitInput{attach_id, {player, room::Remove{"asked"}}});
  });
  EXPECT_THAT(hear(), ElementsAre("bye asked", StartsWith("tick ")));
}

TEST_F(IdleRoom, AnswersTheMessageThatFinishesIt) {
  send("finish");
  EXPECT_THAT(hear(), ElementsAre(StartsWith("tick ")));
  EXPECT_THAT(hear(), ElementsAre("bye finished"));
}

TEST_F(IdleRoom, AnnouncesARewardThatIsStoredAfterItsPlayerHasLeft) {
  ask("kick");
  EXPECT_THAT(hear(), ElementsAre("bye rude"));
  store::CommitReceipt receipt{.room = 1};
  receipt.profile_updates.emplace_back().player = player;
  receipt.profile_updates.back().items = {{"gold", 10}};
  receipt.departed.emplace_back().player = player;
  tell(room_, RecordStored{receipt});
  EXPECT_THAT(hear(), ElementsAre("gold"));
}

TEST_F(IdleRoom, BoundsOneTicksMessagesButKeepsTheAnswer) {
  send("flood");
  const auto heard = hear();
  EXPECT_LT(heard.size(), AttachedSessions::max_message_bytes_per_tick / room::limit::name_bytes);
  EXPECT_GT(heard.size(), 1000U);
  EXPECT_THAT(heard.back(), StartsWith("tick "));
  ask("hello");
  EXPECT_EQ(metrics_.room_errors.Value(), 1);
}

TEST_F(IdleRoom, LeavesTheMailOfATickThatFailsInItsInbox) {
  EXPECT_EQ(post({"gift"}).taken.size(), 1U);
  const store::RoomRecord failure = post({"gift", "poison"});
  EXPECT_TRUE(failure.has_failed());
  EXPECT_TRUE(failure.taken.empty());
}

// While a replacement is not reported as taken, the database ignores the data that the room saves.
TEST_F(IdleRoom, DoesNotReportAReplacementOfDataInATickThatFails) {
  hand_items({room::ReplaceData{player}});
  EXPECT_THAT(record_about_mail().accounts_with_replaced_data, ElementsAre("player1"));
  hand_items({room::ReplaceData{player}, mail_named("poison")});
  const store::RoomRecord failure = record_about_mail();
  EXPECT_TRUE(failure.has_failed());
  EXPECT_THAT(failure.accounts_with_replaced_data, testing::IsEmpty());
}

TEST_F(IdleRoom, DoesNotReportAReplacementOfDataForAPlayerWhoLeftEarlierInTheTick) {
  boost::asio::post(loop_.io(), [this] {
    tell(room_, SubmitInput{attach_id, {player, room::Remove{"asked"}}});
    hand_items({room::ReplaceData{player}});
  });
  EXPECT_THAT(record_about_mail().accounts_with_replaced_data, testing::IsEmpty());
}

TEST_F(IdleRoom, TakesPostponedMailInLaterTicks) {
  const auto id = [](store::InboxItemId wanted) {
    return testing::Field(&store::TakenItem::id, wanted);
  };
  EXPECT_THAT(post({"gift", "slow", "slow", "gift"}).taken, ElementsAre(id(1), id(2)));
  EXPECT_THAT(record_about_mail().taken, ElementsAre(id(3)));
  EXPECT_THAT(record_about_mail().taken, ElementsAre(id(4)));
  EXPECT_EQ(metrics_.mail.Value(), 4);
}

TEST_F(IdleRoom, TakesNewContentOrSaysWhyNot) {
  tell(room_, UseContent{timer_content("bad")});
  const auto declined =
      record_where([](const auto& each) { return each.declined_content == "bad"; });
  EXPECT_EQ(declined.content_refusal, R"("line 3:\nno such field")");

  tell(room_, UseContent{timer_content("good")});
  const auto taken = record_where([](const auto& each) { return each.settings.has_value(); });
  EXPECT_EQ(taken.checkpoints.at(0).content, "good");
}

}  // namespace
}  // namespace troupe::test
