#include "script/script_stage.hpp"

namespace troupe::script::testing {
namespace {

constexpr const char* race = R"(
  function game.open(room) room.state.steps = {} end
  function game.join(room, player) room.state.steps[player.name] = 0 end
  function game.leave(room, player) room.state.steps[player.name] = nil end
  function game.on.step(room, player)
    local steps = room.state.steps[player.name] + 1
    room.state.steps[player.name] = steps
    if steps == 2 then
      player:pay { gold = 5 }
      room:finish { result = player.name }
    end
    return steps
  end)";

TEST(ScriptedRoom, PlaysARaceThatOnlyOnePlayerWins) {
  Stage stage(race);
  stage.step({stage.attach("ann"), stage.attach("bob")});
  EXPECT_EQ(stage.send("ann", "step"), 1);
  EXPECT_EQ(stage.send("bob", "step"), 1);
  EXPECT_EQ(stage.mirror("ann").state(), json(R"({"steps": {"ann": 1, "bob": 1}})"));
  EXPECT_EQ(stage.send("bob", "fly"), Stage::refused("unknownMessage"));

  const auto& outcome = stage.step({stage.message("bob", "step"), stage.message("ann", "step")});
  EXPECT_EQ(outcome.effects.settlement.value().result, "bob");
  EXPECT_EQ(outcome.effects.answers.at(1).result.refusal, "finished");
  ASSERT_EQ(stage.consequences_of<room::RewardGrant>().size(), 1);
  EXPECT_EQ(stage.consequences_of<room::RewardGrant>()[0].who.account, "bob");
}

TEST(ScriptedRoom, ShowsAViewToItsPlayerAloneEvenIfItIsPartOfTheSecret) {
  Stage stage(R"(
    function game.join(room, player)
      room.secret[player.name] = { 1 }
      player.view.hand = room.secret[player.name]
    end
    function game.on.deal(room, player, to) table.insert(room.secret[to], 2) end)");
  stage.step({stage.attach("ann"), stage.attach("bob")});
  stage.send("ann", "deal", "bob");
  EXPECT_EQ(stage.mirror("ann").view(), json(R"({"hand": [1]})"));
  EXPECT_EQ(stage.mirror("bob").view(), json(R"({"hand": [1, 2]})"));
  EXPECT_EQ(stage.mirror("bob").state(), json("[]"));
  EXPECT_EQ(stage.inspect()["secret"], json(R"({"ann": [1], "bob": [1, 2]})"));
}

TEST(ScriptedRoom, RefusesOnlyForFalseWithAReason) {
  Stage stage(R"(
    function game.on.no() return false, "notYourTurn" end
    function game.on.plain() return false end
    function game.on.none() return nil, "ignored" end
    function game.on.echo(room, player, message) return { message, math.type(message.n) } end)");
  stage.step({stage.attach("ann")});
  EXPECT_EQ(stage.send("ann", "no"), Stage::refused("notYourTurn"));
  EXPECT_EQ(stage.send("ann", "plain"), false);
  EXPECT_EQ(stage.send("ann", "none"), nullptr);
  EXPECT_EQ(stage.send("ann", "echo", {{"n", 3.0}}), json(R"([{"n": 3}, "integer"])"));
}

TEST(ScriptedRoom, APlayerWhomJoinRefusesKeepsItsDataAndGetsNoLeave) {
  Stage stage(R"(
    function game.join(room, player)
      player.data.tried = true
      player:pay { gold = 1 }
      if player.name == "bob" then error("oops") end
      return false, "level" .. player.data.level
    end
    function game.leave(room) room.state.left = true end)");
  const auto& outcome = stage.step({stage.attach("ann", {{"level", 3}}), stage.attach("bob")});
  ASSERT_EQ(outcome.consequences.size(), 2);
  const auto departures = stage.consequences_of<room::Departure>();
  EXPECT_TRUE(departures.at(0).is_reason_from_game);
  EXPECT_EQ(departures.at(0).why.reason, "level3");
  EXPECT_EQ(departures.at(1).why.reason, "scriptError");
  EXPECT_EQ(stage.inspect()["state"], json("[]"));
}

TEST(ScriptedRoom, TimersRunOnTimeAndInOrderAndLetTheRoomSkipTicks) {
  Stage stage(R"(
    function game.open(room)
      room:after(1000, "note", "b")
      room:cancel(room:after(500, "note", "cancelled"))
      room:after(995, "note", "c")
      room:after(20, "note", "a")
    end
    function game.timer.note(room, text) table.insert(room.state, text .. room.time) end)");
  stage.step({stage.attach("ann")});
  EXPECT_EQ(stage.machine().next_due(), 3);
  while (stage.machine().next_due() != never) stage.step();
  EXPECT_EQ(stage.mirror("ann").state(), json(R"(["a20", "b1000", "c1000"])"));
}

TEST(ScriptedRoom, TicksThirtyTimesInExactlyASecond) {
  Stage stage(content_of(R"(
    function game.tick(room, dt) room.state = { time = room.time, rate = math.floor(1 / dt + 0.5) } end)",
                         "script", TickLength::of_hz(30)));
  stage.step({stage.attach("ann")});
  for (int tick = 0; tick < 30; ++tick) stage.step();
  EXPECT_EQ(stage.mirror("ann").state(), json(R"({"time": 1000, "rate": 30})"));
}

TEST(ScriptedRoom, HearsOfALostConnectionButNotOfAMove) {
  Stage stage(R"(
    function game.disconnect(room, player) table.insert(room.state, tostring(player.connected)) end
    function game.resume(room, player) table.insert(room.state, "back") end)");
  stage.step({stage.attach("ann")});
  stage.step({{{}, room::Restart{30'000}}});
  stage.step({stage.attach("ann")});
  EXPECT_EQ(stage.mirror("ann").state(), json("[]"));
  stage.step({{stage.id_of("ann"), room::Detach{1, 30'000}}});
  stage.step({stage.attach("ann")});
  EXPECT_EQ(stage.mirror("ann").state(), json(R"(["false", "back"])"));

  stage.step({{{}, room::Restart{30'000}}});
  EXPECT_EQ(stage.machine().next_due(), stage.machine().tick() + 500);
}

TEST(ScriptedRoom, KicksWithTheGamesReasonAndListsThoseWhoAreLeft) {
  Stage stage(R"(
    function game.on.kick(room, player, name) room:player(name):kick("rude") end
    function game.leave(room, player, reason)
      room.state = { reason, #room.players, room.players[1].name, room:player(player.name) == nil }
    end)");
  stage.step({stage.attach("bob"), stage.attach("cy"), stage.attach("ann")});
  stage.send("ann", "kick", "bob");
  stage.step();
  EXPECT_EQ(stage.consequences_of<room::Departure>().at(0).why.reason, "rude");
  EXPECT_EQ(stage.mirror("ann").state(), json(R"(["rude", 2, "cy", true])"));
}

TEST(ScriptedRoom, APrintingLoopDoesNotHideAnError) {
  Stage stage(R"(function game.open() for i = 1, 500 do print(i) end error("oops") end)");
  stage.step();
  EXPECT_THAT(stage.log, HasSubstr("oops"));
}

TEST(ScriptedRoom, ReadsItsParametersTheContentAndTheMap) {
  Stage stage(content_of(R"(
    function game.on.ask(room)
      return { room.params.mode, room.id, content.items.sword.price, room.map.width,
        room:is_floor(2.9, 0), room:is_floor(0 / 0, 1e300), room:can_see(0, 0, 4, 0),
        room:can_see(0, 2, 4, 2), { room:path(1, 0, 3, 0) }, { room:path(1, 0, 3, 0, 5) } }
    end
    function game.on.cheat() content.items.sword.price = 0 end)"),
              "", {{"mode", "duel"}});
  stage.step({stage.attach("ann")});
  EXPECT_EQ(stage.send("ann", "cheat"), Stage::refused("scriptError"));
  EXPECT_EQ(stage.send("ann", "ask"),
            json(R"(["duel", 7, 9, 5, false, false, false, true, [1, 1, 6], []])"));
}

TEST(ScriptedRoom, ReloadBringsTheStateUpToDateOrChangesNothing) {
  Stage stage("function game.on.add(room) room.state.n = (room.state.n or 0) + 1 end");
  stage.step({stage.attach("ann")});
  stage.send("ann", "add");

  const auto& refused = stage.step({stage.reload(content_of(R"(
    function game.reload(room) room.state.n = 50 room.players[1]:pay { gold = 1 } error("no") end)"))});
  EXPECT_THAT(refused.content_refusal, HasSubstr("scripts/game.lua:2: no"));
  EXPECT_THAT(refused.consequences, IsEmpty());
  stage.send("ann", "add");
  EXPECT_EQ(stage.mirror("ann").state()["n"], 2);

  stage.step({stage.reload(content_of(R"(
    function game.reload(room) room.state = { total = room.state.n, ticks = 0 } room.players[1]:pay { gold = 1 } end
    function game.tick(room, dt) room.state.ticks = room.state.ticks + dt * 1000 end)"))});
  EXPECT_EQ(stage.consequences_of<room::RewardGrant>().size(), 1);
  const Json before = stage.mirror("ann").state();
  EXPECT_EQ(before["total"], 2);
  // The room ticks every 10 ms, and its new handler keeps to the 50 ms of its row.
  for (int tick = 0; tick < 10; ++tick) stage.step();
  EXPECT_EQ(stage.mirror("ann").state()["ticks"], before["ticks"].get<int>() + 100);
}

TEST(ScriptedRoom, ATimerWhoseHandlerIsGoneIsLogged) {
  Stage stage("function game.timer.ring() end function game.open(room) room:after(20, 'ring') end");
  stage.step();
  stage.step({stage.reload(content_of(""))});
  stage.step();
  EXPECT_THAT(stage.log, HasSubstr("no timer.ring"));
  EXPECT_EQ(stage.machine().next_due(), never);
}

}  // namespace
}  // namespace troupe::script::testing
