#include "troupe/rehearsal.hpp"
#include "world/scripted_world.hpp"

namespace troupe::test {
namespace {

/// Calls random methods from every hook. With `wild`, half of the arguments are wrong ones.
content::Bundle monkey_arena(bool wild) {
  content::Bundle content = arena_with_dummy();
  content.blueprints.at("arena").map = std::make_shared<grid::Map>(grid::Area{{0, 0}, {19, 7}});
  layout_of(content).view = 3;
  layout_of(content).respawn = Duration::of_ms(200);
  content.skills[jab].effect = "any";
  content.skills[5] = {.id = 5,
                       .kind = combat::SkillKind::area,
                       .range = 30,
                       .damage = 8,
                       .radius = 3,
                       .aim = combat::AimMode::cell};
  content.skills[6] = content.skills[5];
  content.skills[6].id = 6;
  content.skills[6].cast = Duration::of_ms(300);
  content.levels[0].mana = 20;
  content.monsters[dummy].behaviour = "any";
  content.monsters[dummy].retaliates = true;
  content.monsters[dummy].search = 5;
  content.monsters[dummy].respawn = Duration::of_ms(300);
  return scripted_arena(std::string("local wild = ") + (wild ? "true" : "false") + R"(
    local wrong = { 0, -1, 1e9, 1e300, -1e300, 0/0, 2^53, 0.5, "up", "", true, {}, { hp = -1 },
                    math.maxinteger, math.mininteger, 1 << 24, 3 << 24, 30001, print }
    local function pick(list) return list[math.random(#list)] end
    local function who(room)
      if #room.players > 0 and math.random(2) == 1 then return pick(room.players) end
      return (2 << 24) + math.max(1, (room.secret.last or 0) % (1 << 24) - math.random(0, 8))
    end
    local function upto(most) return function() return math.random(0, most) end end
    local function among(...) local list = { ... } return function() return pick(list) end end
    local x, y, way, one = upto(19), upto(7), among("up", "down", "left", "right"), among(1)
    local skill = among(1, 2, 3, 4, 5, 6)
    local function stats()
      return { hp = math.random(200), speed = math.random(0, 40), mana = math.random(0, 30) }
    end
    local calls = {
      { "creature", who }, { "player_of", who }, { "creature_at", x, y }, { "nearby", x, y, x },
      { "monsters", one }, { "foes", who }, { "stats", who }, { "value", who, way },
      { "set_value", who, way, x }, { "set_value", who, way }, { "remove", who },
      { "spawn", one, x, y }, { "spawn", one, x, y, among({ respawns = true }) },
      { "hurt", who, upto(60), who }, { "heal", who, x, who }, { "add_mana", who, x },
      { "revive", who }, { "add_buff", who, one, who }, { "remove_buff", who, one },
      { "cast", who, skill, who }, { "cast_at", who, skill, x, y }, { "step", who, way },
      { "turn", who, way }, { "place", who, x, y }, { "provoke", who, who }, { "reset", who },
      { "set_team", who, y }, { "set_stats", who, stats }, { "refresh_stats", who },
    }
    local function act(room)
      local call, arguments = pick(calls), {}
      for i = 2, #call do
        arguments[i - 1] = wild and math.random(2) == 1 and pick(wrong) or call[i](room)
      end
      local ok, result = pcall(room[call[1]], room, table.unpack(arguments, 1, #call - 1))
      if ok and result then room.secret[call[1]] = true end
      if ok and result and call[1] == "spawn" then room.secret.last = result end
    end
    function game.tick(room) for _ = 1, 8 do act(room) end end
    function game.stats(room, player, stats) act(room) stats.hp = math.random(50, 150) end
    function game.behaviour.any(room) if math.random(8) == 1 then act(room) end end
    game.join, game.leave, game.damage, game.damaged = act, act, act, act
    game.rewards, game.death, game.effect.any = act, act, act)",
                        content);
}

void play_at_random(Random& random, wire::world::Input::Builder input) {
  if (random.below(2) == 0) return input.setMove(static_cast<wire::Direction>(random.below(4)));
  input.initCast().setSkill(1 + random.below(4));
  input.getCast().setTarget(bits_of(monster_id(1 + random.below(20))));
}

TEST(HostileWorldScript, LeavesAStateThatCanBeRestoredAtEveryTick) {
  for (const bool wild : {false, true}) {
    const rehearsal::Review review = rehearsal::rehearse(
        {.kind = world::kind(),
         .content = std::make_shared<content::Bundle>(monkey_arena(wild)),
         .blueprint = "arena",
         .play =
             [](auto turn) {
               play_at_random(turn.random, turn.input.template initAs<wire::world::Input>());
             },
         .ticks = 200});
    EXPECT_FALSE(review.effects.rewards.empty());
    EXPECT_THAT(review.effects.log, testing::IsEmpty());
  }
}

TEST(HostileWorldScript, KeepsEveryMirrorTrue) {
  WorldStage stage(monkey_arena(false));
  Random random{7};
  stage.step([&] {
    stage.enter({.player = ann, .name = "ann"});
    stage.enter({.player = bob, .name = "bob"});
  });
  while (stage.tick < 600) {
    stage.step([&] { stage.play(ann, [&](auto input) { play_at_random(random, input); }); });
    for (const ObjectId player : {ann, bob}) {
      ASSERT_TRUE(stage.mirror_is_true(player)) << "tick " << stage.tick;
      ASSERT_EQ(stage.mirrors.at(player).counts().unknown_handles, 0) << "tick " << stage.tick;
    }
  }
  // Each of the 27 methods has worked at least once. The 28th key is `last`.
  EXPECT_EQ(value::to_json(stage.room->inspect())["secret"].size(), 28);
}

TEST(HostileWorldScript, GetsAClearErrorOrNothing) {
  const std::vector<std::pair<std::string, std::string>> calls{
      {"room:creature(12345)", "nil"},
      {"room:hurt(nil, 5)", "nil"},
      {"room:spawn(1, 40, 0)", "nil"},
      {"room:place(player, -1, 1e30)", "false"},
      {"room:creature('ann')", "a creature's id must be a whole number, not string"},
      {"room:hurt(player, -1)", "amount must be a number from 0 to 1000000000"},
      {"room:heal(player, 0/0)", "amount must be a number"},
      {"room:remove(player)", "this needs a monster, not a player"},
      {"room:spawn('dragon', 1, 0)", "there is no monster 'dragon'"},
      {"room:add_buff(player, 1 + (1 << 32))", "there is no buff 4294967297"},
      {"room:set_stats(player, { hp = 0 })", "hp must be a number from 1"},
      {"room:set_stats(player, { luck = 1 })", "there is no stat 'luck'"},
      {"room:set_value(player, 'a', ('x'):rep(1024))", "1024"},
      {"room:set_value(player, 'a', print)", "values.a"},
      {"room:travel(player, 'moon')", "rooms.csv has no room 'moon'"},
      {"room.hurt(player, 1)", "call this with a colon"}};
  for (const auto& [call, expected] : calls) {
    ScriptedWorld world(scripted_arena(
        "function game.on.try(room, player) return tostring(select(2, pcall(function() return " +
        call + " end))) end"));
    world.join(ann);
    EXPECT_THAT(world.ask(ann, "try").get<std::string>(), testing::HasSubstr(expected)) << call;
  }
}

TEST(HostileWorldScript, CannotChangeTheWorldWhileTheRulesHoldReferences) {
  ScriptedWorld world(scripted_arena(
      "function game.damage(room, victim) room:remove(victim) return 0 end", arena_with_dummy()));
  world.join(ann);
  world.hit(ann, monster_id(1));
  EXPECT_THAT(world.errors, testing::ElementsAre(testing::HasSubstr("'damage' can only read")));
  EXPECT_EQ(all_of<room::RewardGrant>(world.hit(ann, monster_id(1))).size(), 1);
}

TEST(HostileWorldScript, FailsItsRoomIfItsHooksNeverEnd) {
  for (const char* source :
       {"function game.damaged(room, who) room:heal(who, 1) room:hurt(who, 1) end "
        "function game.join(room, player) room:hurt(player, 1) end",
        "function game.tick(room) while true do room:remove(room:spawn(1, 5, 0)) end end"}) {
    WorldStage stage(scripted_arena(source));
    EXPECT_THROW(stage.place(ann, 0), lua::Fault) << source;
  }
}

}  // namespace
}  // namespace troupe::test
