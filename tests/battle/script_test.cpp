#include "schema/battle.capnp.h"
#include "scripted_room.hpp"
#include "troupe/battle.hpp"
#include "troupe/rehearsal.hpp"

namespace troupe::test {
namespace {

/// Two enemies walk ten cells at a cell a second, past the cell (2, 1). The first one fights.
content::Bundle lane() {
  content::Bundle content;
  content.operators[1] = {.id = 1, .name = "guard", .hp = 10, .cost = 1, .damage = 1, .range = 3};
  content.enemies[1] = {.id = 1, .name = "orc", .hp = 1000, .damage = 1, .range = 3};
  content.enemies[2] = {.id = 2, .name = "rat", .hp = 1000};
  content::Blueprint& room = content.blueprints["lane"];
  room = {.name = "lane", .kind = "battle", .tick_ms = 200};
  room.map = std::make_shared<grid::Map>(grid::Area{{0, 0}, {10, 1}});
  room.battle.deploy_rows = {1};
  room.battle.paths = {{{0, 0}, {10, 0}}};
  room.battle.arrivals = {{.enemy = 1}, {.enemy = 2}};
  room.battle.operators = {1};
  room.battle.base_hp = 2;
  room.battle.cost = 1;
  room.battle.rewards = {{"gold", 5}};
  return content;
}

rehearsal::Review fight(const content::Bundle& content) {
  const auto deploy = [](rehearsal::Turn turn) {
    auto request = turn.input.initAs<wire::battle::Input>().initDeploy();
    request.setX(2);
    request.setY(1);
  };
  return rehearsal::rehearse({.kind = battle::kind(),
                              .content = std::make_shared<content::Bundle>(content),
                              .blueprint = "lane",
                              .play = deploy,
                              .ticks = 1000});
}

TEST(BattleScript, DecidesDamageAndTheSettlement) {
  const auto review = fight(with_script(lane(), "lane", R"(
    function game.enemy_damage(room, enemy, operator, amount)
      assert(room:enemy(enemy).max_hp == 1000 and room:operator(operator).name == "guard")
      assert(not pcall(room.hurt_enemy, room, enemy, 1))
      return amount * 200
    end
    function game.operator_damage() return 0 end
    function game.death(room, id, side, kind) room.secret[#room.secret + 1] = side .. kind end
    function game.settle(room, outcome)
      outcome.result = outcome.result .. " " .. table.concat(room.secret, " ")
      outcome.rewards.gold = outcome.rewards.gold * room:field().base_hp
      outcome.score = math.random(7, 7)
    end)"));
  EXPECT_THAT(review.effects.log, testing::IsEmpty());
  const auto settlement = review.effects.settlement.value();
  EXPECT_EQ(settlement.result, "win enemy1 enemy2");
  EXPECT_EQ(settlement.rewards, (Amounts{{"gold", 10}}));
  EXPECT_EQ(settlement.score, 7);
}

TEST(BattleScript, KeepsTheSettlementIfItsHookIsWrong) {
  const auto review = fight(with_script(
      lane(), "lane", "function game.settle(_, it) it.result = 'x' it.rewards.gold = -1 end"));
  EXPECT_EQ(review.effects.settlement.value().result, "lose");
  EXPECT_THAT(review.effects.log.at(0).text, testing::HasSubstr("cannot be negative"));
}

TEST(BattleScript, AFailedSettleHookKeepsItsPaymentWithTheRecordOfIt) {
  ScriptedRoom battle(battle::kind(), with_script(lane(), "lane", R"(
    function game.on.strike(room)
      for _, id in ipairs(room:enemies()) do room:hurt_enemy(id, 1e9) end
    end
    function game.settle(room)
      room.players[1].data.claimed = true
      room.players[1]:pay { gem = 1 }
      error("oops")
    end)"),
                      "lane");
  const ObjectId ann = player_id(1);
  battle.step({attach(ann, 1)});
  const room::TickOutcome& outcome = battle.step({battle.message(ann, "strike")});
  EXPECT_EQ(outcome.effects.settlement.value().result, "win");
  EXPECT_EQ(all_of<room::DataChange>(outcome).size(), 1);
  EXPECT_EQ(all_of<room::RewardGrant>(outcome).at(0).items, (Amounts{{"gem", 1}}));
  EXPECT_THAT(battle.errors, testing::ElementsAre(testing::HasSubstr("oops")));
}

TEST(BattleScript, TakesMessagesAndChangesTheField) {
  ScriptedRoom battle(battle::kind(), with_script(lane(), "lane", R"(
    function game.on.spend(room, player, amount)
      room:add_cost(-amount)
      return { room:field().cost, #room:operators(), room:enemy(99) == nil }
    end
    function game.on.strike(room)
      for _, id in ipairs(room:enemies()) do room:hurt_enemy(id, 1e9) end
      return #room:enemies()
    end)"),
                      "lane");
  const ObjectId ann = player_id(1);
  battle.step({attach(ann, 1)});
  EXPECT_EQ(battle.ask(ann, "spend", 50), (nlohmann::json{0, 0, true}));
  EXPECT_EQ(battle.ask(ann, "spend", 1e18), "scriptError");
  const room::TickOutcome& outcome = battle.step({battle.message(ann, "strike")});
  EXPECT_EQ(outcome.effects.settlement.value().result, "win");
}

TEST(BattleTickRates, DoNotChangeWhenAnEnemyArrives) {
  for (const int hz : {7, 30, 60}) {
    content::Bundle content = lane();
    content.blueprints.at("lane").tick_ms = TickLength::of_hz(hz).ms;
    content.blueprints.at("lane").tick_hz = hz;
    ScriptedRoom battle(battle::kind(), content, "lane");
    battle.wait(10 * hz - 1);
    EXPECT_EQ(battle.step().effects.settlement.value().seconds, 10) << hz << " Hz";
    EXPECT_TRUE(battle.step().effects.settlement == std::nullopt);
  }
}

}  // namespace
}  // namespace troupe::test
