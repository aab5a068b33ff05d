#include "failures/support/all.hpp"

#include <future>

#include "failures/support/http_api.hpp"

namespace troupe::harness {
namespace {

/// An operator's request, made on another thread so that the test's players keep running.
class PendingRequest {
 public:
  PendingRequest(Testbed& bed, const Node& node, const std::string& path)
      : response_(std::async(std::launch::async,
                             [&, path] { return ask_as_operator(bed, node, "POST", path); })) {}

  int status() {
    wait_for("an answer", [&] { return response_.wait_for(0s) == std::future_status::ready; }, 70s);
    return response_.get().status;
  }

 private:
  std::future<admin::HttpResponse> response_;
};

std::string refusal_of_chat(Player& player) {
  return player.refusal_of(player.client().chat("hello"));
}

/// The operator asks n0, and both ann's gateway and her room are on n1.
struct InterruptedCommand : testing::Test {
  InterruptedCommand() {
    bed.move(yard, bed.node(1));
    use(ann, skill::prick);
  }

  Testbed bed{{.store = Store::postgresql, .round_trip = std::max(default_round_trip(), 1us)}};
  Relay& relay = bed.relay_of(bed.node(1));
  Player ann{bed.node(1).gateway(), "ann"};
  std::uint64_t yard = ann.join("yard").getRoom().getId();
  std::string takes_a_command = "DELETE FROM commands WHERE id";
};

TEST_F(InterruptedCommand, AMuteHoldsIfTheAnswerToItsCommitIsLost) {
  relay.break_after_commit(takes_a_command);
  EXPECT_EQ(PendingRequest(bed, bed.node(0), "players/ann/mute").status(), 200);
  EXPECT_FALSE(relay.is_waiting_for_commit());
  EXPECT_EQ(refusal_of_chat(ann), "muted");
  EXPECT_EQ(bed.count("nodes WHERE state = 'dead'"), 0);
}

TEST_F(InterruptedCommand, AMuteHoldsIfItsNodeDiesBeforeTheCommit) {
  const auto epoch = bed.epoch_of(yard);
  relay.stall_before_commit(takes_a_command);
  PendingRequest mute(bed, bed.node(0), "players/ann/mute");
  wait_for("the write", [&] { return !relay.is_waiting_for_commit(); });
  bed.node(1).process().kill();
  wait_for_epoch(ann, epoch + 1);
  EXPECT_EQ(mute.status(), 200);
  EXPECT_EQ(refusal_of_chat(ann), "muted");
}

TEST_F(InterruptedCommand, AKickHoldsIfTheAnswerToItsCommitIsLost) {
  relay.break_after_commit(takes_a_command);
  EXPECT_EQ(PendingRequest(bed, bed.node(0), "players/ann/kick").status(), 200);
  EXPECT_EQ(ann.wait_until_ended().reason, "kicked");
  EXPECT_FALSE(relay.is_waiting_for_commit());
  EXPECT_EQ(bed.number("SELECT seats FROM rooms"), 0);
  EXPECT_TRUE(eventually([&] { return bed.count("commands") == 0; }));
}

TEST_F(InterruptedCommand, ACloseHoldsIfItsNodeDiesBeforeTheCommit) {
  relay.stall_before_commit("past_rooms (");
  PendingRequest close(bed, bed.node(0), fmt::format("rooms/{}/close", yard));
  wait_for("the write", [&] { return !relay.is_waiting_for_commit(); });
  bed.node(1).process().kill();
  EXPECT_EQ(close.status(), 200);
  EXPECT_EQ(reason_of(ann.inbox().next(Message::LEFT)), "roomClosed");
  EXPECT_EQ(bed.count("rooms"), 0);
}

TEST(MoveOfANewRoom, WaitsForItsFirstCommit) {
  Testbed bed({.store = Store::postgresql});
  const Node& target = bed.node(1);
  const auto holder = bed.connect();
  holder->query("SET idle_in_transaction_session_timeout = 0");
  holder->begin();
  holder->query("LOCK TABLE checkpoints IN SHARE MODE");
  Player ann(bed.node(0).gateway(), "ann");
  const auto yard = ann.join("yard").getRoom().getId();

  PendingRequest move(bed, bed.node(0), fmt::format("rooms/{}/move?node={}", yard, target.name()));
  pass_time(300ms);
  holder->commit();
  EXPECT_EQ(move.status(), 200);
  EXPECT_EQ(bed.owner_of(yard).name(), target.name());
}

using Commands = OnEachStore;
TROUPE_ON_EACH_STORE(Commands);

TEST_P(Commands, AKickAndAMuteThatMeetAMoveTakeEffect) {
  Testbed bed({.store = GetParam()});
  Player host(bed.node(0).gateway(), "host");
  const auto yard = host.join("yard").getRoom().getId();
  for (int round = 0; round < sized(12, 120); ++round) {
    Player kicked(bed.node(round % 2).gateway(), fmt::format("kicked-{}", round));
    Player muted(bed.node(round % 2).gateway(), fmt::format("muted-{}", round));
    for (Player* player : {&kicked, &muted}) player->join(yard);
    const Node& target = bed.other_than(bed.owner_of(yard));

    PendingRequest move(bed, bed.node(0),
                        fmt::format("rooms/{}/move?node={}", yard, target.name()));
    pass_time(round % 12 * 15ms);
    PendingRequest kick(bed, bed.node(1), fmt::format("players/kicked-{}/kick", round));
    PendingRequest mute(bed, bed.node(0), fmt::format("players/muted-{}/mute", round));
    for (PendingRequest* request : {&move, &kick, &mute}) ASSERT_EQ(request->status(), 200);

    EXPECT_EQ(refusal_of_chat(muted), "muted");
    EXPECT_EQ(kicked.wait_until_ended().reason, "kicked");
    EXPECT_EQ(bed.owner_of(yard).name(), target.name());
    muted.leave();
    wait_for("the host to be alone", [&] { return players_in_view(host) == 1; });
  }
  EXPECT_TRUE(eventually([&] { return bed.count("commands") == 0; }));
  EXPECT_THAT(audit(bed), IsEmpty());
}

TEST_P(Commands, OfTheLastTwoNodesOnlyOneIsDrained) {
  Testbed bed({.store = GetParam()});
  Player ann(bed.node(0).gateway(), "ann");
  ann.join("yard");
  for (int round = 0; round < sized(5, 50); ++round) {
    PendingRequest first(bed, bed.node(round % 2), "nodes/n0/drain");
    PendingRequest second(bed, bed.node(1), "nodes/n1/drain");
    const std::vector statuses{first.status(), second.status()};
    ASSERT_THAT(statuses, testing::UnorderedElementsAre(200, 409));
    use(ann, skill::prick);
    const char* undrain = statuses[0] == 200 ? "nodes/n0/undrain" : "nodes/n1/undrain";
    ASSERT_EQ(PendingRequest(bed, bed.node(0), undrain).status(), 200);
  }
}

}  // namespace
}  // namespace troupe::harness
