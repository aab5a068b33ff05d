#include "world/scripted_world.hpp"

namespace troupe::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Ann and Bob enter, and Ann kills the dummy with two jabs. Returns the tick of the kill.
const room::TickOutcome& kill_dummy(ScriptedWorld& world) {
  world.join(ann);
  world.join(bob);
  world.hit(ann, monster_id(1));
  return world.hit(ann, monster_id(1));
}

TEST(WorldScript, DecidesDamageAndIsToldOfIt) {
  ScriptedWorld world(scripted_arena(R"(
    function game.damage(room, victim, by, amount, skill)
      if skill == 1 then return amount * 2.55 end
      if skill == 2 then return amount - 1000 end
    end
    function game.damaged(room, victim, by, amount)
      print(room:creature(victim).name .. " " .. amount)
      if by then room:hurt(by, 3) end
    end)"));
  world.join(ann);
  world.join(bob);
  world.hit(ann, bob);
  world.hit(ann, bob, bolt);
  world.wait(21);
  EXPECT_THAT(world.printed, ElementsAre("player2 25", "player1 3"));
  EXPECT_EQ(world.ask(bob, "me")["hp"], 75);
  EXPECT_EQ(world.ask(ann, "me")["hp"], 97);
}

TEST(WorldScript, SharesRewardsAndKnowsWhoEarnedAKill) {
  ScriptedWorld world(scripted_arena(R"(
    function game.rewards(room, monster, killer, payouts)
      assert(not room:creature(monster).alive and #room:foes(monster) == 1)
      payouts.player2 = { exp = payouts.player1.exp // 2 }
      payouts.player1.gem = 1
    end
    function game.death(room, dead, killer, earners)
      print(#earners .. " " .. earners[1].player.name .. " " .. earners[1].damage)
      room:player_of(killer).data.kills = 1
    end)",
                                     arena_with_dummy()));
  const room::TickOutcome& kill = kill_dummy(world);
  const auto grants = all_of<room::RewardGrant>(kill);
  ASSERT_EQ(grants.size(), 2) << testing::PrintToString(world.errors);
  EXPECT_EQ(grants[0].items, (Amounts{{"exp", 10}, {"gem", 1}}));
  EXPECT_EQ(grants[1].who.player, bob);
  EXPECT_EQ(grants[1].items, (Amounts{{"exp", 5}}));
  EXPECT_EQ(value::to_json(all_of<room::DataChange>(kill).at(0).data), (json{{"kills", 1}}));
  EXPECT_THAT(world.printed, ElementsAre("1 player1 20"));
}

TEST(WorldScript, AHookThatFillsAPlayersDataCostsOnlyThatPlayersPayAndSeat) {
  ScriptedWorld world(scripted_arena(R"(
    function game.death(room, dead, killer)
      local player = room:player_of(killer)
      player.data.trophies = ("x"):rep(70000)
      player:pay { gem = 1 }
    end)",
                                     arena_with_dummy()));
  const room::TickOutcome& kill = kill_dummy(world);
  EXPECT_THAT(all_of<room::RewardGrant>(kill), IsEmpty());
  EXPECT_THAT(all_of<room::DataChange>(kill), IsEmpty());
  EXPECT_THAT(world.errors, testing::Contains(HasSubstr("data is too large")));
  EXPECT_EQ(all_of<room::Departure>(world.step({})).at(0).who.player, ann);
  EXPECT_EQ(world.ask(bob, "me")["hp"], 100);
}

TEST(WorldScript, PaysAsTheContentSaysIfItsHookFails) {
  ScriptedWorld world(scripted_arena(
      "function game.rewards() return { player1 = { exp = 99 }, stranger = { exp = 1 } } end",
      arena_with_dummy()));
  EXPECT_EQ(all_of<room::RewardGrant>(kill_dummy(world)).at(0).items, (Amounts{{"exp", 10}}));
  EXPECT_THAT(world.errors, ElementsAre(HasSubstr("'stranger' is not in this room")));
}

TEST(WorldScript, AHookThatFailsKeepsItsPaymentWithTheRecordOfIt) {
  for (const std::string hook : {"damage", "damaged", "rewards", "death"}) {
    ScriptedWorld world(scripted_arena("function game." + hook + R"((room, monster, by)
        local player = room:player_of(by)
        player.data.gems = (player.data.gems or 0) + 1
        player:pay { gem = 1 }
        error("oops")
      end)",
                                       arena_with_dummy()));
    const room::TickOutcome& kill = kill_dummy(world);
    EXPECT_THAT(all_of<room::RewardGrant>(kill),
                testing::Contains(testing::Field(&room::RewardGrant::items, Amounts{{"gem", 1}})))
        << hook;
    EXPECT_THAT(world.errors, testing::Each(HasSubstr("oops")));
    EXPECT_EQ(value::to_json(all_of<room::DataChange>(kill).at(0).data),
              (json{{"gems", world.errors.size()}}));
  }
}

TEST(WorldScript, AHookThatFillsOnePlayersDataStillPaysTheOthers) {
  ScriptedWorld world(scripted_arena(R"(
    function game.death(room, dead, killer)
      room:player_of(killer).data.trophies = ("x"):rep(70000)
      for _, player in ipairs(room.players) do
        player.data.claimed = true
        player:pay { gem = 1 }
        room:transfer { [player.name] = { gold = 1 } }
      end
    end)",
                                     arena_with_dummy()));
  const room::TickOutcome& kill = kill_dummy(world);
  ASSERT_EQ(all_of<room::RewardGrant>(kill).size(), 1);
  EXPECT_EQ(all_of<room::RewardGrant>(kill)[0].who.player, bob);
  ASSERT_EQ(all_of<room::Transfer>(kill).size(), 1);
  EXPECT_EQ(all_of<room::Transfer>(kill)[0].changes.at(0).account,
            all_of<room::RewardGrant>(kill)[0].who.account);
  ASSERT_EQ(all_of<room::DataChange>(kill).size(), 1);
  EXPECT_EQ(all_of<room::DataChange>(kill)[0].who.player, bob);
}

TEST(WorldScript, RunsEffectsAndBehavioursAndSummons) {
  content::Bundle content = arena();
  content.skills[jab].effect = "summon";
  content.monsters[dummy].behaviour = "march";
  content.monsters[dummy].speed = 10;
  ScriptedWorld world(scripted_arena(R"(
    function game.effect.summon(room, victim, by, skill) room.state.pet = room:spawn("dummy", 5, 0) end
    function game.behaviour.march(room, monster) room:step(monster, "right") return true end
    function game.on.pet(room) return room:creature(room.state.pet) end
    function game.on.kill(room) return room:hurt(room.state.pet, 500) end)",
                                     content));
  world.join(ann);
  world.hit(ann, ann);
  world.wait(10);
  EXPECT_EQ(world.ask(ann, "pet")["x"], 10) << "10 cells a second, for half a second";
  EXPECT_EQ(world.ask(ann, "kill"), 20);
  EXPECT_EQ(world.ask(ann, "pet")["state"], "dead");
  world.wait(20);
  EXPECT_EQ(world.ask(ann, "pet"), nullptr);
  EXPECT_THAT(world.errors, IsEmpty());
}

constexpr const char* gear_script = R"(
  function game.stats(room, player, stats)
    if player.data.armor then stats.hp = stats.hp + 100 end
    stats.skills = { 2 }
  end
  function game.join(room, player) print(room:creature(player).hp) end
  function game.on.hurt(room, player, amount) room:hurt(player, amount) end
  function game.on.wear(room, player, armor)
    player.data.armor = armor
    room:refresh_stats(player)
  end)";

TEST(WorldScript, GivesStatsBeforeAPlayerEntersAndAtEachLevel) {
  ScriptedWorld world(scripted_arena(gear_script));
  world.join(ann, {{"armor", true}});
  EXPECT_STREQ(world.hit(ann, ann).effects.refusals.at(0).reason, "unknownSkill");
  world.ask(ann, "hurt", 30);
  const Bytes avatar = all_of<room::Departure>(world.leave(ann)).at(0).avatar;

  ScriptedWorld next(scripted_arena(gear_script));
  next.join(ann, {{"armor", true}}, {}, avatar);
  EXPECT_THAT(next.printed, ElementsAre("170"));
  next.step({{ann, room::AccountState{.balances = {{"exp", 50}}}}});
  const json levelled = next.ask(ann, "me");
  EXPECT_EQ(levelled["max_hp"], 250);
  EXPECT_EQ(levelled["hp"], 220);
}

TEST(WorldScript, GivesNoHpForChangingGear) {
  ScriptedWorld world(scripted_arena(gear_script));
  world.join(ann, {{"armor", true}});
  world.ask(ann, "hurt", 190);
  world.ask(ann, "wear", false);
  EXPECT_EQ(world.ask(ann, "me")["max_hp"], 100);
  world.ask(ann, "wear", true);
  EXPECT_EQ(world.ask(ann, "me")["max_hp"], 200);
  EXPECT_EQ(world.ask(ann, "me")["hp"], 10);
}

TEST(WorldScript, RefusesAnEntrantAndPaysOneWhoLeaves) {
  ScriptedWorld world(scripted_arena(R"(
    function game.join(room, player) if not player.balances.key then return false, "noKey" end end
    function game.leave(room, player, reason)
      player:pay { gold = room:creature(player).hp }
      player.data.left = reason
    end
    function game.on.count(room) return #room:nearby(0, 0, 50, "player") end)"));
  const auto refused = all_of<room::Departure>(world.join(ann)).at(0);
  EXPECT_TRUE(refused.is_reason_from_game);
  EXPECT_EQ(refused.why.reason, "noKey");
  world.join(bob, {}, {{"key", 1}});
  EXPECT_EQ(world.ask(bob, "count"), 1);
  const room::TickOutcome& left = world.leave(bob);
  EXPECT_EQ(all_of<room::RewardGrant>(left).at(0).items, (Amounts{{"gold", 100}}));
  EXPECT_EQ(value::to_json(all_of<room::DataChange>(left).at(0).data), (json{{"left", "kicked"}}));
}

TEST(WorldScript, HasTimersMailAndPortals) {
  ScriptedWorld world(scripted_arena(R"(
    function game.mail.evict(room, name) room:after(100, "evict", name) end
    function game.timer.evict(room, name) room:travel(room:player(name), "arena", 7, 0) end)"));
  world.join(ann);
  world.step({{{}, room::ReceivedMail{"", {"evict", value::from_json("player1")}}}});
  world.step();
  const auto portal = world.step().effects.portals.at(0);
  EXPECT_EQ(portal.player, ann);
  EXPECT_EQ(portal.arrival, (grid::Cell{7, 0}));
}

TEST(WorldScript, ShowsValuesOnlyToThoseWhoSeeTheCreature) {
  content::Bundle content = arena_with_dummy();
  layout_of(content).view = 4;
  WorldStage stage(scripted_arena(R"(
    function game.open(room) room:after(200, "mark") room:after(400, "move") end
    function game.timer.mark(room) room:set_value(room:monsters()[1], "phase", 2) end
    function game.timer.move(room) room:place(room:monsters()[1], 36, 0) end)",
                                  content));
  const auto values_seen_by = [&](ObjectId player) {
    const auto* monster = stage.mirrors.at(player).find(monster_id(1));
    return monster == nullptr ? json("unseen") : value::to_client_json(monster->values.bytes);
  };
  stage.place(ann, 9);
  stage.place(bob, 38);
  EXPECT_EQ(values_seen_by(ann), nullptr);
  stage.wait(4);
  EXPECT_EQ(values_seen_by(ann), (json{{"phase", 2}}));
  EXPECT_EQ(values_seen_by(bob), "unseen");
  stage.wait(4);
  EXPECT_EQ(values_seen_by(ann), "unseen");
  EXPECT_EQ(values_seen_by(bob), (json{{"phase", 2}}));
  stage.save_and_restore();
  stage.step();
  EXPECT_EQ(values_seen_by(bob), (json{{"phase", 2}}));
}

TEST(WorldScript, SendsItsStateToAllAndAViewToOne) {
  WorldStage stage(scripted_arena(R"(
    function game.tick(room)
      room.state.time = room.time
      room:player("ann").view.time = room.time
    end)"));
  stage.step([&] {
    stage.enter({.player = ann, .name = "ann"});
    stage.enter({.player = bob, .name = "bob"});
  });
  stage.step();
  capnp::MallocMessageBuilder message;
  const auto blank = [&] { return message.initRoot<capnp::AnyPointer>(); };
  const auto update = [&] { return message.getRoot<wire::world::Frame>().getScript(); };
  ASSERT_TRUE(stage.room->write_frame(stage.room->sight_of(bob).view, blank()));
  EXPECT_TRUE(update().hasState() && !update().hasView());
  EXPECT_FALSE(stage.room->sight_of(bob).has_own_frame);
  ASSERT_TRUE(stage.room->sight_of(ann).has_own_frame);
  stage.room->write_own_frame(ann, blank());
  EXPECT_TRUE(update().hasView());
}

TEST(WorldScript, IsCheckedAgainstTheNamesInTheContent) {
  content::Bundle content = arena_with_dummy();
  content.skills[jab].effect = "mug";
  content.monsters[dummy].behaviour = "greedy";
  const auto check = world::kind().check;
  const std::string both = "function game.effect.mug() end function game.behaviour.greedy() end";
  EXPECT_THAT(check(scripted_arena(both, content)), IsEmpty());
  EXPECT_THAT(check(scripted_arena("function game.behaviour.greedy() end", content)),
              ElementsAre(HasSubstr("no world's script has effect.mug")));
  EXPECT_THAT(check(scripted_arena("error('broken')", content)),
              ElementsAre(HasSubstr("scripts/arena.lua:1: broken")));

  content.blueprints["field"] = content.blueprints.at("arena");
  content.blueprints["field"].name = "field";
  EXPECT_THAT(check(scripted_arena(both, content)),
              ElementsAre(HasSubstr("'field' uses this row, but it has no script with behaviour"),
                          HasSubstr("'field' uses this row, but it has no script with effect")));
}

}  // namespace
}  // namespace troupe::test
