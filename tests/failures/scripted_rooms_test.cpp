// What a script's handlers, timers and rewards come to when its room moves, crashes or reloads.
#include <regex>

#include "failures/support/all.hpp"
#include "failures/support/load.hpp"
#include "failures/support/scripted_game.hpp"

namespace troupe::harness {
namespace {

constexpr const char* parlour_script = R"(
local game = { on = {}, timer = {} }

function game.open(room)
  room.state = { events = {}, rings = {}, score = 0 }
  room:after(3600000, "ring")
end

function game.disconnect(room, player) table.insert(room.state.events, "-" .. player.name) end
function game.resume(room, player) table.insert(room.state.events, "+" .. player.name) end
function game.leave(_, player) player:pay { copper = 7 } end
function game.on.score(room) room.state.score = room.state.score + 1 end
function game.on.wind(room) room:after(200, "ring") end

function game.timer.ring(room)
  table.insert(room.state.rings, room.time)
  room:after(200, "ring")
end

function game.on.finish(room, player)
  player:pay { silver = 20 }
  room:finish { rewards = { gold = 100 } }
end

return game
)";

/// The room runs on n1, and ann's gateway is n0.
class ScriptedRoom : public testing::Test {
 protected:
  std::uint64_t open_on_n1(Player& player) {
    const std::uint64_t id = player.create("parlour").getRoom().getId();
    if (player.joined().getNode() != "n1") move_room_of(player, bed);
    return id;
  }

  void crash() {
    const auto epoch = bed.epoch_of(room);
    bed.owner_of(room).process().kill();
    wait_for_epoch(ann, epoch + 1);
  }

  void expect_no_ticks() {
    const auto ticks = total_of(bed, "ticks_total");
    pass_time(300ms);
    EXPECT_EQ(total_of(bed, "ticks_total"), ticks);
  }

  void wait_for_rings(std::size_t more) {
    const std::size_t rings = ann.state().at("rings").size() + more;
    wait_for("the timer", [&] { return ann.state().at("rings").size() >= rings; });
  }

  /// ann leaves, and bob finishes a room of his own.
  void leave_and_finish() {
    ann.client().leave();
    bob.start_send("finish");
  }

  void expect_one_payment_of_each() {
    EXPECT_EQ(reason_of(ann.inbox().next(Message::LEFT)), "asked");
    EXPECT_EQ(reason_of(bob.inbox().next(Message::LEFT)), "finished");
    EXPECT_EQ(bed.balance("ann", "copper"), 7);
    EXPECT_EQ(bed.balance("bob", "copper"), 7);
    EXPECT_EQ(bed.balance("bob", "silver"), 20);
    EXPECT_EQ(bed.balance("bob", "gold"), 100);
    EXPECT_THAT(audit(bed), IsEmpty());
    EXPECT_EQ(bed.count("ledger"), 4);
  }

  ScriptedGame game{{"parlour", parlour_script}};
  Testbed bed{game.on_nodes(2)};
  Player ann{bed.node(0).gateway(), "ann"};
  Player bob{bed.node(0).gateway(), "bob"};
  std::uint64_t room = open_on_n1(ann);
};

TEST_F(ScriptedRoom, AnnouncesEachRewardOfAPlayersLastTickOnce) {
  open_on_n1(bob);
  leave_and_finish();
  const auto next_reward = [](Player& player) {
    return room::read_amounts(player.inbox().next(Message::REWARD).getReward().getItems());
  };
  EXPECT_EQ(next_reward(ann), (Amounts{{"copper", 7}}));
  EXPECT_EQ(next_reward(bob), (Amounts{{"silver", 20}}));
  EXPECT_EQ(next_reward(bob), (Amounts{{"copper", 7}}));
  EXPECT_EQ(next_reward(bob), (Amounts{{"gold", 100}}));
  expect_one_payment_of_each();
  EXPECT_EQ(bob.inbox().count(Message::REWARD), 3);
}

TEST_F(ScriptedRoom, RunsNoTicksWhileIdleAndKeepsItsTimersThroughAMoveAndACrash) {
  ann.send("score");
  expect_no_ticks();
  ann.send("wind");
  wait_for_rings(1);
  move_room_of(ann, bed);
  wait_for_rings(1);
  move_room_of(ann, bed);
  crash();
  wait_for_rings(2);

  const std::vector<int> rings = ann.state().at("rings");
  for (std::size_t i = 1; i < rings.size(); ++i) EXPECT_EQ(rings[i] - rings[i - 1], 200) << i;
  EXPECT_EQ(ann.state().at("score"), 1);
  EXPECT_TRUE(ann.mirror_is_true());
  EXPECT_THAT(audit(bed), IsEmpty());
}

TEST_F(ScriptedRoom, IsToldOfALostConnectionAndNotOfAMove) {
  std::optional<RawPlayer> cy(std::in_place, bed.node(0).gateway());
  Inbox kept;
  cy->log_in("cy");
  kept.add(cy->inbox().all().front());
  cy->ask([&](auto message) { message.setJoinById(room); });
  const auto events_after_a_move = [&] {
    move_room_of(ann, bed);
    ann.send("score");
    return ann.state().at("events");
  };
  EXPECT_EQ(events_after_a_move(), Json::array());

  cy.reset();
  wait_for("the disconnect", [&] { return !ann.state().at("events").empty(); });
  EXPECT_EQ(events_after_a_move(), Json::array({"-cy"}));

  cy.emplace(bed.node(1).gateway()).resume(kept.all().front().getWelcome(), room);
  cy->inbox().next(Message::SNAPSHOT);
  EXPECT_EQ(events_after_a_move(), Json::array({"-cy", "+cy"}));
}

TEST_F(ScriptedRoom, KeepsItsOldRulesAndStateIfReloadThrows) {
  const std::string new_rules = R"(local game = { on = {}, timer = { ring = print } }
    function game.on.score(room) room.state.score = room.state.score + 100 end
    function game.reload(room)
      room.state.score = 1000 + math.random(9)
      room.players[1]:pay { gold = 1 }
      if room.state.events then error("cannot convert") end
    end
    return game)";
  game.write("parlour", new_rules);
  const Json unchanged = bed.admin_json({"reload"}).at("unchanged_rooms");
  ASSERT_EQ(unchanged.size(), 1);
  const std::string cause = game.position_of("parlour", "error(") + " cannot convert";
  EXPECT_THAT(unchanged[0].at("reason").get<std::string>(), HasSubstr(cause));
  bed.owner_of(room).process().wait_until_logged(cause);

  ann.send("score");
  EXPECT_EQ(ann.state().at("score"), 1);
  crash();
  ann.send("score");
  EXPECT_EQ(ann.state().at("score"), 2);
  EXPECT_EQ(bed.count("ledger"), 0);

  game.write("parlour", std::regex_replace(new_rules, std::regex("room.state.events"), "false"));
  EXPECT_EQ(bed.admin_json({"reload"}).at("unchanged_rooms"), Json::array());
  ann.send("score");
  EXPECT_GT(ann.state().at("score"), 1100);
  EXPECT_TRUE(eventually([&] { return bed.balance("ann", "gold") == 1; }));
  EXPECT_THAT(audit(bed), IsEmpty());
}

TEST_F(ScriptedRoom, PaysOnceInLeaveAndFinishIfTheAnswerToTheCommitIsLost) {
  open_on_n1(bob);
  Relay& relay = bed.relay_of(bed.node(1));
  relay.break_after_commit("copper");
  leave_and_finish();
  expect_one_payment_of_each();
  EXPECT_FALSE(relay.is_waiting_for_commit());
}

TEST_F(ScriptedRoom, PaysOnceInLeaveAndFinishIfItsNodeDiesBeforeTheCommit) {
  open_on_n1(bob);
  Relay& relay = bed.relay_of(bed.node(1));
  relay.stall_before_commit("copper");
  leave_and_finish();
  wait_for("the write", [&] { return !relay.is_waiting_for_commit(); });
  bed.node(1).process().kill();
  EXPECT_EQ(bed.count("ledger"), 0);
  relay.cut();
  expect_one_payment_of_each();
}

}  // namespace
}  // namespace troupe::harness
