// The games of `troupe init`, played on through a move, a crash and a change of their rules.
#include <cmath>
#include <numbers>

#include "failures/support/all.hpp"
#include "failures/support/draft.hpp"
#include "failures/support/scripted_game.hpp"

namespace troupe::harness {
namespace {

/// ann and bob are in one room. Each has its own gateway, and the crash takes one of the two.
class TemplateGame : public testing::Test {
 protected:
  explicit TemplateGame(const std::string& game)
      : game(game), draft(TROUPE_SOURCE_DIR "/conf/templates/" + game + "/content") {
    bob.join(room);
  }

  /// `play_on` returns when the game has made some progress.
  void move_crash_and_reload(const std::string& old_rule, const std::string& new_rule,
                             const std::function<void()>& play_on) {
    const auto expect_play = [&](const char* when) {
      for (Player* player : {&ann, &bob}) wait_for_epoch(*player, bed.epoch_of(room));
      play_on();
      for (Player* player : {&ann, &bob}) EXPECT_TRUE(player->mirror_is_true()) << when;
    };
    expect_play("at first");
    Node& doomed = move_room_of(ann, bed);
    expect_play("after the move");

    doomed.process().kill();
    EXPECT_NE(bed.owner_of(room).name(), doomed.name());
    expect_play("after the crash");
    EXPECT_EQ(ann.disconnects() + bob.disconnects(), 1);

    draft.replace("scripts/" + game + ".lua", old_rule, new_rule);
    const Json reload = bed.admin_json({"reload"});
    EXPECT_EQ(reload.at("changed"), true);
    EXPECT_EQ(reload.at("unchanged_rooms"), Json::array());
    expect_play("after the reload");
  }

  /// The move and the reload have each stored a state to compare with.
  void expect_a_true_replay() {
    const Finished replay = bed.replay(room);
    EXPECT_EQ(replay.exit_code, 0) << replay.err;
    EXPECT_GE(states_reproduced(replay), 2) << replay.out;
    EXPECT_THAT(audit(bed), IsEmpty());
    for (Node& node : bed.nodes()) {
      if (node.process().running()) {
        EXPECT_EQ(metric(node, "room_errors_total"), 0);
      }
    }
  }

  std::string game;
  Draft draft;
  Testbed bed{{.nodes = 3, .store = Store::postgresql, .content = draft.path()}};
  Player ann{bed.node(0).gateway(), "ann"};
  Player bob{bed.node(1).gateway(), "bob"};
  std::uint64_t room = ann.join(game).getRoom().getId();
};

void expect_busy_bots(Crowd& crowd, const std::string& action) {
  EXPECT_THAT(crowd.stop(Loss::nothing), IsEmpty());
  EXPECT_EQ(crowd.report().at("not_done"), Json::array());
  EXPECT_FALSE(crowd.report().at("refusals").contains("unknownMessage"));
  EXPECT_GT(crowd.report().at("actions").at(action).at("accepted"), 0);
}

struct Cards : TemplateGame {
  Cards() : TemplateGame("cards") {}

  int deck() const { return ann.state().is_object() ? ann.state().value("deck", 0) : 0; }
};

TEST_F(Cards, AMatchGoesOnThroughAMoveACrashAndANewRule) {
  wait_for("the deal", [&] { return deck() > 0; });
  const Json first_hand = ann.view().at("hand");
  Crowd crowd(bed, "cards", 4);
  // They draw all the time, but leave enough cards for the rest of the test.
  int cards_to_leave = deck();
  const Repeat drawing(30ms, [&] {
    for (Player* player : {&ann, &bob}) {
      const bool is_free = player->client().unacknowledged() == 0;
      if (is_free && deck() > cards_to_leave) player->start_send("draw");
    }
  });
  move_crash_and_reload("gold = 10", "gold = 25", [&] {
    cards_to_leave = std::min(cards_to_leave, deck()) - 2;
    wait_for("more turns", [&] { return deck() <= cards_to_leave; });
    cards_to_leave -= 4;
  });

  const Json hand = ann.view().at("hand");
  ASSERT_GT(hand.size(), first_hand.size());
  EXPECT_TRUE(std::equal(first_hand.begin(), first_hand.end(), hand.begin()));
  cards_to_leave = 0;
  const std::string winner = ann.inbox().next(Message::SETTLEMENT).getSettlement().getResult();
  EXPECT_EQ(bed.balance(winner, "gold"), 25);
  EXPECT_EQ(bed.balance("ann", "gold") + bed.balance("bob", "gold"), 25);
  expect_busy_bots(crowd, "cards: send draw");
  expect_a_true_replay();
}

struct Shooter : TemplateGame {
  Shooter() : TemplateGame("shooter") {}

  double x_of_ann() const { return ann.state().at("ships").at("ann").at("x"); }

  /// Toward the middle, so that no wall is in the way.
  Json input_of_ann() const { return {{"move", x_of_ann() < 480 ? 0 : std::numbers::pi}}; }
};

TEST_F(Shooter, AMatchGoesOnThroughAMoveACrashAndANewRule) {
  Crowd crowd(bed, "shooter", 6);
  int inputs = 0;
  std::optional<Repeat> playing(std::in_place, 40ms, [&] {
    ann.start_send("input", input_of_ann());
    bob.start_send("input", {{"fire", ++inputs % 600 / 100.0}});
  });
  move_crash_and_reload("speed = 7", "speed = 3", [&] {
    const Json aim = ann.state().at("ships").at("bob").at("aim");
    wait_for("bob to turn", [&] { return ann.state().at("ships").at("bob").at("aim") != aim; });
    wait_for_ticks(ann, 10);
  });
  playing.reset();
  expect_busy_bots(crowd, "shooter: send input");
  bob.leave();

  wait_for("a quiet arena",
           [&] { return ann.view().at("inputs").empty() && ann.state().at("bullets").empty(); });
  const double before = x_of_ann();
  ann.send("input", input_of_ann());
  EXPECT_NEAR(std::abs(x_of_ann() - before), 3, 1e-9);
  bed.wait_until_stored(room, ann.tick());
  expect_a_true_replay();
}

}  // namespace
}  // namespace troupe::harness
