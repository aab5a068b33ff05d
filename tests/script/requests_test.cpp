#include "script/script_stage.hpp"

namespace troupe::script::testing {
namespace {

TEST(ScriptRequests, DataIsSavedWhenItChangesAndBeforeThePlayerLeaves) {
  Stage stage(R"(
    function game.on.read(room, player) return player.data.kills end
    function game.on.kill(room, player) player.data.kills = player.data.kills + 1 end
    function game.leave(room, player) player.data.left = true player:pay { gold = 1 } end)");
  stage.step({stage.attach("ann", {{"kills", 4}})});
  EXPECT_EQ(stage.send("ann", "read"), 4);
  EXPECT_THAT(stage.consequences_of<room::DataChange>(), IsEmpty());
  stage.send("ann", "kill");
  EXPECT_EQ(value::to_json(stage.consequences_of<room::DataChange>().at(0).data),
            json(R"({"kills": 5})"));

  const auto& left = stage.step({{stage.id_of("ann"), room::Remove{"asked"}}}).consequences;
  ASSERT_EQ(left.size(), 3);
  EXPECT_TRUE(std::holds_alternative<room::RewardGrant>(left[0]));
  EXPECT_TRUE(std::holds_alternative<room::DataChange>(left[1]));
  EXPECT_TRUE(std::holds_alternative<room::Departure>(left[2]));
}

TEST(ScriptRequests, DataThatChangedByAnotherPathIsSavedWithThePayment) {
  Stage stage(R"(
    function game.join(room, player) room.secret.quests = player.data end
    function game.on.claim(room, player) room.secret.quests.done = true player:pay { gold = 1 } end)");
  stage.step({stage.attach("ann")});
  stage.send("ann", "claim");
  EXPECT_EQ(value::to_json(stage.consequences_of<room::DataChange>().at(0).data),
            json(R"({"done": true})"));
}

TEST(ScriptRequests, APortalWaitsForTheTransfersAnswer) {
  Stage stage(R"(
    function game.on.drink(room, player) room:transfer({ [player.name] = { potion = -1 } }) end
    function game.transferred(room) room:player("ann").data.is_healed = true end)");
  stage.step({stage.attach("ann", {}, {{"potion", 1}})});
  stage.step({stage.message("ann", "drink"), {stage.id_of("ann"), room::Remove{"portal", 7}}});
  EXPECT_THAT(stage.consequences_of<room::Departure>(), IsEmpty());

  stage.step({{{}, room::TransferResult{stage.consequences_of<room::Transfer>().at(0).id}}});
  EXPECT_EQ(stage.consequences_of<room::DataChange>().size(), 1);
  EXPECT_EQ(stage.consequences_of<room::Departure>().at(0).why.destination, 7);
}

TEST(ScriptRequests, LeavingAndFinishingWaitForTheTransfersAnswer) {
  Stage stage(R"(
    function game.on.drink(room, player)
      player:pay { gold = 1 }
      room:transfer({ [player.name] = { potion = -1 } }, { who = player.name })
      player:pay { gold = 2 }
      room:finish()
    end
    function game.transferred(room, ok, context, reason)
      local player = room:player(context.who)
      player.data.note = { ok, reason, player.balances.potion }
    end)");
  stage.step({stage.attach("ann", {}, {{"potion", 2}})});
  const auto& outcome =
      stage.step({stage.message("ann", "drink"), {stage.id_of("ann"), room::Remove{"asked"}}});
  ASSERT_EQ(outcome.consequences.size(), 3);
  const auto transfer = std::get<room::Transfer>(outcome.consequences[1]);
  EXPECT_FALSE(outcome.effects.settlement);
  EXPECT_THAT(stage.step().consequences, IsEmpty());

  const auto& answered =
      stage.step({{stage.id_of("ann"), room::AccountState{.balances = {{"potion", 1}}}},
                  {{}, room::TransferResult{transfer.id, "short", transfer.context}}});
  EXPECT_TRUE(answered.effects.settlement);
  EXPECT_EQ(value::to_json(stage.consequences_of<room::DataChange>().at(0).data),
            json(R"({"note": [false, "short", 1]})"));
  EXPECT_EQ(stage.consequences_of<room::Departure>().size(), 1);
}

TEST(ScriptRequests, MailKeepsIntegerKeysAndGoesBackIfNoHandlerTakesIt) {
  Stage stage(R"(
    function game.mail.ping(room, message, from) room:mail(from, "pong", { [5] = message, from = math.type(from) }) end)");
  stage.step({{{}, room::ReceivedMail{"12", {"ping", value::from_json(1.0)}}}});
  const auto reply = stage.consequences_of<room::Mail>().at(0);
  EXPECT_EQ(reply.address, "12");
  EXPECT_EQ(value::to_json(reply.message.value), json(R"({"[5]": 1.0, "from": "integer"})"));
  EXPECT_EQ(stage.step({{{}, room::ReceivedMail{"12", {"other"}}}}).effects.refused_mail.size(), 1);
}

TEST(ScriptRequests, OpensARoomAndHearsWhoIsMissing) {
  Stage stage(R"(
    function game.open(room) room:open({ blueprint = "game", params = { a = 1 }, party = { "ann", "bob" } }, 3) end
    function game.opened(room, id, missing, context) room.state = { id, missing, context } end)");
  stage.step();
  const auto opening = stage.consequences_of<room::OpenRoom>().at(0);
  EXPECT_THAT(opening.party, ElementsAre("ann", "bob"));
  stage.step({{{}, room::OpenResult{9, {"bob"}, opening.context}}});
  EXPECT_EQ(stage.inspect()["state"], json(R"([9, ["bob"], 3])"));
}

TEST(ScriptRequests, AnErrorKeepsChangesToTablesAndDropsWhatWasAskedFor) {
  Stage stage(R"(
    function game.on.fine(room, player) player:pay { gold = 1 } end
    function game.on.broken(room, player)
      room.state.changed = true
      player:pay { gold = 100 }
      room:transfer { ann = { gold = 1 } }
      room:mail("bank", "hello")
      room:open { blueprint = "game" }
      room:finish { rewards = { gold = 7 } }
      return room.state.missing.field
    end)");
  stage.step({stage.attach("ann")});
  const auto& outcome = stage.step({stage.message("ann", "fine"), stage.message("ann", "broken")});
  EXPECT_EQ(outcome.effects.answers.at(0).result.refusal, "scriptError");
  ASSERT_EQ(outcome.consequences.size(), 1);
  EXPECT_EQ(stage.consequences_of<room::RewardGrant>().at(0).items, (Amounts{{"gold", 1}}));
  EXPECT_THAT(outcome.effects.settlement.value().rewards, IsEmpty());
  EXPECT_EQ(stage.mirror("ann").state()["changed"], true);
  EXPECT_THAT(stage.log, HasSubstr("on.broken failed: scripts/game.lua:10:"));
}

TEST(ScriptRequests, AnErrorThatDropsARequestUndoesTheDataThatRecordsIt) {
  for (const std::string request :
       {"player:pay { gold = 50 }", "room:transfer { ann = { gold = 50 } }",
        "room:mail('bank', 'gift')", "room:finish { rewards = { gold = 50 } }"}) {
    Stage stage("function game.on.claim(room, player) player.data.claimed = true " + request +
                " error('oops') end");
    stage.step({stage.attach("ann")});
    EXPECT_THAT(stage.step({stage.message("ann", "claim")}).consequences, IsEmpty()) << request;
  }
}

TEST(ScriptRequests, AnErrorWithoutARequestKeepsTheChangesToData) {
  Stage stage("function game.on.go(room, player) player.data.seen = true error('oops') end");
  stage.step({stage.attach("ann")});
  stage.send("ann", "go");
  EXPECT_EQ(value::to_json(stage.consequences_of<room::DataChange>().at(0).data),
            json(R"({"seen": true})"));
}

TEST(ScriptRequests, AWrongCallIsAnErrorThatNamesItsCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"room.lock()", "with a colon"},
      {"player.kick()", "needs a player"},
      {"room.score = 1", "room.score cannot be set"},
      {"player.hp = 1", "player.hp cannot be set"},
      {"room.state = 1", "room.state must be a table"},
      {"player:pay { gold = -1 }", "cannot be negative"},
      {"player:pay { gold = 0.5 }", "the amount of gold must be a whole number"},
      {"player:pay { 5 }", "must be names"},
      {"room:after(1, 'nothing')", "no function timer.nothing"},
      {"room:after(0 / 0, 'ring')", "within ten years"},
      {"for i = 1, 10001 do room:after(5000, 'ring') end", "at most 10000 timers"},
      {"room:finish { winner = 'ann' }", "no field 'winner'"},
      {"room:transfer {}", "at least one account"},
      {"room:open { blueprint = 'cave' }", "'cave' is not a name in rooms.csv"},
      {"room:tell('', 'hi')", "cannot be empty"},
      {"room:broadcast('hi', { by = player })", "message.by"},
      {"player:send('hi', ('x'):rep(40000) .. ('y'):rep(40000))", "65536"},
      {"return content.swords", "no table 'swords'"},
      {"player.data.bag = player.balances", "room:player(\"ann\").data.bag"},
      {"for i = 1, 100 do player.data[i] = ('x'):rep(1000) end", "room:player(\"ann\").data"},
      {"return 1 / 0", "the answer"},
      {"return false, {}", "reason must be a string"}};
  for (const auto& [call, cause] : cases) {
    Stage stage("function game.timer.ring() end function game.on.go(room, player) " + call +
                " end");
    stage.step({stage.attach("ann")});
    EXPECT_EQ(stage.send("ann", "go"), Stage::refused("scriptError")) << call;
    EXPECT_THAT(stage.log, HasSubstr(cause)) << call;
  }
}

TEST(ScriptRequests, WhatCannotBeSavedEndsTheRoomAndIsNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"room.state.deep = { f = print }", "room.state.deep.f"},
      {"room.secret.winner = player", "room.secret.winner"},
      {"player.view.item = content.items.sword", "table.copy"},
      {"room.state[player] = true", "room.state has a userdata as a key"},
      {"room.state[true], room.state.f = 1, print", "room.state.f"},
      {"for i = 1, 2000 do room.state[i] = ('x'):rep(1000) end", "room.state"},
      {"while true do pcall(room.broadcast, room, 'spam') end", "scripts/game.lua:1"}};
  for (const auto& [call, cause] : cases) {
    Stage stage("function game.on.go(room, player) " + call + " end");
    stage.step({stage.attach("ann")});
    EXPECT_THAT(stage.fault_of({stage.message("ann", "go")}), HasSubstr(cause)) << call;
  }
}

TEST(ScriptRequests, CheckRefusesAScriptThatIsNoGame) {
  EXPECT_THAT(kind().check(*content_of("game = 1")), ElementsAre(HasSubstr("returning its table")));
  EXPECT_THAT(kind().check(*content_of("game.on.x = 1")),
              ElementsAre(HasSubstr("on.x must be a function")));
  EXPECT_THAT(kind().check(*content_of("\nnothing()")),
              ElementsAre(HasSubstr("scripts/game.lua:2")));
  EXPECT_THAT(service_kind().check(*content_of("function game.tick() end", "service")),
              ElementsAre(HasSubstr("a service has no ticks")));
}

}  // namespace
}  // namespace troupe::script::testing
