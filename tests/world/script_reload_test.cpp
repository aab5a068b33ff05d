#include "lua/library.hpp"
#include "troupe/world.hpp"
#include "world/scripted_world.hpp"

namespace troupe::test {
namespace {

constexpr const char* greeter = R"(
  function game.stats(room, player, stats) stats.hp = stats.hp + 10 * player.data.armor end
  function game.join(room, player)
    if player.data.banned then return false, "banned" end
    print(player.name .. " " .. player.data.armor .. " " .. player.balances.gold)
  end
  function game.on.upgrade(room, player) player.data.armor = player.data.armor + 1 end)";

int max_hp_in(ScriptedWorld& world) {
  capnp::MallocMessageBuilder snapshot;
  world.machine->simulation().write_snapshot(ann, snapshot.getRoot<capnp::AnyPointer>());
  return snapshot.getRoot<wire::world::Snapshot>().getCreatures()[0].getMaxHp();
}

TEST(WorldScriptReload, AddsAScriptAndRemovesItWithoutLosingPlayersData) {
  ScriptedWorld world(arena());
  world.join(ann, {{"armor", 2}}, {{"gold", 5}});
  world.step({{ann, room::AccountState{.balances = {{"gold", 7}}}}});
  EXPECT_TRUE(world.reload(scripted_arena(greeter)).content_switched);
  EXPECT_EQ(max_hp_in(world), 120);
  world.ask(ann, "upgrade");

  EXPECT_TRUE(world.reload(arena()).content_switched);
  EXPECT_EQ(max_hp_in(world), 100);
  EXPECT_EQ(world.ask(ann, "upgrade"), "unknownMessage");

  world.reload(scripted_arena(greeter));
  EXPECT_EQ(max_hp_in(world), 130);
  EXPECT_THAT(world.printed, testing::ElementsAre("player1 2 7", "player1 3 7"));
}

TEST(WorldScriptReload, KicksAPlayerWhomAnAddedScriptRefuses) {
  ScriptedWorld world(arena());
  world.join(ann, {{"armor", 0}, {"banned", true}});
  world.reload(scripted_arena(greeter));
  EXPECT_FALSE(world.machine->simulation().sight_of(ann).has_own_frame);
  const room::TickOutcome& next =
      world.step({world.message(ann, "upgrade"), {ann, room::AccountState{}}});
  EXPECT_EQ(all_of<room::Departure>(next).at(0).why.reason, "banned");
  EXPECT_THAT(all_of<room::DataChange>(next), testing::IsEmpty());
}

TEST(WorldScriptReload, ChangesNothingIfItFails) {
  const content::Bundle old = scripted_arena("", arena_with_dummy());
  content::Bundle changed = arena();
  changed.blueprints.at("arena").map = strip(3);
  for (const char* ending : {"error('no')", "while true do end"}) {
    ScriptedWorld reloaded(old);
    ScriptedWorld untouched(old);
    reloaded.join(ann);
    untouched.join(ann);
    const std::string reload =
        "function game.reload(room) room:spawn(1, 1, 0) room:hurt(room.players[1], 500) "
        "room.state.x = math.random(5) room.players[1]:pay { gold = 1 } ";
    const room::TickOutcome& outcome =
        reloaded.reload(scripted_arena(reload + ending + " end", changed));
    EXPECT_FALSE(outcome.content_switched);
    EXPECT_NE(outcome.content_refusal, "");
    EXPECT_THAT(outcome.consequences, testing::IsEmpty());
    untouched.step();
    EXPECT_EQ(reloaded.machine->save(), untouched.machine->save());
  }
}

TEST(WorldScriptReload, KeepsWhatItsHandlerDid) {
  ScriptedWorld world(scripted_arena("", arena_with_dummy()));
  world.join(ann);
  const room::TickOutcome& outcome = world.reload(scripted_arena(R"(
    function game.reload(room) room:hurt(room:monsters()[1], 500, room.players[1]) end
    function game.death() print("died") end)",
                                                                 arena_with_dummy()));
  EXPECT_EQ(all_of<room::RewardGrant>(outcome).at(0).items, (Amounts{{"exp", 10}}));
  EXPECT_THAT(world.printed, testing::ElementsAre("died"));
}

TEST(WorldScriptReload, OpensAWorldThatWasSavedWithoutItsScript) {
  WorldStage plain(arena());
  plain.step([&] { plain.enter({.player = ann, .name = "ann"}); });
  const auto content = std::make_shared<const content::Bundle>(
      scripted_arena("function game.join(room, player) print(player.name) end"));
  const Bytes saved = plain.saved();
  const auto room =
      world::kind().restore(make_origin(world::kind(), content, content->blueprints.at("arena")),
                            plain.tick, room::PackedReader(saved).root<capnp::AnyPointer>());
  room::Effects effects;
  room->begin_tick(plain.tick + 1, effects);
  room->end_tick(effects);
  EXPECT_EQ(effects.log.at(0).text, "ann");
}

/// Uses the calls that a scripted room has, from C++.
class Steward : public world::Extension {
 public:
  std::string entry_refusal(world::World& world, ObjectId /*player*/) override {
    return world.players.size() > 1 ? "oneAtATime" : "";
  }

  void before_enter(const world::World& /*world*/, const room::Entrant& entrant) override {
    effects.log.push_back({"data " + value::to_json(entrant.data).dump()});
  }

  void on_figures(const world::World& /*world*/, ObjectId /*player*/,
                  world::Figures& figures) override {
    figures.hp *= 2;
  }

  bool handle_message(world::World& /*world*/, ObjectId player, room::InputNumber /*number*/,
                      const room::Message& message) override {
    if (message.name == "store")
      effects.requests.emplace_back(room::SaveData{player, message.value});
    return message.name == "store";
  }

  void before_leave(world::World& /*world*/, ObjectId player, std::string_view reason) override {
    effects.requests.emplace_back(room::Reward{player, {{std::string(reason), 1}}});
  }

  std::string content_refusal(const world::World& /*world*/,
                              const content::Bundle& next) const override {
    return next.scripts->empty() ? "it needs its script" : "";
  }
};

TEST(WorldScript, RunsBesideAnExtension) {
  ScriptedWorld world(
      scripted_arena(std::string(greeter) +
                     " function game.on.armor(room, player) return player.data.armor end"),
      world::kind({.make = [](const auto&) { return std::make_unique<Steward>(); }}));
  world.join(ann, {{"armor", 1}}, {{"gold", 5}});
  EXPECT_THAT(world.printed, testing::UnorderedElementsAre("player1 1 5", R"(data {"armor":1})"));
  EXPECT_EQ(max_hp_in(world), 210) << "the extension comes first";
  EXPECT_EQ(all_of<room::Departure>(world.join(bob, {{"armor", 1}})).at(0).why.reason,
            "oneAtATime");
  world.ask(ann, "store", {{"armor", 4}});
  EXPECT_EQ(world.ask(ann, "armor"), 4);
  EXPECT_EQ(world.reload(arena()).content_refusal, "it needs its script");
  EXPECT_EQ(all_of<room::RewardGrant>(world.leave(ann)).at(0).items, (Amounts{{"kicked", 1}}));
  EXPECT_THAT(world.errors, testing::IsEmpty());
}

}  // namespace
}  // namespace troupe::test
